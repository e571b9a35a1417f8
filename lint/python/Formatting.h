// Python's ways to fill values into a string. What cannot be seen leaves a hole.
#pragma once

#include "lint/python/Value.h"

namespace cudalaunch::python {

/// `str(value)`, or the value under a format such as `d`.
Text toText(const Value &value, std::string_view format = {});
/// `pattern % values`.
Text formatPercent(const Text &pattern, const Value &values);
/// `pattern.format(...)`.
Text formatBraces(const Text &pattern, const Arguments &arguments);
/// `string.Template(pattern).substitute(...)`.
Text formatDollars(const Text &pattern, const Arguments &arguments);

} // namespace cudalaunch::python
