#include "runtime_check/cli/Options.h"

#include "runtime_check/cli/Sources.h"
#include "runtime_check/core/Support.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <getopt.h>
#include <unistd.h>

namespace cudalaunch::check {
namespace {

using Text = const std::string &;

template <class T> T positive(Text text, T most) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || *end || !(value > 0 && value <= most))
    throw Error(format("expected a %snumber above 0 and up to %.0f",
                       std::is_integral_v<T> ? "whole " : "", double(most)));
  return value;
}

int choice(Text text, const std::vector<std::string> &names) {
  const auto found = std::ranges::find(names, text);
  if (found == names.end())
    throw Error("expected one of " + join(names, ", "));
  return int(found - names.begin());
}

std::pair<std::string, std::string> assignment(Text text) {
  const size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos)
    throw Error("expected NAME=VALUE");
  return {text.substr(0, equals), text.substr(equals + 1)};
}

void setValue(Options &options, Text text) {
  const auto [name, number] = assignment(text);
  char *end = nullptr;
  options.values[name] = strtod(number.c_str(), &end);
  if (number.empty() || *end || !std::isfinite(options.values[name]))
    throw Error("expected a number after the '='");
}

void setElements(Options &options, Text text) {
  const auto [name, number] = assignment(text);
  options.elements[name] = positive(number, int64_t(1) << 40);
}

void addBlock(Options &options, Text text) {
  Dim3 block = {1, 1, 1};
  size_t axis = 0;
  for (size_t at = 0, end = 0; end != std::string::npos; at = end + 1) {
    if (axis == block.size())
      throw Error("expected at most three extents");
    end = text.find('x', at);
    block[axis++] = positive(text.substr(at, end - at), 1024);
  }
  options.settings.blocks.push_back(block);
}

void setColor(Options &options, Text text) {
  const int when = choice(text, {"auto", "always", "never"});
  const char *veto = getenv("NO_COLOR");
  options.color = when == 1 || (when == 0 && isatty(STDOUT_FILENO) && !(veto && *veto));
}

struct Flag {
  const char *name;
  /// As the help shows it: empty for a switch, and in brackets if it may be left out.
  const char *value;
  const char *help;
  void (*apply)(Options &, Text);
};

const Flag kFlags[] = {
    {"report", "=FILE", "The linter's JSON report, in place of linting now",
     [](Options &o, Text t) { o.report = t; }},
    {"notes", "", "Check notes too", [](Options &o, Text) { o.notes = true; }},
    {"all", "", "Check every launch, flagged or not", [](Options &o, Text) { o.all = true; }},
    {"sweep", "[=coarse|every]", "Try many or all block shapes, and show a heat map; implies --all",
     [](Options &o, Text t) {
       o.all = o.settings.sweep = true;
       o.settings.sweepsEveryShape = !t.empty() && choice(t, {"coarse", "every"}) == 1;
     }},
    {"block", "=XxYxZ", "Also try this block, even on a kernel tied to its own (repeatable)",
     addBlock},
    {"set", "=NAME=VALUE", "Give a size or a scalar argument (repeatable)", setValue},
    {"elements", "=NAME=COUNT", "Give the length of a generated buffer (repeatable)", setElements},
    {"arg", "=TEXT", "Pass an argument to the program built from source (repeatable)",
     [](Options &o, Text t) { o.programArguments.push_back(t); }},
    {"nvcc-flag", "=FLAG", "Compile with this flag, as those after -- (repeatable)",
     [](Options &o, Text t) { o.nvccFlags.push_back(t); }},
    {"nvcc", "=PATH", "The CUDA compiler (default: on the PATH)",
     [](Options &o, Text t) { o.nvcc = t; }},
    {"linter", "=PATH", "cudalaunch-lint (default: beside this program, or on the PATH)",
     [](Options &o, Text t) { o.linter = t; }},
    {"gpu", "=NAME", "The GPU to predict for (default: the one at hand)",
     [](Options &o, Text t) { o.gpu = t; }},
    {"format", "=text|json|html", "The form of the results on stdout",
     [](Options &o, Text t) { o.format = Format(choice(t, {"text", "json", "html"})); }},
    {"json", "=FILE", "Also write JSON, for cudalaunch-lint --measurements",
     [](Options &o, Text t) { o.jsonFile = t; }},
    {"html", "=FILE", "Also write a page with plots", [](Options &o, Text t) { o.htmlFile = t; }},
    {"patch", "=FILE", "Also write each kernel's best confirmed change, for git apply",
     [](Options &o, Text t) {
       if (t.empty())
         throw Error("expected the file to write, such as fast.patch");
       o.patchFile = t;
     }},
    {"color", "=auto|always|never", "When to use colour", setColor},
    {"l2", "=cold|warm", "The L2 cache before each timed run (default: cold)",
     [](Options &o, Text t) { o.settings.coldCache = choice(t, {"cold", "warm"}) == 0; }},
    {"budget", "=SECONDS", "Time for the repeats of one launch (default: 2)",
     [](Options &o, Text t) { o.settings.budgetSeconds = positive(t, 1e6); }},
    {"max-replays", "=N", "Launches to replay for each kernel (default: 8)",
     [](Options &o, Text t) { o.settings.maxReplays = positive(t, 1'000'000); }},
    {"tolerance", "=ERROR", "The least relative error where rounding varies (default: 1e-4)",
     [](Options &o, Text t) { o.settings.tolerance = positive(t, 1.0); }},
    {"timeout", "=SECONDS", "When a launch counts as hung (default: 20)",
     [](Options &o, Text t) { o.settings.timeoutSeconds = positive(t, 1e6); }},
    {"record", "=FILE", "Run the program once and write its launches, for cudalaunch-lint",
     [](Options &o, Text t) {
       if (t.empty() || isSourceFile(t))
         throw Error("expected the file to write, such as run.json");
       o.task = Task::Record;
       o.recordFile = t;
     }},
    {"calibrate", "[=FILE]", "Write a profile of this GPU, for cudalaunch-lint --gpu",
     [](Options &o, Text t) {
       o.task = Task::Calibrate;
       o.profileFile = t;
     }},
    {"help", "", "Print this", [](Options &o, Text) { o.task = Task::Help; }},
    {"version", "", "Print the version", [](Options &o, Text) { o.task = Task::Version; }},
};

