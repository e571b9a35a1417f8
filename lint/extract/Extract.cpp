#include "lint/extract/Extract.h"

#include "lint/extract/HostEvents.h"
#include "lint/extract/InstanceBudget.h"
#include "lint/extract/Launches.h"
#include "lint/extract/UnusedNames.h"
#include "lint/extract/Walker.h"
#include "lint/facts/Substitution.h"
#include "lint/python/EmbeddedCuda.h"
#include "lint/support/Paths.h"

#include <clang/AST/DeclTemplate.h>
#include <llvm/Support/MemoryBuffer.h>

namespace cudalaunch {
namespace {

constexpr size_t kMaxKeptErrors = 100;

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

void extractKernels(Program &program, FileFacts &facts, llvm::ArrayRef<Kernel> except = {}) {
  llvm::StringSet<> known;
  for (const Kernel &kernel : except)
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

std::multiset<Location> errorsOf(const ParsedFile &parsed) {
  std::multiset<Location> errors;
  for (const clang::SourceLocation error : parsed.record.errorLocations)
    errors.insert(parsed.sources.locate(error));
  return errors;
}

struct HostSide {
  FileFacts facts;
  bool testsCudaArch = false, hasSkippedKernels = false, mayRestOnKernels = false;
  std::multiset<Location> errors;
  /// The keys of the kernels that are left to the device side.
  llvm::StringSet<> awaited;
};

llvm::Expected<HostSide> readHostSide(const std::string &file, const ParseOptions &options) {
  HostSide host;
  FileFacts &facts = host.facts;
  facts.path = file;
  const auto read = [&](const ParsedFile &parsed) {
    const ParseRecord &record = parsed.record;
    facts.includes = record.includes;
    facts.missingHeaders = record.missingHeaders;
    // Precompiled layers may take includes in another order.
    llvm::sort(facts.missingHeaders);
    facts.errorCount = static_cast<int>(record.errors.size());
    llvm::append_range(facts.errors, llvm::ArrayRef(record.errors).take_front(kMaxKeptErrors));
    facts.skipped = record.skipped;
    Program program(parsed);
    host.testsCudaArch = record.testsCudaArch;
    host.hasSkippedKernels = !program.skippedKernels().empty();
    host.errors = errorsOf(parsed);
    extractLaunches(program, facts);
    for (const Function function : program.functions())
      if (!function->isDependentContext() && !program.summaryOf(function).launches.empty())
        extractSyntaxes(program, function, facts);
    facts.isWholeProgram = program.isWholeProgram();
    facts.unusedCount = countUnused(program);
    extractHostEvents(program, facts);
    instantiateUnused(program, facts);
    if (!record.testsCudaArch)
      return extractKernels(program, facts);
    host.mayRestOnKernels = host.hasSkippedKernels && program.mayRestOnKernels();
    for (const Function kernel : program.kernels())
      if (isWalked(program, kernel))
        host.awaited.insert(program.keyOf(kernel));
    for (const Function kernel : program.skippedKernels())
      host.awaited.insert(program.keyOf(kernel));
  };
  if (llvm::Error error = parse(file, options, Side::Host, read))
    return error;
  return host;
}

struct KernelSide {
  FileFacts facts;
  std::multiset<Location> errors;
};

/// Leaves out the kernels that are `known`.
llvm::Expected<KernelSide> readKernels(const std::string &file, const ParseOptions &options,
                                       Side side, llvm::ArrayRef<Kernel> known = {}) {
  KernelSide result;
  const auto read = [&](const ParsedFile &parsed) {
    Program program(parsed);
    result.errors = errorsOf(parsed);
    extractLaunches(program, result.facts);
    instantiateUnused(program, result.facts);
    extractKernels(program, result.facts, known);
  };
  if (llvm::Error error = parse(file, options, side, read))
    return error;
  return result;
}

/// Whether the host side must be read again with the bodies of its kernels, since they may matter
/// to its facts, hold errors, or are missing on the device side.
bool needsInstances(const HostSide &host, const KernelSide &device) {
  llvm::StringSet<> missing = host.awaited;
  for (const Kernel &kernel : device.facts.kernels)
    missing.erase(kernel.key);
  return host.hasSkippedKernels &&
         (host.mayRestOnKernels || device.errors != host.errors || !missing.empty());
}

void addKernels(KernelSide side, HostSide &host) {
  llvm::append_range(host.facts.skipped, side.facts.skipped);
  for (Kernel &kernel : side.facts.kernels)
    host.awaited.erase(host.facts.kernels.emplace_back(std::move(kernel)).key);
}

/// Adds the kernels as they are with `__CUDA_ARCH__` defined. Those that do not exist then are
/// taken from the host side.
llvm::Error addDeviceKernels(const std::string &file, ParseOptions options, HostSide &host) {
  llvm::Expected<KernelSide> side = readKernels(file, options, Side::Device);
  if (!side)
    return side.takeError();
  options.preambles.clear();
  if (needsInstances(host, *side))
    if (llvm::Error error = readHostSide(file, options).moveInto(host))
      return error;
  compareLaunches(host.facts, side->facts);
  addKernels(std::move(*side), host);
  if (host.awaited.empty())
    return llvm::Error::success();
  side = readKernels(file, options, Side::Host, host.facts.kernels);
  if (!side)
    return side.takeError();
  addKernels(std::move(*side), host);
  return llvm::Error::success();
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
  ParseOptions skipping = options;
  skipping.skipsKernelInstances = true;
  llvm::Expected<HostSide> host = readHostSide(file, skipping);
  if (!host)
    return host.takeError();
  if (!host->awaited.empty())
    if (llvm::Error error = addDeviceKernels(file, options, *host))
      return error;
  FileFacts &facts = host->facts;
  for (Kernel &kernel : facts.kernels)
    kernel.digest = digestOf(kernel);
  if (host->testsCudaArch && options.newestCudaArch > 0 && !facts.kernels.empty())
    if (llvm::Error error = addNewestKernels(file, options, facts))
      return error;
  return std::move(facts);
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
