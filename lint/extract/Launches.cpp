#include "lint/extract/Launches.h"

#include "lint/extract/BuildVariants.h"
#include "lint/extract/Walker.h"

#include <clang/AST/DeclTemplate.h>

namespace cudalaunch {
namespace {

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
    while (!pending.empty()) {
      for (const Function root : outermost(pending))
        walk(root, Walker::Mode::Host);
      std::erase_if(pending,
                    [&](Function function) { return coverage_.functions.contains(function); });
    }
    // A walk may have seen a launch only in a pass over a loop that it took back.
    coverage_.sites.clear();
    for (const Launch &launch : facts_.launches)
      coverage_.sites.insert(launch.site);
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
    const bool wasWalked =
        coverage_.functions.contains(function) && !program_.isAddressTaken(function);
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

} // namespace

void extractLaunches(Program &program, FileFacts &facts) { LaunchExtractor(program, facts).run(); }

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
      return std::tie(one.grid, one.block, one.arguments, one.sharedBytes) ==
             std::tie(first.grid, first.block, first.arguments, first.sharedBytes);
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
      syntax.sharedBytes = reached.begin()->sharedBytes;
    } else {
      syntax.constants.clear();
    }
    facts.syntaxes.push_back(std::move(syntax));
  }
}

} // namespace cudalaunch
