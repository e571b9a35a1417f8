#include "runtime_check/report/LintReport.h"

#include "runtime_check/core/OptionalJson.h"
#include "runtime_check/core/Support.h"

#include <algorithm>
#include <set>

namespace cudalaunch::check {
namespace {

using Json = nlohmann::json;

constexpr int kVersion = 1;

/// A field that may be absent or null.
template <class T> T field(const Json &object, const char *key, const T &otherwise = {}) {
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? otherwise : found->get<T>();
}

template <class Convert> auto listAt(const Json &object, const char *key, Convert convert) {
  std::vector<decltype(convert(object))> list;
  for (const Json &item : field<Json::array_t>(object, key))
    list.push_back(convert(item));
  return list;
}

Extents extentsAt(const Json &object, const char *key) {
  auto extents = field<Extents>(object, key);
  // No GPU takes these, and arithmetic on them would divide by zero or overflow.
  for (std::optional<int64_t> &extent : extents)
    if (extent && (*extent < 1 || *extent > INT32_MAX))
      extent.reset();
  return extents;
}

Element elementOf(const std::string &kind, const std::string &type, int bytes) {
  if (kind == "integer")
    return Element::Integer;
  const auto names = [&](const char *part) { return type.find(part) != std::string::npos; };
  if (names("bfloat16") || names("BFloat16"))
    return Element::BFloat16;
  if (names("half") || names("Half") || (kind == "float" && bytes == 2))
    return Element::Half;
  if (names("double") || (kind == "float" && bytes == 8))
    return Element::Double;
  // To the compiler, a vector or a row of floats is a struct.
  static const std::set<std::string> kFloats = {"float", "float2", "float3", "float4"};
  return kind == "float" || kFloats.contains(type.substr(0, type.find('['))) ? Element::Float
                                                                             : Element::Unknown;
}

Parameter scalarOf(const Json &json) {
  const auto kind = field<std::string>(json, "kind");
  const auto elementType = field<std::string>(json, "element_type");
  const int elementBytes = std::max(1, field<int>(json, "element_bytes"));
  Parameter scalar{
      .name = field<std::string>(json, "name"),
      .kind = kind == "pointer"   ? ParameterKind::Pointer
              : kind == "integer" ? ParameterKind::Integer
              : kind == "float"   ? ParameterKind::Float
                                  : ParameterKind::Struct,
      .bytes = field<int>(json, "bytes"),
      .value = field<std::optional<double>>(json, "value"),
      .element = elementOf(field<std::string>(json, "element_kind"), elementType, elementBytes),
      .elementBytes = elementBytes,
      .pointsToPointers = elementType.find('*') != std::string::npos,
      .extentBytes = field<std::optional<int64_t>>(json, "extent_bytes"),
      .offset = field<int>(json, "offset")};
  if (scalar.kind != ParameterKind::Pointer)
    scalar.element = elementOf(kind, field<std::string>(json, "type"), scalar.bytes);
  // To the compiler, `half` is a struct.
  if (scalar.kind == ParameterKind::Struct && scalar.bytes == 2 &&
      scalar.element != Element::Unknown)
    scalar.kind = ParameterKind::Float;
  return scalar;
}

Parameter parameterOf(const Json &json) {
  Parameter parameter = scalarOf(json);
  if (parameter.kind == ParameterKind::Struct)
    parameter.fields = listAt(json, "fields", scalarOf);
  return parameter;
}

Edit editOf(const Json &json) {
  return {.file = json.at("file"),
          .line = json.at("line"),
          .offset = json.at("offset"),
          .length = json.at("length"),
          .text = json.at("text"),
          .column = field<std::optional<int>>(json, "column"),
          .oldText = field<std::optional<std::string>>(json, "old_text")};
}

/// The instances of a template share their launch, whose edits may thus be listed for each.
std::vector<Edit> editsOf(const Json &json) {
  const std::vector<Edit> listed = listAt(json, "edits", editOf);
  const std::set<Edit> distinct(listed.begin(), listed.end());
  return {distinct.begin(), distinct.end()};
}

/// The prediction, and the high end of its range if it is the low end of one.
std::pair<std::optional<double>, std::optional<double>> predictionOf(const Json &json) {
  const auto predicted = field<std::optional<double>>(json, "predicted_speedup");
  const auto range = field<std::optional<std::array<double, 2>>>(json, "speedup_range");
  if (predicted || !range)
    return {predicted, std::nullopt};
  return {std::ranges::min(*range), std::ranges::max(*range)};
}

std::optional<double> gridFactorOf(const Json &json) {
  const auto factor = field<std::optional<double>>(json, "grid_factor");
  if (factor && (*factor <= 0 || *factor > INT32_MAX))
    throw Error(format("a grid_factor is %g, not above 0 and up to %d", *factor, INT32_MAX));
  return factor;
}

Candidate candidateOf(const Json &json) {
  const auto [predicted, atMost] = predictionOf(json);
  return {.kind = json.at("kind"),
          .transform = field<std::string>(json, "transform"),
          .description = field<std::string>(json, "description"),
          .grid = extentsAt(json, "grid"),
          .block = extentsAt(json, "block"),
          .gridFactor = gridFactorOf(json),
          .addedSharedBytes = field<std::optional<int64_t>>(json, "added_shared_bytes"),
          .reordersFloats = field<bool>(json, "reorders_floats"),
          .predicted = predicted,
          .predictedAtMost = atMost,
          .safe = field<bool>(json, "safe"),
          .condition = field<std::string>(json, "condition"),
          .edits = editsOf(json)};
}

Site siteOf(const Json &json) {
  return {.file = json.at("file"),
          .line = json.at("line"),
          .column = field<int>(json, "column", 1),
          .kernel = field<std::string>(json, "kernel"),
          .symbol = field<std::string>(json, "symbol"),
          .kernelFile = field<std::string>(json, "kernel_file", json.at("file")),
          .sourceHash = field<std::string>(json, "source_hash"),
          .kernelLine = field<int>(json, "kernel_line"),
          .grid = extentsAt(json, "grid"),
          .block = extentsAt(json, "block"),
          .assumedBlock = extentsAt(json, "assumed_block"),
          .sharedBytes = field<std::optional<int64_t>>(json, "shared_bytes"),
          .tiedBy = field<std::string>(field<Json>(json, "tied_by"), "message"),
          .gridFollowsBlock =
              field<std::array<bool, 3>>(json, "grid_follows_block", {true, true, true}),
          .parameters = listAt(json, "parameters", parameterOf),
          .missing = field<std::vector<std::string>>(json, "missing"),
          .candidates = listAt(json, "candidates", candidateOf)};
}

Finding findingOf(const Json &json) {
  const auto [predicted, atMost] = predictionOf(json);
  return {.rule = json.at("rule"),
          .isNote = json.at("severity") == "note",
          .file = json.at("file"),
          .line = json.at("line"),
          .column = field<int>(json, "column", 1),
          .message = field<std::string>(json, "message"),
          .kernel = field<std::string>(json, "kernel"),
          .sites = field<std::vector<int>>(json, "launches"),
          .predicted = predicted,
          .predictedAtMost = atMost,
          .transform = field<std::string>(json, "transform")};
}

LintReport reportOf(const Json &json) {
  if (!json.contains("findings") || !json.contains("files"))
    throw Error("it has no 'files' and 'findings'; make one with cudalaunch-lint --format=json");
  if (json.at("version") != kVersion)
    throw Error(format("its version is %s, not %d", json.at("version").dump().c_str(), kVersion));
  LintReport report{
      .directory = field<std::string>(json, "directory", "."),
      .gpu = field<std::string>(json, "gpu"),
      .files = listAt(json, "files", [](const Json &f) { return f.at("path").get<std::string>(); }),
      .findings = listAt(json, "findings", findingOf),
      .sites = listAt(json, "launches", siteOf)};
  for (const Finding &finding : report.findings)
    for (const int site : finding.sites)
      if (site < 0 || site >= std::ssize(report.sites))
        throw Error(format("a finding names launch %d, which is not there", site));

  for (Site &site : listAt(json, "unlaunched", siteOf)) {
    site.launched = false;
    for (Finding &finding : report.findings)
      if (finding.kernel == site.kernel && finding.file == site.kernelFile &&
          (finding.sites.empty() || !report.sites[finding.sites.front()].launched))
        finding.sites.push_back(int(report.sites.size()));
    report.sites.push_back(std::move(site));
  }
  return report;
}

} // namespace

LintReport parseLintReport(const std::string &text, const std::string &name) {
  const std::string trouble = name + " is not a report that can be used: ";
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    throw Error(trouble + "it is in UTF-16; save it as UTF-8");
  try {
    return reportOf(Json::parse(text));
  } catch (const Json::exception &error) {
    const std::string message = error.what();
    throw Error(trouble + message.substr(message.find("] ") + 2));
  } catch (const Error &error) {
    throw Error(trouble + error.what());
  }
}

void selectFindings(LintReport &report, bool notes, bool allSites) {
  static const std::set<std::string> kAboutSpeed = {
      "small-block",           "partial-warp",    "narrow-block",       "column-major-access",
      "strided-access",        "bank-conflict",   "low-occupancy",      "small-grid",
      "register-spill",        "serial-loop",     "global-accumulator", "atomic-contention",
      "double-precision-math", "scattered-access"};
  std::erase_if(report.findings, [&](const Finding &finding) {
    return !kAboutSpeed.contains(finding.rule) || (finding.isNote && !notes && !allSites);
  });
  for (Site &site : report.sites)
    site.wanted = allSites;
  for (const Finding &finding : report.findings)
    for (const int site : finding.sites)
      report.sites[site].wanted = true;
}

} // namespace cudalaunch::check
