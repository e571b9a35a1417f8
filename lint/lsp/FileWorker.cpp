#include "lint/lsp/FileWorker.h"

#include "lint/driver/Lint.h"
#include "lint/driver/Remedies.h"
#include "lint/driver/Verification.h"
#include "lint/extract/Extract.h"
#include "lint/parse/Preamble.h"
#include "lint/parse/Project.h"
#include "lint/support/Paths.h"
#include "lint/support/ProjectRoot.h"
#include "lint/workspace/Filters.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include <csignal>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cudalaunch {
namespace {

namespace json = llvm::json;

/// The analyst's side of the channel.
class Session {
public:
  Session(Assignment assignment, const Options &options, Channel channel)
      : assignment_(std::move(assignment)), file_(assignment_.file), options_(options),
        channel_(channel), workspace_(options.workspace) {}

  /// Returns when a text needs other includes, or the server is gone.
  void run() {
    while (const std::optional<json::Value> message = channel_.receive()) {
      // An interruption that came too late.
      const json::Object *request = message->getAsObject();
      if (!request)
        continue;
      text_ = *request->getString("text");
      wantsHovers_ = *request->getBoolean("hovers");
      if (source_.empty())
        prepare(workspace_.isSource(file_) ? file_ : nearestIncluder().value_or(file_));
      else if (!llvm::all_of(parse_.preambles, [&](Preamble *one) { return one->fits(text_); }))
        return;
      std::optional<FileDiagnostics> answer = answerInWorker();
      if (answer && answer->includer) {
        prepare(*answer->includer);
        answer = answerInWorker();
      }
      seeksIncluder_ &= !answer;
      channel_.send(answer);
    }
  }

private:
  std::optional<std::string> nearestIncluder() const {
    const std::vector<std::string> includers = Project(projectRootOf(file_)).findIncluders(file_);
    return includers.empty() ? std::nullopt : std::optional(includers.front());
  }

  void prepare(const std::string &source) {
    source_ = source;
    seeksIncluder_ = source == file_ && workspace_.isSource(file_);
    if (llvm::Error error = workspace_.parseOptionsFor(source).moveInto(parse_))
      failure_ = toString(std::move(error));
    if (!failure_.empty() || workspace_.policyFor(file_).isExcluded)
      return;
    parse_.unsaved.insert(assignment_.unsaved.begin(), assignment_.unsaved.end());
    parse_.unsaved[file_] = text_;
    alarm(options_.workers.timeoutSeconds);
    for (const Side side : {Side::Host, Side::Device}) {
      Preamble *preamble = Preamble::build(source, file_, parse_, side);
      if (preamble)
        parse_.preambles.push_back(preamble);
      if (!preamble || !preamble->testsCudaArch())
        break;
    }
    alarm(0);
  }

  std::optional<FileDiagnostics> answerInWorker() {
    std::optional<FileDiagnostics> answer;
    const auto run = [&](size_t) {
      return JobResult{JobResult::Done, llvm::formatv("{0}", toJSON(analyse()))};
    };
    const auto done = [&](size_t, const JobResult &result) {
      if (result.end == JobResult::Done)
        answer = llvm::expectedToOptional(json::parse<FileDiagnostics>(result.bytes));
      if (!answer)
        answer.emplace().diagnostics = {troubleOf(result.problem())};
    };
    WorkerOptions worker = options_.workers;
    worker.interruption = channel_.socket();
    runInWorkers({.run = run, .done = done}, worker);
    return answer;
  }

  /// A process can finish the parse of the includes only once, and a fix needs another.
  JobResult extractInWorker(const Texts &edited) const {
    ParseOptions options = parse_;
    for (const auto &[path, text] : edited)
      options.unsaved[path] = text;
    // What was parsed ahead holds the other files as they were.
    if (edited.size() > edited.count(file_))
      options.preambles.clear();
    JobResult answer;
    runInWorkers({.run = [&](size_t) { return packFacts(extractFacts(source_, options)); },
                  .done = [&](size_t, JobResult result) { answer = std::move(result); }},
                 options_.workers);
    return answer;
  }

  void verify(Report &report, llvm::ArrayRef<PackedUnit> units, const AnalysisOptions &analysis) {
    const auto parseEdited = [&](const std::set<std::string> &, const Texts &texts) {
      std::map<std::string, PackedFacts> parsed;
      if (std::optional<PackedFacts> facts = extractInWorker(texts).as<PackedFacts>())
        parsed.emplace(source_, std::move(*facts));
      return parsed;
    };
    Texts unsaved = assignment_.unsaved;
    unsaved[file_] = text_;
    const auto analyzeEdited = [&](llvm::ArrayRef<PackedUnit> edited) {
      return analyzeIn(workspace_, file_,
                       {deserialize(edited.front().facts.bytes).value(), source_ == file_},
                       analysis);
    };
    const VerificationInput verification{units, parseEdited,      std::move(unsaved),
                                         disk_, options_.workers, analyzeEdited};
    verifyFixes(report, verification);
    verifyRemedies(report, verification);
  }

