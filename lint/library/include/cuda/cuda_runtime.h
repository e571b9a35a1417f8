#pragma once

#define __CUDA_RUNTIME_H__

#include "cuda_runtime_api.h"
#include "device_functions.h"
