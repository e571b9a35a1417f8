#include "lint/cli/CommandLine.h"

#include "lint/support/Paths.h"
#include "lint/workspace/Catalog.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>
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
  cl::opt<Format> format{
      "format", cl::desc("The form of the report"), own,
      cl::values(clEnumValN(Format::Text, "text", "for people (default)"),
                 clEnumValN(Format::Json, "json", "for programs"),
                 clEnumValN(Format::Sarif, "sarif", "SARIF 2.1.0, for code scanning"),
                 clEnumValN(Format::Github, "github", "annotations for GitHub Actions"),
                 clEnumValN(Format::Gitlab, "gitlab", "a GitLab Code Quality report"))};
  cl::opt<std::string> database{
      "p", cl::desc("The folder of compile_commands.json (default: searched for)"),
      cl::value_desc("dir|none"), own};
  cl::opt<std::string> config{
      "config", cl::desc("The config (default: each file's nearest .cudalaunch.toml)"),
      cl::value_desc("file|none"), own};
  cl::opt<std::string> baseline{"baseline",
                                cl::desc("Leave out the findings that this file records"),
                                cl::value_desc("file|none"), own};
  cl::opt<std::string> newBaseline{"write-baseline",
                                   cl::desc("Record today's findings in this file"),
                                   cl::value_desc("file"), own};
  cl::opt<std::string> changedSince{"changed-since",
                                    cl::desc("Report only what changed since this git revision"),
                                    cl::value_desc("ref"), own};
  cl::opt<bool> reportUnused{"report-unused-suppressions",
                             cl::desc("Warn of NOLINT comments that hide nothing"), own};
  cl::opt<bool> lsp{"lsp", cl::desc("Serve an editor on stdin and stdout"), own};
  cl::opt<bool> stdio{"stdio", cl::desc("With --lsp: the only transport, which some editors name"),
                      own};
  cl::opt<bool> notes{"notes", cl::desc("Print notes too"), own};
  cl::opt<bool> showErrors{
      "show-errors",
      cl::desc("Print the compiler errors and missing headers that were worked around"), own};
  cl::list<std::string> select{"select", cl::desc("Report only these rules"),
                               cl::value_desc("rule,..."), cl::CommaSeparated, own};
  cl::list<std::string> ignore{"ignore", cl::desc("Do not report these rules"),
                               cl::value_desc("rule,..."), cl::CommaSeparated, own};
  cl::opt<FailOn> failOn{"fail-on", cl::desc("Exit 1 on a finding at least this severe"),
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
  cl::opt<bool> mergeLaunches{
      "merge-launches", cl::desc("List a template's instances once for each launch and shape"),
      own};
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
  cl::opt<std::string> recording{
      "recording",
      cl::desc("Take sizes and times from a recorded run, or from a trace of PyTorch's profiler"),
      cl::value_desc("file.json|none"), own};
  cl::opt<std::string> cudaPath{
      "cuda-path",
      cl::desc("The toolkit whose headers to use; 'none' for the embedded declarations"),
      cl::value_desc("dir|none"), own};
  cl::opt<unsigned> jobs{"j", cl::desc("Files to work on at once (default: all cores)"),
                         cl::value_desc("n"), cl::Prefix, own};
  cl::opt<unsigned> timeout{
      "timeout", cl::desc("Give up on a file after this long (default 300; 0 for never)"),
      cl::value_desc("seconds"), cl::init(300), own};
  cl::opt<unsigned> memory{
      "max-memory", cl::desc("Give up on a file that needs more (default 4096; 0 for no limit)"),
      cl::value_desc("MiB"), cl::init(4096), own};
  cl::opt<std::string> cacheFolder{"cache-dir",
                                   cl::desc("Where the cache lies (default: ~/.cache/cudalaunch)"),
                                   cl::value_desc("dir"), own};
  cl::opt<unsigned> cacheSize{"cache-size",
                              cl::desc("What the cache is cut down to (default 2048)"),
                              cl::value_desc("MiB"), cl::init(2048), own};
  cl::opt<bool> noCache{"no-cache", cl::desc("Neither read nor write the cache"), own};
  cl::opt<When> color{
      "color", cl::desc("When to use colour"), own,
      cl::values(clEnumValN(When::Auto, "auto", "on a terminal, unless NO_COLOR is set (default)"),
                 clEnumValN(When::Always, "always", ""), clEnumValN(When::Never, "never", ""))};
  cl::opt<std::string> explain{"explain", cl::desc("Print a rule's page"), cl::value_desc("rule"),
                               own};
  cl::opt<bool> listRules{"list-rules", cl::desc("List the rules"), own};
};

std::string absolute(const std::string &path) {
  return path.empty() || path == kNone ? path : absolutePath(path, realPath("."));
}

llvm::Error readRules(const CommandLine &line, std::vector<PolicyChange> &changes) {
  for (const std::string &name : llvm::concat<const std::string>(line.select, line.ignore))
    if (llvm::Error error = checkRuleName(name))
      return error;
  changes.emplace_back([&line](Policy &policy) {
    if (!line.select.empty())
      policy.settings.rules = {line.select.begin(), line.select.end()};
    for (const std::string &rule : line.ignore)
      policy.settings.rules.erase(rule);
    if (line.failOn == FailOn::Never)
      policy.failOn.reset();
    else if (line.failOn.getNumOccurrences() > 0)
      policy.failOn = static_cast<Severity>(line.failOn.getValue());
    if (line.reportUnused.getNumOccurrences() > 0)
      policy.reportsUnusedSuppressions = line.reportUnused;
    if (!line.newBaseline.empty())
      policy.baseline = kNone;
    else if (!line.baseline.empty())
      policy.baseline = absolute(line.baseline);
  });
  return line.explain.getNumOccurrences() > 0 ? checkRuleName(line.explain)
                                              : llvm::Error::success();
}

