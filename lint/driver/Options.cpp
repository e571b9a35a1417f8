#include "lint/driver/Options.h"

#include "rules/Rules.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Threading.h>

namespace cudalaunch {
namespace {

namespace cl = llvm::cl;

enum class FailOn : uint8_t { Note, Warning, Error, Never };
enum class When : uint8_t { Auto, Always, Never };

struct CommandLine {
  cl::OptionCategory category{"Options"};
  cl::cat own{category};
  cl::list<std::string> paths{cl::Positional, cl::desc("PATH... [-- compiler flags]"), own};
  cl::opt<Format> format{"format", cl::desc("The form of the report"), own,
                         cl::values(clEnumValN(Format::Text, "text", "for people (default)"),
                                    clEnumValN(Format::Json, "json", "for programs"))};
  cl::opt<bool> notes{"notes", cl::desc("Print notes too"), own};
  cl::opt<bool> showErrors{
      "show-errors",
      cl::desc("Print the compiler errors and missing headers that were worked around"), own};
  cl::list<std::string> select{"select", cl::desc("Report only these rules"),
                               cl::value_desc("rule,..."), cl::CommaSeparated, own};
  cl::list<std::string> ignore{"ignore", cl::desc("Do not report these rules"),
                               cl::value_desc("rule,..."), cl::CommaSeparated, own};
  cl::opt<FailOn> failOn{"fail-on", cl::desc("Exit 1 on a finding at least this grave"),
                         cl::init(FailOn::Warning), own,
                         cl::values(clEnumValN(FailOn::Error, "error", ""),
                                    clEnumValN(FailOn::Warning, "warning", "(default)"),
                                    clEnumValN(FailOn::Note, "note", ""),
                                    clEnumValN(FailOn::Never, "never", ""))};
  cl::opt<bool> failOnUnanalyzed{"fail-on-unanalyzed",
                                 cl::desc("Also exit 1 when a launch could not be analysed"), own};
  cl::opt<std::string> gpu{"gpu", cl::desc("The GPU to advise for"), cl::value_desc("name"),
                           cl::init("h100"), own};
  cl::opt<std::string> cudaPath{
      "cuda-path",
      cl::desc("The toolkit whose headers to use; 'none' for the embedded declarations"),
      cl::value_desc("dir|none"), own};
  cl::opt<unsigned> jobs{"j", cl::desc("Files to work on at once (default: all cores)"),
                         cl::value_desc("n"), cl::Prefix, own};
  cl::opt<unsigned> timeout{
      "timeout", cl::desc("Give up on a file after this long (default 300; 0 for never)"),
      cl::value_desc("seconds"), cl::init(300), own};
  cl::opt<When> color{
      "color", cl::desc("When to use colour"), own,
      cl::values(clEnumValN(When::Auto, "auto", "on a terminal, unless NO_COLOR is set (default)"),
                 clEnumValN(When::Always, "always", ""), clEnumValN(When::Never, "never", ""))};
  cl::opt<std::string> explain{"explain", cl::desc("Print a rule's page"), cl::value_desc("rule"),
                               own};
  cl::opt<bool> listRules{"list-rules", cl::desc("List the rules"), own};
};

llvm::Error checkRuleName(llvm::StringRef name) {
  if (findRule(name))
    return llvm::Error::success();
  const Rule &nearest = *std::ranges::min_element(
      allRules(), {}, [&](const Rule &rule) { return name.edit_distance(rule.name); });
  return llvm::createStringError("unknown rule '" + name + "'; did you mean '" + nearest.name +
                                 "'? --list-rules names them all");
}

llvm::Error readRules(const CommandLine &line, Options &options) {
  for (const std::string &name : llvm::concat<const std::string>(line.select, line.ignore))
    if (llvm::Error error = checkRuleName(name))
      return error;
  for (const Rule &rule : allRules())
    if ((line.select.empty() || llvm::is_contained(line.select, rule.name)) &&
        !llvm::is_contained(line.ignore, rule.name))
      options.analysis.rules.emplace(rule.name);
  return line.explain.getNumOccurrences() > 0 ? checkRuleName(line.explain)
                                              : llvm::Error::success();
}

llvm::Error readToolkit(const std::string &path, ParseOptions &options) {
  if (path.empty())
    options.toolkit = findToolkit();
  else if (path != "none" && !toolkitHeaders(options.toolkit.emplace(path)))
    return llvm::createStringError("--cuda-path: there is no include/cuda_runtime.h in '" + path +
                                   "'");
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Options> readOptions(llvm::ArrayRef<const char *> arguments) {
  Options options;
  const auto *dashes = llvm::find(arguments, llvm::StringRef("--"));
  if (dashes != arguments.end())
    options.parse.flags.assign(dashes + 1, arguments.end());

  // LLVM's libraries register options of their own, some under names that are needed here.
  for (cl::Option *option : llvm::to_vector(llvm::make_second_range(cl::getRegisteredOptions())))
    if (!llvm::is_contained({"h", "help", "version"}, option->ArgStr))
      option->removeArgument();
  static CommandLine line;
  cl::SetVersionPrinter(
      [](llvm::raw_ostream &out) { out << "cudalaunch-lint " CUDALAUNCH_VERSION "\n"; });
  std::string problems;
  llvm::raw_string_ostream problemStream(problems);
  if (!cl::ParseCommandLineOptions(static_cast<int>(dashes - arguments.begin()), arguments.data(),
                                   "Finds the CUDA launches and lines that waste the GPU.\n",
                                   &problemStream)) {
    llvm::StringRef message = llvm::StringRef(problems).trim();
    message.consume_front("cudalaunch-lint: ");
    return llvm::createStringError(message.empty() ? "bad option; see --help" : message);
  }

  options.paths = line.paths;
  options.explain = line.explain;
  options.listRules = line.listRules;
  options.format = line.format;
  options.text = {.notes = line.notes || line.failOn == FailOn::Note,
                  .compilerErrors = line.showErrors};
  options.color = line.color == When::Always ||
                  (line.color == When::Auto && llvm::sys::Process::StandardOutHasColors() &&
                   llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty());
  if (line.failOn != FailOn::Never)
    options.failOn = static_cast<Severity>(line.failOn.getValue());
  options.failOnUnanalyzed = line.failOnUnanalyzed;
  options.gpu = line.gpu;
  options.analysis.threads = llvm::hardware_concurrency(line.jobs).compute_thread_count();
  options.workers = {.count = options.analysis.threads, .timeoutSeconds = line.timeout};
  if (llvm::Error error =
          llvm::joinErrors(readRules(line, options), readToolkit(line.cudaPath, options.parse)))
    return error;
  if (options.paths.empty() && options.explain.empty() && !options.listRules)
    return llvm::createStringError(
        "name the files or folders to lint, as in 'cudalaunch-lint src'; see --help");
  return options;
}

} // namespace cudalaunch
