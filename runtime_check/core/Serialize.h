// The checker's processes exchange a `Plan`, a `Site`, an `Entry`, a `Card` or a `Part` as one line
// of text. The form is private: both ends come from one build.
#pragma once

#include <string>

namespace cudalaunch::check {

template <class T> std::string serialize(const T &value);
template <class T> T deserialize(const std::string &text);

} // namespace cudalaunch::check
