// Stands in for the driver, as far as the choice of CUPTI goes.
#include <stdlib.h>

int cuDriverGetVersion(int *version) {
  *version = atoi(getenv("DRIVER"));
  return 0;
}
