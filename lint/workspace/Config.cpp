#include "lint/workspace/Config.h"

#include "lint/parse/CompilerFlags.h"
#include "lint/report/Sources.h"
#include "lint/support/Names.h"
#include "lint/support/Paths.h"
#include "lint/support/TextFile.h"
#include "lint/workspace/Catalog.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Path.h>

#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include <cmath>

namespace cudalaunch {
namespace {

using llvm::StringRef;

constexpr int64_t kVersion = 1;

struct Threshold {
  StringRef name;
  double Thresholds::*member;
  double least, most;
};

constexpr std::array kThresholds{
    Threshold{"min-speedup", &Thresholds::minSpeedup, 1, 1000},
    Threshold{"wasted-share", &Thresholds::wastedShare, 0, 1},
    Threshold{"bank-ways", &Thresholds::bankWays, 1, 1000},
    Threshold{"min-occupancy", &Thresholds::minOccupancy, 0, 1},
};

/// A GlobPattern points into the text that it was made from.
struct Glob {
  std::shared_ptr<std::string> text;
  llvm::GlobPattern pattern;
};

/// As in .gitignore, a pattern covers all that is under it, and one without a slash any folder.
std::string globFor(StringRef pattern) {
  const bool isAnchored = pattern.rtrim('/').contains('/');
  pattern.consume_front("./");
  return (isAnchored ? "" : "{,*/}") + llvm::join(llvm::split(pattern.trim('/'), "**/"), "{,*/}") +
         "{,/*}";
}

class Reader {
public:
  explicit Reader(const std::string &path)
      : path_(path), folder_(llvm::sys::path::parent_path(path)) {}

  void readTop(const toml::table &table) {
    if (const toml::node *version = table.get("version");
        version && version->value_or(0) != kVersion)
      return complain(version->source(), "this release reads 'version = 1' only");
    readSection(table, {},
                {"version", "exclude", "overrides", "baseline", "compile-commands", "recording"});
    readPath(table, "baseline", [](Policy &policy) -> auto & { return policy.baseline; });
    readPath(table, "compile-commands", [](Policy &policy) -> auto & { return policy.database; });
    readPath(table, "recording",
             [](Policy &policy) -> auto & { return policy.settings.recording; });
    if (const toml::node *node = table.get("exclude"))
      sections.push_back({globs(*node), {[](Policy &policy) { policy.isExcluded = true; }}});
    const toml::node *overrides = table.get("overrides");
    if (!overrides)
      return;
    if (!overrides->is_array_of_tables())
      return complain(overrides->source(), "write each override under [[overrides]]");
    for (const toml::node &node : *overrides->as_array()) {
      const toml::node *paths = node.as_table()->get("paths");
      readSection(*node.as_table(), paths ? globs(*paths) : nullptr, {"paths"});
      if (!paths)
        complain(node.source(), "an override needs 'paths'");
    }
  }

  void complain(const toml::source_region &place, const llvm::Twine &message) {
    if (problem.empty())
      problem = llvm::formatv("{0}:{1}:{2}: {3}", displayPath(path_), place.begin.line,
                              place.begin.column, message.str());
  }

  std::vector<Config::Section> sections;
  /// The first.
  std::string problem;

private:
  bool check(const toml::source_region &place, llvm::Error error) {
    if (!error)
      return true;
    complain(place, toString(std::move(error)));
    return false;
  }

  void add(PolicyChange change) { sections.back().changes.push_back(std::move(change)); }

  void readSection(const toml::table &table, std::function<bool(StringRef)> covers,
                   std::vector<StringRef> keys) {
    llvm::append_values(keys, "select", "ignore", "severity", "thresholds", "sizes", "gpu", "flags",
                        "fail-on", "report-unused-suppressions");
    for (const auto &[key, value] : table)
      check(key.source(), checkName("key", key.str(), keys));
    sections.push_back({std::move(covers), {}});
    if (const toml::node *node = table.get("select"))
      add([rules = rules(*node)](Policy &policy) { policy.settings.rules = rules; });
    if (const toml::node *node = table.get("ignore"))
      add([rules = rules(*node)](Policy &policy) {
        for (const std::string &rule : rules)
          policy.settings.rules.erase(rule);
      });
    if (const toml::node *node = table.get("gpu"))
      readGpu(*node);
    if (const toml::node *node = table.get("flags"))
      if (PolicyChange change;
          check(node->source(), addFlags(strings(*node), folder_).moveInto(change)))
        add(change);
    if (const toml::node *node = table.get("fail-on"))
      add([level = severity(*node, true)](Policy &policy) { policy.failOn = level; });
    if (const toml::node *node = table.get("report-unused-suppressions")) {
      if (!node->is_boolean())
        complain(node->source(), "expected true or false");
      add([on = node->value_or(false)](Policy &policy) { policy.reportsUnusedSuppressions = on; });
    }
    for (const auto &[rule, node] : subtable(table, "severity"))
      if (check(rule.source(), checkRuleName(rule.str())))
        add([name = std::string(rule.str()), level = severity(node, false)](Policy &policy) {
          policy.severities[name] = *level;
        });
    for (const auto &[name, node] : subtable(table, "thresholds"))
      readThreshold(name, node);
    for (const auto &[name, node] : subtable(table, "sizes"))
      add([key = std::string(name.str()), size = number(node, 0, 1e18)](Policy &policy) {
        policy.settings.sizes[key] = size;
      });
  }

