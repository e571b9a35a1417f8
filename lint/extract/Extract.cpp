#include "lint/extract/Extract.h"

#include "lint/extract/BuildVariants.h"
#include "lint/extract/HostEvents.h"
#include "lint/extract/InstanceBudget.h"
#include "lint/extract/UnusedNames.h"
#include "lint/extract/Walker.h"
#include "lint/facts/Substitution.h"
#include "lint/python/EmbeddedCuda.h"
#include "lint/support/Paths.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/MemoryBuffer.h>

namespace cudalaunch {
namespace {

constexpr size_t kMaxKeptErrors = 100;

/// A header's template may be instantiated by another file, so it is read as written only here in
/// the main file, or when an error ruined its instances.
bool isWorthReading(const Program &program, Function pattern) {
  const clang::FunctionTemplateDecl *generic = pattern->getDescribedFunctionTemplate();
  return isInMainFile(program, pattern) ||
         (generic && llvm::any_of(generic->specializations(),
                                  [](Function instance) { return instance->isInvalidDecl(); }));
}

/// Walks from the outermost callers down, so that launchers see their callers' values. What that
/// does not reach is walked on its own, with ever less context.
class LaunchExtractor {
public:
  LaunchExtractor(Program &program, FileFacts &facts) : program_(program), facts_(facts) {}

  void run() {
    std::vector<Function> pending;
    for (const Function function : program_.functions())
      if (!function->isDependentContext() &&
          (program_.leadsToLaunch(function) ||
           (isInMainFile(program_, function) && program_.summaryOf(function).callsOut)))
        pending.push_back(function);
    const size_t skipped = facts_.skipped.size();
    while (!pending.empty()) {
      for (const Function root : outermost(pending))
        walk(root, Walker::Mode::Host);
      std::erase_if(pending,
                    [&](Function function) { return coverage_.functions.contains(function); });
    }
    // A walk that ran out of steps may have seen a launch only in a pass that it took back.
    if (facts_.skipped.size() > skipped) {
      coverage_.sites.clear();
      for (const Launch &launch : facts_.launches)
        coverage_.sites.insert(launch.site);
    }
    for (const bool patterns : {false, true})
      for (const Walker::Mode mode : {Walker::Mode::Host, Walker::Mode::HostEveryBranch})
        for (const Function function : program_.functions())
          if (function->isDependentContext() == patterns && missesLaunch(function) &&
              (!patterns || isWorthReading(program_, function)))
            walkForMissed(function, mode);
    listSites();
  }

private:
  std::vector<Function> outermost(const std::vector<Function> &functions) {
    llvm::DenseSet<Function> called;
    for (const Function caller : functions)
      for (const Function callee : llvm::drop_begin(program_.reachableFrom(caller)))
        called.insert(callee);
    std::vector<Function> roots = functions;
    std::erase_if(roots, [&](Function function) { return called.contains(function); });
    return roots.empty() ? std::vector{functions.front()} : roots;
  }

  uint64_t idOf(const WrittenLaunch &launch) const {
    return program_.file.sources.identify(launch.location);
  }

  bool missesLaunch(Function function) {
    return llvm::any_of(program_.summaryOf(function).launches, [&](const WrittenLaunch *launch) {
      return !coverage_.sites.contains(idOf(*launch));
    });
  }

  void walk(Function function, Walker::Mode mode) {
    const size_t first = facts_.launches.size();
    Walker(program_, function, mode, facts_, coverage_).run();
    for (Launch &launch : llvm::drop_begin(facts_.launches, first)) {
      launch.isUncalled = isUncalled(function);
      launch.isFromMain = function->isMain();
    }
  }

  /// A method may be called through its base, a compiler error may hide a call, and another file
  /// that `main` calls into may call back.
  bool isUncalled(Function function) const {
    const bool isOffered =
        function->isExternC() || llvm::any_of(function->redecls(), [&](Function declaration) {
          return !isInMainFile(program_, declaration) && declaration != function;
        });
    return holdsMain_ && (program_.isWholeProgram() || !isOffered) && !function->isMain() &&
           !function->isReferenced() && !function->isUsed() &&
           !isa<clang::CXXMethodDecl>(function) && !function->hasAttr<clang::ConstructorAttr>();
  }

