// The fields are described in docs/reports.md. Add to them, but never rename or remove one.
#include "lint/report/Formats.h"
#include "lint/report/Ranking.h"
#include "lint/report/Sources.h"

#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <filesystem>

namespace cudalaunch {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kVersion = 1;

template <class T> Json orNull(const std::optional<T> &value) {
  return value ? Json(*value) : Json();
}
Json orNull(const std::string &text) { return text.empty() ? Json() : Json(text); }

Json rounded(std::optional<double> value) {
  return value ? Json(std::round(*value * 1000) / 1000) : Json();
}

template <class Range, class Convert> Json listOf(const Range &items, Convert convert) {
  Json list = Json::array();
  for (const auto &item : items)
    list.push_back(convert(item));
  return list;
}

Json rangeJson(const SpeedupRange &range) { return range ? listOf(*range, rounded) : Json(); }

Json at(const Location &location, const Json &fields) {
  Json json{
      {"file", displayPath(location.file)}, {"line", location.line}, {"column", location.column}};
  json.update(fields);
  return json;
}

Json extentsJson(const Extents &extents) { return listOf(extents, orNull<int64_t>); }

Json remarkJson(const Remark &remark) { return at(remark.location, {{"message", remark.message}}); }

Json fileJson(const FileReport &file) {
  return {{"path", displayPath(file.path)},
          {"launches_written", file.launchesWritten},
          {"launches_analyzed", file.launchesAnalyzed},
          {"parse_errors", file.parseErrors},
          {"errors", listOf(file.errors, remarkJson)},
          {"missing_headers", file.missingHeaders}};
}

Json editJson(const Edit &edit) {
  return at(edit.target.location, {{"offset", edit.target.offset},
                                   {"length", edit.target.text.size()},
                                   {"text", edit.replacement},
                                   {"old_text", edit.target.text}});
}

Json fixJson(const Fix &fix) {
  return {{"description", fix.description},
          {"safe", fix.isSafe},
          {"edits", listOf(fix.edits, editJson)}};
}

Json findingJson(const Finding &finding, std::optional<size_t> rank) {
  Json json{
      {"rule", finding.rule}, {"severity", nameOf(finding.severity)}, {"message", finding.message}};
  json.update(at(finding.location, {{"kernel", orNull(finding.kernel)},
                                    {"related", listOf(finding.related, remarkJson)},
                                    {"launches", finding.launches},
                                    {"predicted_speedup", rounded(finding.predictedSpeedup)},
                                    {"measured_speedup", rounded(finding.measuredSpeedup)},
                                    {"fix", finding.fix ? fixJson(*finding.fix) : Json()},
                                    {"impact", nameOf(finding.impact)},
                                    {"confidence", nameOf(finding.confidence)},
                                    {"minor_because", orNull(finding.minorBecause)},
                                    {"speedup_range", rangeJson(finding.speedupRange)},
                                    {"time_share", rounded(finding.timeShare)},
                                    {"rank", orNull(rank)},
                                    {"transform", orNull(finding.transform)}}));
  return json;
}

Json accessJson(const AccessReport &access) {
  return at(access.location,
            {{"space", nameOf(access.space)},
             {"kind", nameOf(access.kind)},
             {"bytes", access.bytes},
             {access.space == Space::Shared ? "wavefronts_per_request" : "sectors_per_request",
              rounded(access.perRequest)},
             {"requests_per_warp", rounded(access.requestsPerWarp)}});
}

Json candidateJson(const Candidate &candidate) {
  return {{"kind", nameOf(candidate.kind)},
          {"description", candidate.description},
          {"block", candidate.block},
          {"grid", extentsJson(candidate.grid)},
          {"predicted_speedup", rounded(candidate.predictedSpeedup)},
          {"measured_speedup", rounded(candidate.measuredSpeedup)},
          {"speedup_range", rangeJson(candidate.speedupRange)},
          {"safe", candidate.condition.empty()},
          {"condition", orNull(candidate.condition)},
          {"edits", listOf(candidate.edits, editJson)},
          {"transform", orNull(candidate.transform)},
          {"grid_factor", orNull(candidate.gridFactor)},
          {"added_shared_bytes", orNull(candidate.addedSharedBytes)},
          {"reorders_floats", candidate.reordersFloats},
          {"obstacle", orNull(candidate.obstacle)}};
}

Json parameterJson(const ParameterReport &entry) {
  const auto &[name, value, element, fields, offset] = entry.parameter;
  const bool isPointer = value.kind == Parameter::Kind::Pointer;
  return {{"name", name},
          {"type", value.type},
          {"kind", nameOf(value.kind)},
          {"bytes", value.bytes},
          {"value", orNull(entry.value)},
          {"element_type", orNull(element.type)},
          {"element_kind", isPointer ? Json(nameOf(element.kind)) : Json()},
          {"element_bytes", isPointer ? Json(element.bytes) : Json()},
          {"extent_bytes", orNull(entry.extentBytes)},
          {"offset", offset},
          {"fields", listOf(entry.fields, parameterJson)}};
}

Json occupancyJson(const Occupancy &occupancy) {
  return {{"blocks_per_sm", occupancy.blocks},
          {"warps_per_sm", occupancy.warps},
          {"share", rounded(occupancy.share)},
          {"limiter", nameOf(occupancy.limiter)}};
}

Json predictionJson(const Prediction &prediction) {
  return {{"microseconds", rounded(prediction.microseconds)},
          {"bottleneck", prediction.bottleneck},
          {"sectors_per_block", rounded(prediction.sectorsPerBlock)},
          {"lines_per_block", rounded(prediction.linesPerBlock)},
          {"efficiency", rounded(prediction.efficiency)}};
}

Json launchJson(const LaunchReport &launch) {
  const Location &kernel = launch.kernelLocation;
  const Candidate *advice = launch.advice();
  return at(launch.location,
            {{"kernel", orNull(launch.kernel)},
             {"grid", extentsJson(launch.grid)},
             {"block", extentsJson(launch.block)},
             {"shared_bytes", orNull(launch.sharedBytes)},
             {"assumed_block", orNull(launch.assumedBlock)},
             {"accesses", listOf(launch.accesses, accessJson)},
             {"gaps", listOf(launch.gaps, remarkJson)},
             {"advice", advice ? candidateJson(*advice) : Json()},
             {"candidates", listOf(launch.candidates, candidateJson)},
             {"tied_by", launch.dependence ? remarkJson(*launch.dependence) : Json()},
             {"grid_follows_block", launch.gridFollowsBlock},
             {"registers", orNull(launch.registers)},
             {"occupancy", launch.occupancy ? occupancyJson(*launch.occupancy) : Json()},
             {"prediction", launch.prediction ? predictionJson(*launch.prediction) : Json()},
             {"assumptions", orNull(launch.assumptions)},
             {"symbol", orNull(launch.symbol)},
             {"kernel_file", kernel.isValid() ? Json(displayPath(kernel.file)) : Json()},
             {"kernel_line", kernel.isValid() ? Json(kernel.line) : Json()},
             {"source_hash", orNull(launch.sourceHash)},
             {"parameters", listOf(launch.parameters(), parameterJson)},
             {"missing", launch.missing},
             {"time_share", rounded(launch.timeShare)},
             {"merged", launch.merged}});
}

std::string textOf(const Json &json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

/// Item by item, since the tree of a large project's whole report takes a gigabyte.
template <class Items, class Convert>
void writeList(llvm::raw_ostream &out, const char *key, const Items &items, Convert convert) {
  out << ",\n  \"" << key << "\": [";
  llvm::ListSeparator comma(",");
  for (const auto &item : items) {
    const std::string text = textOf(convert(item));
    out << comma;
    for (const llvm::StringRef line : llvm::split(text, '\n'))
      out << "\n    " << line;
  }
  out << (items.empty() ? "]" : "\n  ]");
}

} // namespace

void writeJson(const Report &report, llvm::raw_ostream &out) {
  const std::string head = textOf({{"version", kVersion},
                                   {"gpu", report.gpu},
                                   {"gpu_calibrated", report.gpuIsCalibrated},
                                   {"measured_on", orNull(report.measuredOn)},
                                   {"recorded_on", orNull(report.recordedOn)},
                                   {"directory", std::filesystem::current_path().string()}});
  out << llvm::StringRef(head).rtrim("\n}");
  writeList(out, "files", report.files, fileJson);
  const std::map<const Finding *, size_t> ranks = ranksOf(report);
  writeList(out, "findings", report.findings, [&](const Finding &finding) {
    return findingJson(finding,
                       ranks.contains(&finding) ? std::optional(ranks.at(&finding)) : std::nullopt);
  });
  writeList(out, "launches", report.launches, launchJson);
  writeList(out, "unlaunched", report.unlaunched, launchJson);
  writeList(out, "unanalyzed", report.unanalyzed, remarkJson);
  writeList(out, "skipped", report.skipped, remarkJson);
  out << "\n}\n";
}

} // namespace cudalaunch
