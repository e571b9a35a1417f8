#pragma once

__global__ void stageRows(float *a);
