// Loads the libraries that it is given, then the checker's as the driver would. Lists its memory.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  for (int i = 1; i < argc; ++i)
    dlopen(argv[i], RTLD_LAZY);
  void *library = dlopen(getenv("CUDA_INJECTION64_PATH"), RTLD_NOW);
  ((int (*)(void))dlsym(library, "InitializeInjection"))();
  FILE *maps = fopen("/proc/self/maps", "r");
  for (int letter; (letter = getc(maps)) != EOF;)
    putchar(letter);
}
