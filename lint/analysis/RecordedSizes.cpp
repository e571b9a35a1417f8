#include "lint/analysis/RecordedSizes.h"

#include "lint/facts/Substitution.h"
#include "lint/model/launch/Binding.h"
#include "lint/model/launch/Guards.h"
#include "lint/support/KernelText.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

namespace cudalaunch {
namespace {

using Arguments = std::map<int64_t, Expr>;

/// Demanglers differ in their spaces, and compilers in how they name an anonymous namespace.
std::string normalized(std::string name) {
  static const llvm::Regex kNoise(
      R"(^void |\(anonymous namespace\)::|_GLOBAL__N[A-Za-z0-9_]*::|_INTERNAL_[A-Za-z0-9_]*::| )");
  while (kNoise.match(name))
    name = kNoise.sub("", name);
  return name;
}

/// The name without its parameters, whose types a stand-in may spell otherwise.
std::string keyOf(const std::string &name) {
  const std::string whole = normalized(name);
  size_t end = whole.size();
  for (int depth = 0; end > 0 && whole.ends_with(')');) {
    depth += static_cast<int>(whole[--end] == ')');
    if (whole[end] == '(' && --depth == 0)
      break;
  }
  return whole.substr(0, end);
}

const RecordedKernel *overloadOf(const Kernel &kernel,
                                 const std::vector<const RecordedKernel *> &named) {
  const std::string own = normalized(llvm::demangle(kernel.symbol));
  const auto same =
      llvm::find_if(named, [&](const RecordedKernel *one) { return normalized(one->name) == own; });
  if (same != named.end())
    return *same;
  const bool hasStruct = llvm::any_of(kernel.parameters, [](const Parameter &one) {
    return one.value.kind == Parameter::Kind::Struct || one.element.kind == Parameter::Kind::Struct;
  });
  return named.size() == 1 && hasStruct ? named.front() : nullptr;
}

bool hasChanged(const Kernel &kernel, const RecordedKernel &recorded) {
  if (recorded.definitions.empty())
    return false;
  const auto buffer = llvm::MemoryBuffer::getFile(kernel.location.file.str());
  const llvm::StringRef qualified = llvm::StringRef(kernel.name).split('<').first;
  const std::vector<std::string> now =
      buffer ? definitionHashes((*buffer)->getBuffer(), qualified.substr(qualified.rfind(':') + 1))
             : std::vector<std::string>();
  return now.empty() || !llvm::all_of(now, [&](const std::string &hash) {
           return llvm::is_contained(recorded.definitions, hash);
         });
}

std::optional<Expr> scalarIn(llvm::StringRef hex, const Parameter &scalar) {
  const auto &[type, kind, size] = scalar.value;
  std::string bytes;
  if ((kind != Parameter::Kind::Integer && kind != Parameter::Kind::Float) || size < 1 ||
      size > 8 || !llvm::tryGetFromHex(hex.substr(2 * scalar.offset, 2 * size), bytes) ||
      std::ssize(bytes) != size)
    return std::nullopt;
  uint64_t bits = 0;
  std::memcpy(&bits, bytes.data(), bytes.size());
  if (kind == Parameter::Kind::Integer)
    return Expr::constant(type.starts_with("unsigned") ? static_cast<int64_t>(bits)
                                                       : llvm::SignExtend64(bits, 8 * size));
  if (size < 4)
    return std::nullopt;
  return Expr::real(size == 4 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                              : std::bit_cast<double>(bits));
}

Arguments argumentsOf(const RecordedLaunch &launch, const Kernel &kernel) {
  Arguments values;
  for (int64_t index = 0;
       launch.arguments.size() == kernel.parameters.size() && index < std::ssize(kernel.parameters);
       ++index) {
    const Parameter &parameter = kernel.parameters[index];
    if (std::ssize(launch.arguments[index]) != 2 * parameter.value.bytes)
      continue;
    for (const Parameter &scalar :
         llvm::concat<const Parameter>(llvm::ArrayRef(parameter), parameter.fields))
      if (const std::optional<Expr> value = scalarIn(launch.arguments[index], scalar))
        values.emplace(slot(index, scalar.offset), *value);
  }
  return values;
}

/// The launch with the recorded values, if what the code shows of it agrees with them.
std::optional<Launch> sized(const Configuration &configuration, const RecordedLaunch &recorded,
                            int64_t staticBytes) {
  Launch launch = configuration.launch;
  const Expr sharedBytes =
      Expr::constant(std::max<int64_t>(recorded.sharedBytes - staticBytes, 0), Type::U64);
  Arguments arguments = argumentsOf(recorded, *configuration.kernel);
  Values wanted;
  for (int axis = 0; axis < 3; ++axis) {
    wanted.emplace_back(launch.block[axis], Expr::constant(recorded.block[axis]));
    wanted.emplace_back(launch.grid[axis], Expr::constant(recorded.grid[axis]));
    // Without arguments, the grid tells the count that it was rounded up from, to within a block.
    if (const std::optional<Quotient> quotient = quotientOf(launch.grid[axis]);
        quotient && quotient->divisor == Polynomial::of(launch.block[axis]))
      for (const auto &[slot, argument] : launch.arguments)
        if (argument.type() != Type::Pointer && Polynomial::of(argument) == quotient->covered)
          arguments.try_emplace(slot, Expr::constant(recorded.grid[axis] * recorded.block[axis]));
  }
  for (const auto &[slot, value] : arguments)
    if (launch.arguments.contains(slot) && value.known())
      wanted.emplace_back(launch.arguments.at(slot), value);
  Values symbols;
  for (const auto &[written, value] : wanted)
    if (const Expr symbol = withoutCasts(written); symbol.isLeaf() && symbol.uses(kUsesSize))
      symbols.emplace_back(symbol, cast(value, symbol.type()));
  Substitution substitution(symbols);
  if (llvm::any_of(wanted, [&](const auto &one) {
        const Expr now = substitution(one.first);
        return now.known() && now != cast(one.second, now.type());
      }))
    return std::nullopt;
  forEachExpr(launch, [&](Expr &value) { substitution.apply(value); });
  for (int axis = 0; axis < 3; ++axis) {
    launch.block[axis] = Expr::constant(recorded.block[axis], Type::U32);
    launch.grid[axis] = Expr::constant(recorded.grid[axis], Type::U32);
  }
  for (const auto &[slot, value] : arguments)
    launch.arguments[slot] = value;
  if (!launch.sharedBytes.known())
    launch.sharedBytes = sharedBytes;
  return llvm::any_of(launch.path, [](const Expr &condition) { return condition.is(0); })
             ? std::nullopt
             : std::optional(launch);
}

/// The time of a launch goes in equal parts to the configurations that it fits.
void distribute(const RecordedKernel &kernel, const std::vector<Configuration *> &candidates,
                double total, bool countsStaticShared) {
  auto launches = llvm::to_vector(llvm::make_pointer_range(kernel.launches));
  std::ranges::stable_sort(launches, std::greater(), &RecordedLaunch::microseconds);
  double rest = kernel.microseconds;
  for (const RecordedLaunch *recorded : launches) {
    std::vector<Configuration *> fitting;
    for (Configuration *one : candidates) {
      int64_t staticBytes = 0;
      for (const SharedArray &array : one->kernel->sharedArrays)
        staticBytes += countsStaticShared ? array.bytes : 0;
      if (std::optional<Launch> launch = sized(*one, *recorded, staticBytes)) {
        fitting.push_back(one);
        if (!one->recorded) {
          one->recorded = std::move(launch);
          one->recordedMicroseconds = recorded->microseconds / std::max(recorded->count, 1.0);
        }
      }
    }
    for (Configuration *one : fitting)
      one->timeShare = one->timeShare.value_or(0) +
                       recorded->microseconds / total / static_cast<double>(fitting.size());
    rest -= fitting.empty() ? 0 : recorded->microseconds;
  }
  for (Configuration *one : candidates) {
    one->timeShare = one->timeShare.value_or(0) +
                     std::max(rest, 0.0) / total / static_cast<double>(candidates.size());
    one->recordedRegisters = kernel.registers;
    // The rules about blocks need one. It is not the code's, so nothing is edited for it.
    if (one->recorded && llvm::is_contained(extentsOf(one->launch.block), std::nullopt)) {
      one->launch = *one->recorded;
      one->launch.allocations.clear();
      one->repeats.clear();
      one->syntax = nullptr;
      one->isOnlyRecorded = true;
    }
  }
}

} // namespace

std::vector<Remark> applyRecording(const Recording &recording,
                                   std::span<Configuration *const> configurations) {
  double total = 0;
  std::map<std::string, std::vector<const RecordedKernel *>> byName;
  for (const RecordedKernel &kernel : recording.kernels) {
    total += kernel.microseconds;
    byName[keyOf(kernel.name)].push_back(&kernel);
  }
  std::set<Remark> stale;
  std::vector<Configuration *> current;
  std::map<const RecordedKernel *, std::vector<Configuration *>> users;
  for (Configuration *one : configurations) {
    if (!one->kernel || one->kernel->symbol.empty() || !one->kernel->assumption.empty() ||
        total <= 0)
      continue;
    const RecordedKernel *kernel =
        overloadOf(*one->kernel, byName[keyOf(llvm::demangle(one->kernel->symbol))]);
    if (kernel && hasChanged(*one->kernel, *kernel)) {
      stale.insert({one->kernel->location, "the recording is not used for '" + one->kernel->name +
                                               "', which has changed since"});
      continue;
    }
    current.push_back(one);
    if (kernel)
      users[kernel].push_back(one);
  }
  // A recording of another program says nothing of what this one never runs.
  for (Configuration *one : users.empty() ? std::vector<Configuration *>() : current)
    one->timeShare = 0;
  for (const auto &[kernel, candidates] : users)
    distribute(*kernel, candidates, total, recording.countsStaticShared);
  return {stale.begin(), stale.end()};
}

} // namespace cudalaunch
