// The least NVIDIA driver that the checker needs. Versions are CUDA's: 12040 is 12.4.
#pragma once

namespace cudalaunch::check {

constexpr const char *kDriverLibrary = "libcuda.so.1";

/// Throws, naming what is needed, if `driver` is too old for a checker built with `toolkit`.
void requireDriver(int driver, int toolkit);

} // namespace cudalaunch::check
