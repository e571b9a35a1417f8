// The libraries of C, C++ and the system, and Thrust.
#include "lint/library/Library.h"

namespace cudalaunch {

std::span<const Model> standardModels() {
  using enum HostEvent::Kind;
  static const auto kModels = std::to_array<Model>({
      {"std::move std::forward std::addressof", lib::Identity{}},
      {"std::{numeric_limits,complex,integral_constant}::* thrust::complex::* "
       "std::{conj,real,imag}",
       lib::Pure{}},
      // The free operators of the libraries' number types. These two are no arithmetic.
      {"operator?new* operator?delete*", lib::Unmodelled{}},
      {"operator*", lib::Pure{}},
      {"malloc calloc aligned_alloc", lib::HostAllocation{}},
      {"std::vector::{data,operator?]}", lib::HostElements{}},

      {"clock omp_get_wtime MPI_Wtime std::chrono::*::now", lib::HostCall{Clock}},
      {"gettimeofday timespec_get QueryPerformanceCounter", lib::HostCall{Clock, 0}},
      {"clock_gettime", lib::HostCall{Clock, 1}},
      {"thrust::* nccl* npp*", lib::HostCall{MayWait}},
  });
  return kModels;
}

} // namespace cudalaunch
