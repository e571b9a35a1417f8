#include "runtime_check/core/Ptx.h"

namespace cudalaunch::check {

std::string withAxesSwapped(std::string ptx) {
  for (const std::string_view name : {"%tid.", "%ntid.", "%ctaid.", "%nctaid."})
    for (size_t at = ptx.find(name); at != std::string::npos; at = ptx.find(name, at + 1))
      if (char &axis = ptx[at + name.size()]; axis == 'x' || axis == 'y')
        axis = axis == 'x' ? 'y' : 'x';
  return ptx;
}

} // namespace cudalaunch::check
