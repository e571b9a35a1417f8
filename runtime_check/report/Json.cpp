// The fields are described in docs/check.md and docs/recordings.md. Add to them, but never rename
// or remove one.
#include "runtime_check/core/OptionalJson.h"
#include "runtime_check/core/Support.h"
#include "runtime_check/report/Formats.h"
#include "runtime_check/report/Words.h"

#include <cmath>

namespace cudalaunch::check {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kVersion = 1;

double rounded(double value) { return std::round(value * 1000) / 1000; }
Json orNull(const std::string &text) { return text.empty() ? Json() : Json(text); }
Json intervalOf(const Estimate &estimate) {
  return Json::array({rounded(estimate.low), rounded(estimate.high)});
}

Json rangeOf(std::optional<double> least, std::optional<double> most) {
  return least && most ? Json::array({*least, *most}) : Json();
}

std::string dump(const Json &json, int indent = 2) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json runJson(const Row &row) {
  const Trial &trial = row.trial;
  Json json{{"block", trial.geometry.block},
            {"grid", trial.geometry.grid},
            {"shared_bytes", trial.geometry.sharedBytes}};
  if (row.time)
    json.update({{"microseconds", rounded(row.time->value)},
                 {"microseconds_interval", intervalOf(*row.time)},
                 {"samples", trial.microseconds.size()},
                 {"registers", trial.registers},
                 {"occupancy", rounded(trial.occupancy)}});
  return json;
}

Json changeJson(const Row &row) {
  const Candidate &candidate = row.candidate;
  // The linter knows its rewrites again by their descriptions.
  Json json{{"kind", candidate.kind},
            {"transform", orNull(candidate.transform)},
            {"description", candidate.isRewrite() ? candidate.description : changeOf(row)},
            {"reorders_floats", candidate.reordersFloats},
            {"from_linter", row.trial.candidate.has_value()},
            {"status", nameOf(row.trial.status)},
            {"detail", orNull(row.trial.detail)},
            {"predicted_speedup", candidate.predicted},
            {"speedup_range", rangeOf(candidate.predicted, candidate.predictedAtMost)}};
  json.update(runJson(row));
  if (row.speedup)
    json.update({{"measured_speedup", rounded(row.speedup->value)},
                 {"speedup_interval", intervalOf(*row.speedup)},
                 {"output", nameOf(row.trial.output)},
                 {"tolerance", row.trial.tolerance}});
  return json;
}

Json launchJson(const LaunchResult &launch, const Site &site) {
  Json json{{"file", site.file},
            {"line", site.line},
            {"kernel", site.kernel},
            {"source_hash", orNull(site.sourceHash)}};
  json.update(runJson(launch.rows.front()));
  json.update({{"saved_bytes", launch.replay.savedBytes},
               {"check_seconds", rounded(launch.replay.seconds)},
               {"tolerance", launch.replay.tolerance},
               {"notes", notesOn(launch)},
               {"rebuilt", nullptr},
               {"candidates", Json::array()},
               {"not_timed", Json::array()}});
  for (size_t i = 1; i < launch.rows.size(); ++i) {
    const Row &row = launch.rows[i];
    Json change = changeJson(row);
    change["recommended"] = launch.best == i;
    if (row.trial.origin == Origin::Rebuilt)
      json["rebuilt"] = runJson(row);
    else
      json[row.speedup ? "candidates" : "not_timed"].push_back(change);
  }
  return json;
}

Json judgementJson(const Judgement &judgement, const Results &results) {
  const Finding &finding = judgement.finding;
  const Row *row = results.rowOf(judgement);
  const bool measured = row && row->acceptable;
  return {{"rule", orNull(finding.rule)},
          {"file", finding.file},
          {"line", finding.line},
          {"column", finding.column},
          {"kernel", orNull(finding.kernel)},
          {"verdict", nameOf(judgement.verdict)},
          {"reason", judgement.reason},
          {"predicted_speedup", judgement.predicted},
          {"speedup_range", rangeOf(judgement.predicted, judgement.predictedAtMost)},
          {"measured_speedup", measured ? Json(rounded(row->speedup->value)) : Json()},
          {"launch", judgement.launch},
          {"change", row ? changeJson(*row) : Json()}};
}

Json patchJson(const Patch &patch, const std::vector<Site> &sites) {
  const auto entryOf = [&](const TriedChange &change) -> Json {
    const Site &site = sites[change.site];
    return {{"file", site.file},
            {"line", site.line},
            {"kernel", site.kernel},
            {"change", changeJson(change.row)}};
  };
  Json json{{"file", patch.file}, {"changes", Json::array()}, {"left_out", Json::array()}};
  for (const TriedChange &change : patch.changes)
    json["changes"].push_back(entryOf(change));
  for (const auto &[change, reason] : patch.leftOut)
    json["left_out"].emplace_back(entryOf(change))["reason"] = reason;
  return json;
}

Json totalsJson(const Totals &totals) {
  return {{"count", totals.count}, {"microseconds", double(totals.nanoseconds) / 1000}};
}

Json kernelJson(const RecordedKernel &kernel) {
  Json json{{"symbol", kernel.symbol},
            {"registers", kernel.registers},
            {"static_shared_bytes", kernel.staticSharedBytes},
            {"definitions", kernel.definitions}};
  json.update(totalsJson(kernel.totals));
  json["launches"] = Json::array();
  for (const auto &[geometry, arguments, totals] : kernel.launches) {
    Json launch{{"grid", geometry.grid},
                {"block", geometry.block},
                {"dynamic_shared_bytes", geometry.sharedBytes},
                {"arguments", arguments}};
    launch.update(totalsJson(totals));
    json["launches"].push_back(launch);
  }
  return json;
}

} // namespace

std::string toJson(const Recording &recording) {
  Json json{{"version", kVersion}, {"gpu", recording.gpu}, {"kernels", Json::array()}};
  for (const RecordedKernel &kernel : recording.kernels)
    json["kernels"].push_back(kernelJson(kernel));
  return dump(json, -1);
}

std::string toJson(const Results &results) {
  Json json{{"version", kVersion},
            {"gpu", results.gpu},
            {"predicted_for", orNull(results.report.gpu)},
            {"directory", results.report.directory},
            {"l2", results.settings.coldCache ? "cold" : "warm"},
            {"program_runs", results.programRuns},
            {"program_failure", orNull(results.programFailure)},
            {"findings", Json::array()},
            {"launches", Json::array()},
            {"patch", results.patch ? patchJson(*results.patch, results.report.sites) : Json()}};
  for (const Judgement &judgement : results.judgements)
    json["findings"].push_back(judgementJson(judgement, results));
  for (const LaunchResult &launch : results.launches)
    json["launches"].push_back(launchJson(launch, results.report.sites[launch.site]));
  return dump(json);
}

std::string toProfile(const Card &card) {
  // The driver does not tell. Since Maxwell, only the P100 has other than four.
  const int schedulers = card.major == 6 && card.minor == 0 ? 2 : 4;
  return dump({{"version", kVersion},
               {"name", card.name},
               {"compute_capability", format("%d.%d", card.major, card.minor)},
               {"sms", card.sms},
               {"schedulers", schedulers},
               {"clock_mhz", card.clockMhz},
               {"bandwidth_gbs", std::lround(card.bandwidthGbs)},
               {"l2_kib", card.l2Kib},
               {"calibrated", true},
               {"constants",
                {{"block_start_ns", rounded(card.blockStartNs)},
                 {"launch_us", rounded(card.launchUs)},
                 {"dram_efficiency", rounded(card.dramEfficiency)}}}});
}

} // namespace cudalaunch::check
