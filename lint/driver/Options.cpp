#include "lint/driver/Options.h"

#include "rules/Rules.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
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
  cl::opt<std::string> gpu{"gpu", cl::desc("The GPU to advise for: a card, sm_XX, or a profile"),
                           cl::value_desc("name|file.json"), own};
  cl::opt<bool> advise{"advise", cl::desc("Show each launch's numbers and ranked candidates"), own};
  cl::opt<bool> fix{"fix", cl::desc("Apply the safe fixes"), own};
  cl::opt<bool> diff{"diff", cl::desc("Print the fixes as a patch, and change nothing"), own};
  cl::opt<bool> unsafeFixes{
      "unsafe-fixes", cl::desc("Let --fix and --diff include the fixes that may change results"),
      own};
  cl::opt<bool> ptxas{"ptxas", cl::desc("Get exact registers and spills from nvcc"), own};
  cl::list<std::string> sizes{"set", cl::desc("Give a size that the code leaves open"),
                              cl::value_desc("name=value"), cl::CommaSeparated, own};
  cl::opt<std::string> measurements{"measurements",
                                    cl::desc("Use the figures that cudalaunch-check measured"),
                                    cl::value_desc("file.json"), own};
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
      options.analysis.settings.rules.emplace(rule.name);
  return line.explain.getNumOccurrences() > 0 ? checkRuleName(line.explain)
                                              : llvm::Error::success();
}

llvm::Error readAdvice(const CommandLine &line, Options &options) {
  AnalysisOptions &analysis = options.analysis;
  if (line.fix && line.diff)
    return llvm::createStringError("--diff changes nothing and --fix does; give one of them");
  if (!line.gpu.empty())
    if (llvm::Error error = findGpu(line.gpu).moveInto(analysis.settings.gpu))
      return error;
  for (const llvm::StringRef size : line.sizes) {
    const auto [name, value] = size.split('=');
    if (name.empty() || value.getAsDouble(analysis.settings.sizes[name.str()]))
      return llvm::createStringError("--set: '" + size + "' is not of the form n=4096");
  }
  analysis.measurements = line.measurements;
  analysis.advisesAll = line.advise || line.format == Format::Json;
  analysis.settings.nvccFlags = options.parse.flags;
  if (line.ptxas) {
    const std::string folder = options.parse.toolkit.value_or("") + "/bin";
    const auto nvcc = options.parse.toolkit ? llvm::sys::findProgramByName("nvcc", {folder})
                                            : llvm::sys::findProgramByName("nvcc");
    if (!nvcc)
      return llvm::createStringError("--ptxas needs nvcc; put it on PATH, or give --cuda-path");
    analysis.nvcc = *nvcc;
  }
  return llvm::Error::success();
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
                  .compilerErrors = line.showErrors,
                  .advice = line.advise};
  options.color = line.color == When::Always ||
                  (line.color == When::Auto && llvm::sys::Process::StandardOutHasColors() &&
                   llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty());
  if (line.failOn != FailOn::Never)
    options.failOn = static_cast<Severity>(line.failOn.getValue());
  options.failOnUnanalyzed = line.failOnUnanalyzed;
  options.fix = line.fix;
  options.diff = line.diff;
  options.fixes = {.unsafe = line.unsafeFixes, .notes = options.text.notes};
  options.analysis.threads = llvm::hardware_concurrency(line.jobs).compute_thread_count();
  options.workers = {.count = options.analysis.threads, .timeoutSeconds = line.timeout};
  if (llvm::Error error =
          llvm::joinErrors(readRules(line, options), readToolkit(line.cudaPath, options.parse)))
    return error;
  if (llvm::Error error = readAdvice(line, options))
    return error;
  if (options.paths.empty() && options.explain.empty() && !options.listRules)
    return llvm::createStringError(
        "name the files or folders to lint, as in 'cudalaunch-lint src'; see --help");
  return options;
}

} // namespace cudalaunch