  /// Keeps only the sites that no better-informed walk has seen.
  void walkForMissed(Function function, Walker::Mode mode) {
    const llvm::DenseSet<uint64_t> seen = coverage_.sites;
    std::vector<Launch> launches = std::exchange(facts_.launches, {});
    const size_t calls = facts_.calls.size();
    const bool wasWalked = coverage_.functions.contains(function);
    walk(function, mode);
    for (Launch &launch : facts_.launches)
      if (!seen.contains(launch.site))
        launches.emplace_back(std::move(launch)).isUnreached =
            mode == Walker::Mode::HostEveryBranch || wasWalked;
    facts_.launches = std::move(launches);
    facts_.calls.resize(calls);
  }

  void listSites() {
    llvm::DenseMap<const WrittenLaunch *, Function> owners;
    for (const Function function : program_.functions())
      for (const WrittenLaunch *launch : program_.summaryOf(function).launches)
        if (!owners.contains(launch) || !function->isDependentContext())
          owners[launch] = function;
    for (const WrittenLaunch &launch : program_.file.record.launches) {
      const Function owner = owners.lookup(&launch);
      if (coverage_.otherNodes.contains(idOf(launch)))
        continue;
      // A launch function's name that is not called, as in a declaration, is no launch.
      if (!owner && launch.configuration.empty() && program_.file.record.errorLocations.empty())
        continue;
      const char *obstacle = "no path through its function reaches it";
      if (!owner)
        obstacle = "a compiler error hides it; --show-errors prints them";
      else if (program_.isIncomplete(owner))
        obstacle = "a compiler error in its function may hide it; --show-errors prints them";
      else if (owner->isDependentContext())
        obstacle = "it is in a template, or a branch of one, that is never instantiated";
      facts_.sites.push_back(
          {idOf(launch), program_.file.sources.locate(launch.location), obstacle});
    }
  }

