// Gets the report for a run's units: from the cache, or else from a worker. When that worker fails,
// each unit is tried alone, and the report is made without those that fail again.
#pragma once

#include "lint/analysis/Analysis.h"
#include "lint/driver/Units.h"

namespace cudalaunch {

class Cache;

/// `analyze`, isolated and cached. The cache may be null. Fails when the units can be analysed
/// only one by one.
llvm::Expected<Report> reportOn(std::vector<std::string> inputs, llvm::ArrayRef<PackedUnit> units,
                                const AnalysisOptions &options, const WorkerOptions &workers,
                                const Cache *cache);

} // namespace cudalaunch
