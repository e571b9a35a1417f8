file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(rules STATIC ${sources})
target_link_libraries(rules PUBLIC fix)
use_precompiled(rules support)

set(folder "${PROJECT_SOURCE_DIR}/docs/rules")
file(GLOB pages CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*.md")
embed_files(rules rulePages "${folder}" ${pages})
