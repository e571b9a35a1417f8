// The fields are described in docs/reports.md. Add to them, but never rename or remove one.
#include "lint/report/Formats.h"
#include "lint/report/Sources.h"

#include <nlohmann/json.hpp>

#include <cmath>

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

Json findingJson(const Finding &finding) {
  Json json{
      {"rule", finding.rule}, {"severity", nameOf(finding.severity)}, {"message", finding.message}};
  json.update(at(finding.location, {{"kernel", orNull(finding.kernel)},
                                    {"related", listOf(finding.related, remarkJson)}}));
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

Json launchJson(const LaunchReport &launch) {
  return at(launch.location, {{"kernel", orNull(launch.kernel)},
                              {"grid", extentsJson(launch.grid)},
                              {"block", extentsJson(launch.block)},
                              {"shared_bytes", orNull(launch.sharedBytes)},
                              {"assumed_block", orNull(launch.assumedBlock)},
                              {"accesses", listOf(launch.accesses, accessJson)},
                              {"advice", nullptr}});
}

} // namespace

void writeJson(const Report &report, llvm::raw_ostream &out) {
  const Json json{{"version", kVersion},
                  {"gpu", report.gpu},
                  {"files", listOf(report.files, fileJson)},
                  {"findings", listOf(report.findings, findingJson)},
                  {"launches", listOf(report.launches, launchJson)},
                  {"unanalyzed", listOf(report.unanalyzed, remarkJson)},
                  {"skipped", listOf(report.skipped, remarkJson)}};
  out << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

} // namespace cudalaunch