  void readGpu(const toml::node &node) {
    const std::string name = string(node);
    const bool isProfile = StringRef(name).ends_with_insensitive(".json");
    if (Gpu gpu;
        check(node.source(), findGpu(isProfile ? absolutePath(name, folder_) : name).moveInto(gpu)))
      add([gpu](Policy &policy) { policy.settings.gpu = gpu; });
  }

  void readPath(const toml::table &table, const char *key, std::string &(*member)(Policy &)) {
    if (const toml::node *node = table.get(key)) {
      const std::string name = string(*node);
      add([member, path = name == kNone ? name : absolutePath(name, folder_)](Policy &policy) {
        member(policy) = path;
      });
    }
  }

  void readThreshold(const toml::key &key, const toml::node &node) {
    const auto names = llvm::to_vector(
        llvm::map_range(kThresholds, [](const Threshold &threshold) { return threshold.name; }));
    if (!check(key.source(), checkName("threshold", key.str(), names)))
      return;
    const Threshold &known =
        *std::ranges::find(kThresholds, StringRef(key.str()), &Threshold::name);
    add([member = known.member, value = number(node, known.least, known.most)](Policy &policy) {
      policy.settings.thresholds.*member = value;
      if (member == &Thresholds::minSpeedup)
        policy.settings.thresholds.minRecordedSpeedup = value;
    });
  }

  const toml::table &subtable(const toml::table &table, const char *key) {
    static const toml::table kEmpty;
    const toml::node *node = table.get(key);
    if (node && !node->is_table())
      complain(node->source(), llvm::Twine("expected a table, as in [") + key + "]");
    return node && node->is_table() ? *node->as_table() : kEmpty;
  }

  double number(const toml::node &node, double least, double most) {
    const double value = node.is_number() ? node.value_or(std::nan("")) : std::nan("");
    if (std::isnan(value) || value < least || value > most)
      complain(node.source(),
               llvm::formatv("expected a number from {0:F0} to {1:F0}", least, most));
    return value;
  }

  std::string string(const toml::node &node) {
    if (!node.is_string())
      complain(node.source(), "expected text in quotes");
    return node.value_or(std::string());
  }

  std::vector<std::string> strings(const toml::node &node) {
    std::vector<std::string> items;
    if (const toml::array *list = node.as_array())
      for (const toml::node &item : *list)
        items.push_back(string(item));
    else
      complain(node.source(), R"(expected a list, as in ["a", "b"])");
    return items;
  }

  std::set<std::string> rules(const toml::node &node) {
    const std::vector<std::string> names = strings(node);
    for (size_t i = 0; i < names.size(); ++i)
      check(node.as_array()->get(i)->source(), checkRuleName(names[i]));
    return {names.begin(), names.end()};
  }

  std::optional<Severity> severity(const toml::node &node, bool admitsNever) {
    static constexpr std::array<StringRef, 4> kNames{"note", "warning", "error", "never"};
    const std::string name = string(node);
    check(node.source(),
          checkName("severity", name, llvm::ArrayRef(kNames).drop_back(admitsNever ? 0 : 1)));
    for (const Severity level : {Severity::Note, Severity::Warning, Severity::Error})
      if (name == nameOf(level))
        return level;
    return std::nullopt;
  }

  std::function<bool(StringRef)> globs(const toml::node &node) {
    std::vector<Glob> globs;
    for (const std::string &pattern : strings(node)) {
      const auto text = std::make_shared<std::string>(globFor(pattern));
      if (auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(*text, 1024)))
        globs.push_back({text, std::move(*glob)});
      else
        complain(node.source(), "'" + pattern + "' is not a valid pattern");
    }
    return [globs](StringRef file) {
      return llvm::any_of(globs, [&](const Glob &glob) { return glob.pattern.match(file); });
    };
  }

  std::string path_, folder_;
};

} // namespace

llvm::Expected<PolicyChange> addFlags(llvm::ArrayRef<std::string> flags,
                                      const std::string &folder) {
  llvm::Expected<CompilerFlags> read = translateFlags(flags, folder, FlagSource::User);
  if (!read)
    return read.takeError();
  return [added = std::move(*read)](Policy &policy) {
    llvm::append_range(policy.flags, added.parse);
    llvm::append_range(policy.codegenFlags, added.codegen);
    if (!added.targets.empty())
      policy.targets = added.targets;
  };
}

llvm::Expected<Config> Config::load(const std::string &path) {
  llvm::Expected<std::string> text = readSettingsFile(path);
  if (!text)
    return llvm::createFileError(displayPath(path), text.takeError());
  Reader reader(path);
  if (const toml::parse_result parsed = toml::parse(*text))
    reader.readTop(parsed.table());
  else
    reader.complain(parsed.error().source(), StringRef(parsed.error().description()));
  if (!reader.problem.empty())
    return llvm::createStringError(reader.problem);
  Config config;
  config.folder_ = foldersAbove(path).front();
  config.sections_ = std::move(reader.sections);
  return config;
}

void Config::applyTo(Policy &policy, StringRef file) const {
  file.consume_front(folder_);
  for (const auto &[covers, changes] : sections_)
    if (!covers || covers(file))
      for (const PolicyChange &change : changes)
        change(policy);
}

} // namespace cudalaunch