llvm::Error readAdvice(const CommandLine &line, Options &options) {
  std::vector<PolicyChange> &changes = options.workspace.changes;
  if (!line.gpu.empty()) {
    llvm::Expected<Gpu> gpu = findGpu(line.gpu);
    if (!gpu)
      return gpu.takeError();
    changes.emplace_back([gpu = *gpu](Policy &policy) { policy.settings.gpu = gpu; });
  }
  for (const llvm::StringRef size : line.sizes) {
    const auto [name, text] = size.split('=');
    double value = 0;
    if (name.empty() || text.getAsDouble(value))
      return llvm::createStringError("--set: '" + size + "' is not of the form n=4096");
    options.sizeNames.push_back(name.str());
    changes.emplace_back(
        [key = name.str(), value](Policy &policy) { policy.settings.sizes[key] = value; });
  }
  if (!line.recording.empty())
    changes.emplace_back(
        [path = absolute(line.recording)](Policy &policy) { policy.settings.recording = path; });
  options.analysis.measurements = line.measurements;
  options.mergesLaunches = line.mergeLaunches;
  options.analysis.advisesAll = line.advise || line.format == Format::Json;
  return llvm::Error::success();
}

llvm::Error readBuild(const CommandLine &line, llvm::ArrayRef<std::string> flags,
                      Options &options) {
  WorkspaceOptions &workspace = options.workspace;
  workspace.config = realPath(absolute(line.config));
  if (!line.database.empty())
    workspace.changes.emplace_back(
        [path = absolute(line.database)](Policy &policy) { policy.database = path; });
  if (llvm::Error error = addFlags(flags, realPath(".")).moveInto(workspace.changes.emplace_back()))
    return error;

  workspace.toolkit = absolute(line.cudaPath);
  const bool isNamed = !line.cudaPath.empty() && line.cudaPath != kNone;
  if (isNamed && !toolkitHeaders(workspace.toolkit))
    return llvm::createStringError("--cuda-path: there is no include/cuda_runtime.h in '" +
                                   line.cudaPath + "'");
  if (line.ptxas) {
    const std::optional<std::string> root = isNamed ? workspace.toolkit : findToolkit();
    const auto nvcc = root ? llvm::sys::findProgramByName("nvcc", {*root + "/bin"})
                           : llvm::sys::findProgramByName("nvcc");
    if (!nvcc)
      return llvm::createStringError("--ptxas needs nvcc; put it on PATH, or give --cuda-path");
    options.analysis.nvcc = *nvcc;
  }
  return llvm::Error::success();
}

std::string cacheFolderOf(const CommandLine &line) {
  if (line.noCache || line.cacheSize == 0)
    return "";
  if (!line.cacheFolder.empty())
    return absolutePath(line.cacheFolder, realPath("."));
  llvm::SmallString<128> folder;
  return llvm::sys::path::cache_directory(folder) ? (folder + "/cudalaunch").str() : "";
}

llvm::Error checkCombination(const CommandLine &line) {
  if (line.fix && line.diff)
    return llvm::createStringError("--diff changes nothing and --fix does; give one of them");
  if (!line.newBaseline.empty() && (!line.changedSince.empty() || !line.select.empty() ||
                                    !line.ignore.empty() || line.fix || line.diff))
    return llvm::createStringError("--write-baseline records every finding, so it does not go with "
                                   "--changed-since, --select, --ignore, --fix or --diff");
  if (line.paths.empty() && (line.database.empty() || line.database == kNone) &&
      line.explain.empty() && !line.listRules && !line.lsp)
    return llvm::createStringError("name the files or folders to lint, as in 'cudalaunch-lint "
                                   "src', or a build folder with -p; see --help");
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Options> readOptions(llvm::ArrayRef<const char *> arguments) {
  Options options;
  const auto *dashes = llvm::find(arguments, llvm::StringRef("--"));
  const std::vector<std::string> flags(dashes + (dashes == arguments.end() ? 0 : 1),
                                       arguments.end());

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
  options.servesEditor = line.lsp;
  options.changedSince = line.changedSince;
  options.newBaseline = absolute(line.newBaseline);
  options.failOnUnanalyzed = line.failOnUnanalyzed;
  options.fix = line.fix;
  options.diff = line.diff;
  options.fixes = {.unsafe = line.unsafeFixes, .notes = options.text.notes};
  options.analysis.threads = llvm::hardware_concurrency(line.jobs).compute_thread_count();
  options.workers = {
      .count = options.analysis.threads, .timeoutSeconds = line.timeout, .memoryMib = line.memory};
  options.cacheFolder = cacheFolderOf(line);
  options.cacheBytes = uint64_t{line.cacheSize} << 20;
  if (llvm::Error error = readRules(line, options.workspace.changes))
    return error;
  if (llvm::Error error = readBuild(line, flags, options))
    return error;
  if (llvm::Error error = readAdvice(line, options))
    return error;
  if (llvm::Error error = checkCombination(line))
    return error;
  return options;
}

} // namespace cudalaunch
