# What scripts/package builds against: glibc 2.28, and a static C++ library that needs no more.
channels: [conda-forge]
dependencies:
  - sysroot_linux-64=2.28
  - libgcc-devel_linux-64=14
  - libstdcxx-devel_linux-64=14
