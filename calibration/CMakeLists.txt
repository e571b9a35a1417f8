add_executable(fit-profile Fit.cpp)
target_link_libraries(fit-profile PRIVATE extract fix)
use_precompiled(fit-profile support)
target_link_options(fit-profile PRIVATE LINKER:--gc-sections LINKER:--as-needed)