  Program &program_;
  FileFacts &facts_;
  Coverage coverage_;
  const bool holdsMain_ =
      program_.file.record.errorLocations.empty() &&
      llvm::any_of(program_.functions(), [](Function function) { return function->isMain(); });
};

/// Walks one function on its own with its constants left open, to see what follows from each.
void extractSyntaxes(Program &program, Function owner, FileFacts &facts) {
  EditableConstants constants;
  std::vector<LaunchSyntax> syntaxes;
  forEachPart(owner->getBody(), [&](const clang::Stmt &part) {
    const auto *launch = llvm::dyn_cast<clang::CUDAKernelCallExpr>(&part);
    const clang::SourceLocation location =
        launch ? launchLocation(*launch) : clang::SourceLocation();
    // A macro that launches serves other kernels too.
    if (location.isValid() && location.isFileID() && launch->getConfig()->getNumArgs() >= 2) {
      LaunchSyntax &syntax = syntaxes.emplace_back(syntaxOf(program, owner, *launch, constants));
      syntax.site = program.file.sources.identify(location);
      syntax.buildDependence = program.variants().dependenceOf(*launch, owner);
    }
    return true;
  });
  if (syntaxes.empty())
    return;
  FileFacts walked;
  Coverage unused;
  Walker walker(program, owner, Walker::Mode::Host, walked, unused);
  walker.keepSymbolic(constants);
  walker.run();
  for (LaunchSyntax &syntax : syntaxes) {
    auto reached = llvm::make_filter_range(
        walked.launches, [&](const Launch &one) { return one.site == syntax.site; });
    const auto isLikeFirst = [&](const Launch &one) {
      const Launch &first = *reached.begin();
      return std::tie(one.grid, one.block, one.arguments) ==
             std::tie(first.grid, first.block, first.arguments);
    };
    syntax.owner = hashText(program.keyOf(owner));
    if (!reached.empty() && llvm::all_of(reached, isLikeFirst) && !program.isIncomplete(owner)) {
      std::erase_if(syntax.constants,
                    [&](const EditableConstant &constant) { return !constants.valueOf(constant); });
      for (EditableConstant &constant : syntax.constants)
        constant.value = constants.valueOf(constant).value_or(0);
      syntax.kernel = reached.begin()->kernel;
      syntax.grid = reached.begin()->grid;
      syntax.block = reached.begin()->block;
      syntax.arguments = reached.begin()->arguments;
    } else {
      syntax.constants.clear();
    }
    facts.syntaxes.push_back(std::move(syntax));
  }
}

KernelDigest digestOf(const Kernel &kernel) {
  KernelDigest digest;
  Substitution listParameters(kUsesParam, [&](const Expr &node) -> std::optional<Expr> {
    if (node.op() == Op::Param)
      digest.slots.insert(node.value());
    return std::nullopt;
  });
  const auto add = [&](const Expr &value) {
    digest.hash = mixHash(digest.hash, listParameters(value).hash());
  };
  for (const Access &access : kernel.accesses()) {
    add(access.address);
    add(access.context.condition);
  }
  for (const Loop &loop : kernel.loops)
    add(loop.continues);
  return digest;
}

void instantiateUnused(Program &program, FileFacts &facts) {
  const llvm::SetVector<Function> written = program.kernels();
  for (const Function kernel : written) {
    const clang::FunctionTemplateDecl *generic = kernel->getDescribedFunctionTemplate();
    if (generic && generic->specializations().empty() && !program.isAddressed(kernel) &&
        !(isInMainFile(program, kernel) && program.instantiate(*generic, {})))
      facts.uninstantiated.push_back(
          {program.file.sources.locate(kernel->getLocation()), program.nameOf(kernel)});
  }
}

bool isWalked(const Program &program, Function kernel) {
  return !kernel->isDependentContext() || program.isAddressed(kernel);
}

/// Adds the kernels that the facts lack.
void extractKernels(Program &program, FileFacts &facts) {
  llvm::StringSet<> known;
  for (const Kernel &kernel : facts.kernels)
    known.insert(kernel.key);
  Coverage unused;
  InstanceBudget budget(program.kernels());
  for (size_t next = 0; next < program.kernels().size(); ++next) {
    const Function kernel = program.kernels()[next];
    if (!isWalked(program, kernel) || known.contains(program.keyOf(kernel)))
      continue;
    Walker walker(program, kernel, Walker::Mode::Device, facts, unused);
    walker.run(budget.allows(kernel));
    budget.spend(kernel, walker.steps());
    if (kernel->isDependentContext())
      facts.skipped.push_back(
          {program.file.sources.locate(kernel->getLocation()),
           "compiler errors kept '" + program.nameOf(kernel) +
               "' from being instantiated, so what depends on its template arguments is left out"});
  }
}

/// Host code never sees `__CUDA_ARCH__`, so a configuration that follows it is not the one meant.
void compareLaunches(FileFacts &facts, const FileFacts &device) {
  const auto textOf = [](const Launch &launch, int part) {
    const std::span<const Expr> values = std::array<std::span<const Expr>, 3>{
        launch.block, launch.grid, {&launch.sharedBytes, 1}}[part];
    std::string text;
    for (const Expr &value : values)
      if (text.empty() || !value.is(1))
        text += (text.empty() ? "" : "x") + toString(value);
    return text;
  };
  std::map<std::pair<uint64_t, std::vector<Location>>, std::vector<const Launch *>> onDevice;
  for (const Launch &launch : device.launches)
    onDevice[{launch.site, launch.calls}].push_back(&launch);
  for (Launch &launch : facts.launches) {
    const std::vector<const Launch *> &others = onDevice[{launch.site, launch.calls}];
    for (int part = 0; part < 3 && !others.empty(); ++part) {
      if (llvm::any_of(others, [&](const Launch *other) {
            // What a function gives on the device, such as blockDim, is not meant for the host.
            return textOf(*other, part) == textOf(launch, part) ||
                   llvm::count(textOf(*other, part), '?') > llvm::count(textOf(launch, part), '?');
          }))
        continue;
      launch.suspicions.push_back(
          {.kind = SuspiciousConfig::Kind::Architecture,
           .part = std::array{"block", "grid", "shared size"}[part],
           .text = textOf(launch, part) + ", not " + textOf(*others.front(), part)});
      break;
    }
  }
}

/// Adds the kernels as they are with `__CUDA_ARCH__` defined. Those of the `awaited` keys that do
/// not exist then are taken from the host side.
llvm::Error addDeviceKernels(const std::string &file, ParseOptions options,
                             llvm::StringSet<> awaited, FileFacts &facts) {
  const auto addKernels = [&](const ParsedFile &parsed) {
    Program program(parsed);
    FileFacts side;
    LaunchExtractor(program, side).run();
    if (facts.kernels.empty())
      compareLaunches(facts, side);
    llvm::append_range(facts.skipped, side.skipped);
    instantiateUnused(program, side);
    extractKernels(program, facts);
  };
  if (llvm::Error error = parse(file, options, Side::Device, addKernels))
    return error;
  for (const Kernel &kernel : facts.kernels)
    awaited.erase(kernel.key);
  options.preambles.clear();
  return awaited.empty() ? llvm::Error::success() : parse(file, options, Side::Host, addKernels);
}

/// Adds the kernels that access memory otherwise on the newest compile target.
llvm::Error addNewestKernels(const std::string &file, ParseOptions options, FileFacts &facts) {
  options.cudaArch = options.newestCudaArch;
  options.precompiler = nullptr;
  options.preambles.clear();
  return parse(file, options, Side::Device, [&](const ParsedFile &parsed) {
    Program program(parsed);
    FileFacts newest;
    instantiateUnused(program, newest);
    extractKernels(program, newest);
    for (Kernel &kernel : newest.kernels) {
      kernel.digest = digestOf(kernel);
      kernel.target = options.cudaArch / 10;
      const auto oldest = std::ranges::find(facts.kernels, kernel.key, &Kernel::key);
      if (oldest != facts.kernels.end() && oldest->digest.hash != kernel.digest.hash)
        facts.kernels.push_back(std::move(kernel));
    }
  });
}

llvm::Expected<FileFacts> extractFromCuda(const std::string &file, const ParseOptions &options) {
  FileFacts facts;
  facts.path = file;
  bool testsCudaArch = false;
  llvm::StringSet<> awaited;
  llvm::Error failure = parse(file, options, Side::Host, [&](const ParsedFile &parsed) {
    const ParseRecord &record = parsed.record;
    facts.includes = record.includes;
    facts.missingHeaders = record.missingHeaders;
    // Precompiled layers may take includes in another order.
    llvm::sort(facts.missingHeaders);
    facts.errorCount = static_cast<int>(record.errors.size());
    llvm::append_range(facts.errors, llvm::ArrayRef(record.errors).take_front(kMaxKeptErrors));
    facts.skipped = record.skipped;
    testsCudaArch = record.testsCudaArch;
    Program program(parsed);
    LaunchExtractor(program, facts).run();
    for (const Function function : program.functions())
      if (!function->isDependentContext() && !program.summaryOf(function).launches.empty())
        extractSyntaxes(program, function, facts);
    facts.isWholeProgram = program.isWholeProgram();
    facts.unusedCount = countUnused(program);
    extractHostEvents(program, facts);
    instantiateUnused(program, facts);
    if (!testsCudaArch)
      return extractKernels(program, facts);
    for (const Function kernel : program.kernels())
      if (isWalked(program, kernel))
        awaited.insert(program.keyOf(kernel));
  });
  if (!failure && !awaited.empty()) {
    llvm::consumeError(std::move(failure));
    failure = addDeviceKernels(file, options, std::move(awaited), facts);
  }
  if (failure)
    return failure;
  for (Kernel &kernel : facts.kernels)
    kernel.digest = digestOf(kernel);
  if (testsCudaArch && options.newestCudaArch > 0 && !facts.kernels.empty())
    if (llvm::Error error = addNewestKernels(file, options, facts))
      return error;
  return facts;
}

/// Its lines are those of the Python file, so every location holds for both.
llvm::Expected<FileFacts> extractFromPython(const std::string &file, ParseOptions options) {
  auto saved = llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(file));
  if (!saved)
    return saved.takeError();
  const EmbeddedCuda embedded = translatePython(
      file, options.unsaved.contains(file) ? options.unsaved[file]
                                           : std::string_view((*saved)->getBuffer()));
  options.unsaved[file] = embedded.source;
  options.preambles.clear();
  llvm::append_range(options.flags, embedded.flags);
  if (!embedded.flags.empty())
    options.precompiler = nullptr;
  llvm::Expected<FileFacts> facts = extractFromCuda(file, options);
  if (facts)
    llvm::append_range(facts->skipped, embedded.skipped);
  return facts;
}

} // namespace

llvm::Expected<FileFacts> extractFacts(const std::string &file, const ParseOptions &options) {
  return isPython(file) ? extractFromPython(file, options) : extractFromCuda(file, options);
}

} // namespace cudalaunch