/// Returns the arguments that are not options.
std::vector<std::string> applyFlags(std::vector<std::string> arguments, Options &options) {
  std::vector<option> table;
  for (const Flag &flag : kFlags)
    table.push_back({flag.name,
                     *flag.value == '=' ? required_argument
                     : *flag.value      ? optional_argument
                                        : no_argument,
                     nullptr, 0});
  table.emplace_back();
  std::vector<char *> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), [](std::string &text) { return text.data(); });

  optind = 0;
  int index = 0;
  std::string_view other;
  for (int found = 0; (found = getopt_long(int(arguments.size()), argv.data(), ":h", table.data(),
                                           &index)) != -1;) {
    if (found == 'h') {
      options.task = Task::Help;
      continue;
    }
    if (found == ':')
      throw Error(format("%s needs a value", argv[optind - 1]));
    if (found == '?')
      throw Error("unknown option '" + (optopt ? format("-%c", optopt) : argv[optind - 1]) +
                  "'; flags for nvcc go after --; see --help");
    const std::string value = optarg ? optarg : "";
    try {
      kFlags[index].apply(options, value);
    } catch (const Error &error) {
      throw Error(format("--%s=%s: %s", kFlags[index].name, value.c_str(), error.what()));
    }
    if (const std::string_view name = kFlags[index].name; name != "record")
      other = name;
  }
  if (!options.recordFile.empty() && !other.empty() && options.task < Task::Help)
    throw Error("--record replays nothing, so it does not go with --" + std::string(other));
  return {argv.begin() + optind, argv.end() - 1};
}

} // namespace

Options readOptions(std::vector<std::string> arguments) {
  Options options;
  setColor(options, "auto");
  const auto dashes = std::ranges::find(arguments, "--");
  const std::vector<std::string> rest(dashes + (dashes != arguments.end()), arguments.end());
  arguments.erase(dashes, arguments.end());
  options.sources = applyFlags(std::move(arguments), options);

  if (options.task == Task::Calibrate && !options.sources.empty())
    throw Error("--calibrate takes its file as in --calibrate=" + options.sources.front());
  if (options.task == Task::Record) {
    if (rest.empty())
      throw Error("name a program, as in 'cudalaunch-check --record=run.json -- ./app'");
    options.program = rest;
  }
  if (options.task != Task::Check)
    return options;
  if (!options.sources.empty())
    options.nvccFlags.insert(options.nvccFlags.end(), rest.begin(), rest.end());
  else if (options.report.empty() || rest.empty())
    throw Error("name CUDA files, or a report and a program, as in "
                "'cudalaunch-check --report R.json -- ./app'; see --help");
  else if (!options.values.empty() || !options.elements.empty())
    throw Error("--set and --elements are for CUDA files; a built program has its own values");
  else
    options.program = rest;
  return options;
}

std::string helpText() {
  std::string text = "Times the launches that cudalaunch-lint flags, and its changes to them.\n\n"
                     "cudalaunch-check [options] FILE.cu... [-- nvcc flags]\n"
                     "cudalaunch-check [options] --report R.json -- PROGRAM ARGS\n"
                     "cudalaunch-check --record=FILE [FILES or FOLDERS] -- PROGRAM ARGS\n"
                     "cudalaunch-check --calibrate[=FILE]\n\n";
  for (const Flag &flag : kFlags)
    text += format("  --%-25s%s\n", (std::string(flag.name) + flag.value).c_str(), flag.help);
  return text + "\nExit status: 0 no gain, 1 a gain was measured, 2 the check could not be made,\n"
                "3 the program failed. --record exits as the program does.\n";
}

} // namespace cudalaunch::check