  FileDiagnostics analyse() {
    SourceLines sources;
    for (const auto &[path, text] : assignment_.unsaved)
      sources.assume(path, text);
    sources.assume(file_, text_);
    parse_.unsaved[file_] = text_;

    Report report;
    std::optional<Unit> unit;
    std::vector<PackedUnit> packed;
    if (!failure_.empty()) {
      report.failures.push_back({{file_}, failure_});
    } else if (!workspace_.policyFor(file_).isExcluded) {
      const JobResult result = extractInWorker({});
      if (std::optional<PackedFacts> facts = result.as<PackedFacts>()) {
        unit = {deserialize(facts->bytes).value(), source_ == file_};
        packed.push_back({source_, std::move(*facts)});
      } else {
        report.failures.push_back({{file_}, result.problem()});
      }
    }
    if (unit) {
      AnalysisOptions analysis = options_.analysis;
      analysis.advisesAll = wantsHovers_;
      // nvcc would compile what is on disk.
      analysis.nvcc.reset();
      report = analyzeIn(workspace_, file_, *unit, analysis);
      verify(report, packed, analysis);
      applyPolicies(report, workspace_, sources);
      addFixHints(report);
    }
    for (const std::string &problem : workspace_.problems())
      report.failures.push_back({{file_}, problem});

    FileDiagnostics answer =
        answerFor(file_, report, sources, {options_.text.notes, wantsHovers_, assignment_.uris});
    llvm::append_range(answer.dependencies, workspace_.consulted());
    if (unit) {
      addHeaders(unit->facts, answer.dependencies);
      if (seeksIncluder_ && unit->facts.errorCount > 0)
        answer.includer = nearestIncluder();
    }
    std::erase(answer.dependencies, file_);
    return answer;
  }

  /// Those that were read, and the places where the missing ones may turn up.
  void addHeaders(const FileFacts &facts, std::vector<std::string> &paths) const {
    llvm::append_range(paths, facts.includes);
    std::vector<llvm::StringRef> folders{llvm::sys::path::parent_path(file_)};
    for (llvm::StringRef flag : parse_.flags)
      if (flag.consume_front("-I") || flag.consume_front("-isystem"))
        folders.push_back(flag);
    for (const std::string &header : facts.missingHeaders)
      for (const llvm::StringRef folder : folders)
        paths.push_back(absolutePath(header, folder));
  }

  Assignment assignment_;
  const std::string &file_;
  const Options &options_;
  Channel channel_;
  Workspace workspace_;
  Disk disk_;
  /// What is parsed: the file, or a source that includes it.
  std::string source_;
  ParseOptions parse_;
  std::string failure_, text_;
  bool wantsHovers_ = false, seeksIncluder_ = false;
};

} // namespace

FileWorker::FileWorker(Assignment assignment, const Options &options) {
  std::array<int, 2> ends = {-1, -1};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
    return;
  process_ = fork();
  if (process_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // The protocol's streams and the other analysts' sockets are the server's alone.
    dup2(ends[1], STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    closefrom(STDERR_FILENO + 1);
    Session(std::move(assignment), options, Channel(STDIN_FILENO)).run();
    _exit(0);
  }
  close(ends[1]);
  channel_ = Channel(ends[0]);
}

FileWorker::~FileWorker() {
  close(channel_.socket());
  if (process_ > 0 && kill(process_, SIGKILL) == 0)
    waitpid(process_, nullptr, 0);
}

void FileWorker::ask(const std::string &text, bool hovers) {
  channel_.send(json::Object{{"text", text}, {"hovers", hovers}});
  isBusy_ = true;
  isInterrupted_ = false;
}

void FileWorker::interrupt() {
  if (isBusy_ && !std::exchange(isInterrupted_, true))
    channel_.send(nullptr);
}

FileWorker::Reply FileWorker::receive() {
  isBusy_ = false;
  const std::optional<json::Value> message = channel_.receive();
  Reply reply{.answer = {}, .hasEnded = !message};
  if (message) {
    json::Path::Root root;
    fromJSON(*message, reply.answer, root);
  } else if (!hasReplied_) {
    reply.answer.emplace().diagnostics = {
        troubleOf("reading the file's includes crashed, or did not end in time")};
  }
  hasReplied_ = true;
  if (isInterrupted_)
    reply.answer.reset();
  return reply;
}

} // namespace cudalaunch
