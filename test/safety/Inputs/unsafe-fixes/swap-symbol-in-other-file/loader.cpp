#include <cuda.h>

CUfunction lookUp(CUmodule module) {
  CUfunction function;
  cuModuleGetFunction(&function, module, "_Z9bumpCellsPiii");
  return function;
}
