#include "lint/rewrite/Team.h"

#include "lint/facts/Substitution.h"
#include "lint/model/warp/Patterns.h"
#include "lint/rewrite/Accumulators.h"
#include "lint/rewrite/Liveness.h"

#include <llvm/Support/FormatVariadic.h>

namespace cudalaunch {
namespace {

using Kind = SourceNode::Kind;
using Role = SourceNode::Role;

/// Those whose parts can start at 0 and be folded in once.
std::vector<Accumulator> sumsInMemory(const Source &source, int loop) {
  std::vector<Accumulator> sums = accumulatorsOf(source, loop);
  std::erase_if(sums, [](const Accumulator &one) {
    return !llvm::is_contained({Op::Add, Op::Or, Op::Xor}, one.fold);
  });
  return sums;
}

std::vector<const Access *> accessesOf(llvm::ArrayRef<Accumulator> accumulators) {
  std::vector<const Access *> accesses;
  for (const Accumulator &accumulator : accumulators)
    llvm::append_range(accesses, accumulator.accesses);
  return accesses;
}

CountedLoop shareable(const Source &source, int loop) {
  return independentLoop(source, loop, accessesOf(sumsInMemory(source, loop)));
}

bool isShort(const Loop &loop) {
  constexpr int64_t kFewIterations = 8;
  return loop.trips.known() && loop.trips.value() <= kFewIterations;
}

class Sharing {
public:
  Sharing(const Source &source, const Team &team, llvm::ArrayRef<int> loops, Rewrite &rewrite,
          Editor &editor)
      : source_(source), team_(team), loops_(loops), rewrite_(rewrite), editor_(editor) {}

  void run() {
    for (const int loop : loops_)
      sums_[loop] = sumsInMemory(source_, loop);
    for (const Access *access : source_.accessesWithin(0))
      uses_.push_back(useOf(*access));
    // A barrier comes before whatever else is put before its statement.
    order();
    for (const int loop : loops_)
      share(shareable(source_, loop));
    std::set<int> stores;
    for (const Use &use : uses_)
      if (use.who == Who::First && !llvm::is_contained(loops_, use.node))
        stores.insert(use.node);
    llvm::for_each(stores, [&](int node) { guard(node); });
    requireDistinctArrays(source_, source_.accessesWithin(0), rewrite_);
    if (rewrite_.reordersFloats)
      rewrite_.conditions.emplace_back("floats may be added in another order");
    setModel();
  }

private:
  enum class Who : uint8_t { All, First, Each };
  /// An access, the statement that makes it, and which members do.
  struct Use {
    const Access *access;
    int node;
    Who who;
  };

  bool holdsSharedLoop(int node) const {
    return llvm::any_of(loops_, [&](int loop) { return source_.isWithin(loop, node); });
  }

  /// Whether it is an `if` that one member can run alone.
  bool onlyStores(int node) const {
    return source_[node].kind == Kind::If && source_[node].role == Role::Plain &&
           !holdsSharedLoop(node) && llvm::all_of(source_.within(node), [&](int inner) {
             return source_[inner].writes.empty() &&
                    llvm::is_contained({Kind::If, Kind::Block, Kind::Expression, Kind::Atomic},
                                       source_[inner].kind);
           });
  }

  Use useOf(const Access &access) const {
    int node = source_.nodeOf(access);
    for (const int loop : loops_) {
      if (llvm::is_contained(accessesOf(sums_.at(loop)), &access))
        return {&access, loop, Who::First};
      if (source_.isWithin(node, loop))
        return {&access, loop,
                llvm::is_contained(access.context.loops, source_.loopAt(loop)->id) ? Who::Each
                                                                                   : Who::All};
    }
    for (int outer = node; outer != 0; outer = source_[outer].parent)
      if (source_[outer].role == Role::Callee && !holdsSharedLoop(outer))
        node = source_[outer].parent;
      else if (onlyStores(outer))
        node = outer;
    const bool stores = llvm::any_of(source_.accessesWithin(node), [&](const Access *one) {
      return one->kind != AccessKind::Load &&
             (!holdsSharedLoop(node) || source_.nodeOf(*one) == node);
    });
    const bool isHoisted = holdsSharedLoop(node) && access.kind == AccessKind::Load &&
                           (access.calls.size() != callsAround(node) ||
                            !source_[node].target.holds(source_.rangeOf(access.location)));
    return {&access, node, stores && !isHoisted ? Who::First : Who::All};
  }

  size_t callsAround(int node) const {
    size_t calls = 0;
    for (; node != 0; node = source_[node].parent)
      calls += source_[node].role == Role::Callee ? 1 : 0;
    return calls;
  }

  /// Whether a loop that the team does not share may bring `a` round again after `b`.
  bool recurs(const Use &a, const Use &b) const {
    return llvm::any_of(a.access->context.loops, [&](int64_t id) {
      const Loop &loop = *std::ranges::find(source_.kernel.loops, id, &Loop::id);
      const int node = source_.nodeOf(loop.point);
      return llvm::is_contained(b.access->context.loops, id) &&
             llvm::none_of(loops_, [&](int shared) { return source_.isWithin(node, shared); }) &&
             !staysInIteration(source_.kernel, *a.access, loop, *b.access, loop);
    });
  }

  void waitBefore(int node) {
    while (source_[node].kind == Kind::Declarator || source_[node].role == Role::Init ||
           (source_[node].role == Role::Test && source_[node - 1].kind == Kind::If))
      node = source_[node].parent;
    if (team_.barrier.empty() || source_[node].role == Role::Test ||
        source_[node].role == Role::Step || source_[node].role == Role::Callee)
      throw Refusal(llvm::formatv("line {0} must wait for other iterations", source_.lineOf(node)));
    if (!barriers_.insert(node).second)
      return;
    editor_.addBefore(node, {team_.barrier});
    if (team_.waitsAt)
      team_.waitsAt(node);
  }

  /// Puts a barrier between any two accesses that different members may make to one element.
  void order() {
    for (const Use &a : uses_) {
      for (const Use &b : llvm::drop_begin(uses_, &a - uses_.data())) {
        if (!conflict(*a.access, *b.access) || (a.who == Who::First && b.who == Who::First))
          continue;
        const bool comesRound = recurs(a, b);
        const bool isSameMember =
            a.who == Who::Each && b.who == Who::Each &&
            staysInIteration(source_.kernel, *a.access, *source_.loopAt(a.node), *b.access,
                             *source_.loopAt(b.node));
        if (a.node != b.node ? source_.isWithin(a.node, b.node) || source_.isWithin(b.node, a.node)
                             : !llvm::is_contained(loops_, a.node))
          throw Refusal(llvm::formatv("line {0} stores what its own call may touch",
                                      source_.lineOf(std::min(a.node, b.node))));
        if (a.node != b.node && (!isSameMember || comesRound))
          waitBefore(b.node);
        if (comesRound)
          waitBefore(a.node);
      }
    }
  }

  void guard(int node) {
    const SourceNode &statement = source_[node];
    const auto refuse = [&] {
      throw Refusal(llvm::formatv("line {0} both stores and computes", source_.lineOf(node)));
    };
    if ((statement.kind != Kind::Expression && statement.kind != Kind::Atomic &&
         !onlyStores(node)) ||
        (statement.role != Role::Plain && statement.role < Role::Body) || !statement.writes.empty())
      refuse();
    if (editor_.isRemoved(node))
      return;
    if (holdsSharedLoop(node)) {
      // Every member must make the call.
      if (statement.value.isEmpty() || source_.textOf(statement.target).contains('(') ||
          llvm::count_if(uses_, [&](const Use &use) {
            return use.node == node && use.access->kind != AccessKind::Load;
          }) != 1)
        refuse();
      const std::string name = editor_.freshName({"value", "result"});
      editor_.addBefore(node,
                        {"const auto " + name + " = " + editor_.textOf(statement.value) + ";"});
      editor_.replace(statement.value, name);
    }
    editor_.guard(node, isFirst());
  }

  std::string isFirst() const { return team_.rankText + " == 0"; }

  void combine(const CountedLoop &counted, const Partial &partial, std::optional<Type> type) {
    if (!team_.combine)
      throw Refusal(
          llvm::formatv("the loop on line {0} has a reduction", source_.lineOf(counted.node)));
    editor_.addAfter(counted.node,
                     team_.combine(partial, !counted.loop->point.context.loops.empty()));
    rewrite_.reordersFloats |=
        type == Type::Float && partial.op != Op::Min && partial.op != Op::Max;
    if (team_.waitsAt)
      team_.waitsAt(counted.node);
  }

  void share(const CountedLoop &counted) {
    rewrite_.reordersFloats |= counted.hasFloatAtomics;
    for (const auto &[index, op] : counted.reductions) {
      const SourceVariable &variable = source_.variable(index);
      // What it holds before the loop must count once.
      if (op == Op::Mul ||
          ((op == Op::Add || op == Op::Xor) && !isZeroBefore(source_, counted.node, index)))
        editor_.addBefore(counted.node,
                          {"if (" + team_.rankText + " != 0)",
                           "\t" + variable.name + (op == Op::Mul ? " = 1;" : " = 0;")});
      combine(counted, {variable.name, variable.typeText, op}, variable.type);
    }
    for (const Accumulator &sum : sums_.at(counted.node)) {
      const Partial partial{editor_.freshName({"sum", "total"}), sum.typeText,
                            sum.fold.value_or(Op::Add)};
      redirect(source_, sum, counted.node, partial.name, editor_);
      const std::string declaration = partial.typeText + " " + partial.name;
      const bool startsAtZero = sum.initializer != kAbsent && source_[sum.initializer].assignsZero;
      if (startsAtZero)
        editor_.remove(sum.initializer);
      else if (sum.initializer == kAbsent)
        rewrite_.conditions.push_back(conditionFor(source_, sum));
      editor_.addBefore(counted.node, {declaration + " = 0;"});
      combine(counted, partial, sum.type);
      editor_.addGuardedAfter(counted.node, isFirst(),
                              startsAtZero ? sum.text + " = " + partial.name + ";"
                                           : Partial{sum.text, "", partial.op}.fold(partial.name));
    }
    restride(counted);
  }

  void restride(const CountedLoop &counted) {
    const SourceNode &start = source_[counted.start], &step = source_[counted.step];
    const std::string &name = source_.variable(start.subject).name;
    std::string op = step.op, by = source_.textOf(step.value).str();
    llvm::StringRef rest = by;
    rest = op == "=" && rest.consume_front(name) ? rest.ltrim() : "";
    if (rest.find_first_of("+-") == 0 && rest.find_last_of("+-") == 0) {
      op = rest.take_front().str() + "=";
      by = rest.drop_front().trim().str();
    }
    if ((op != "+=" && op != "-=") || !step.isEditable)
      return editor_.giveUp(llvm::formatv("the step on line {0} is not of the form i += n",
                                          source_.lineOf(counted.node)));
    const std::string scale = by.empty() || by == "1" ? "" : " * " + asOperand(by);
    constexpr unsigned kShortStep = 16;
    if (unsigned length = 0;
        !scale.empty() && (llvm::StringRef(by).getAsInteger(10, length) || length > kShortStep)) {
      if (!team_.size.known())
        throw Refusal(llvm::formatv("the step on line {0} may overflow on a whole grid",
                                    source_.lineOf(counted.node)));
      rewrite_.conditions.push_back(
          llvm::formatv("'{0}' stays {1} steps short of overflowing", name, team_.sizeText));
    }
    std::string first = (scale.empty() ? team_.rankText : asOperand(team_.rankText)) + scale;
    if (!start.assignsZero || op == "-=") {
      const std::string old = editor_.textOf(start.value);
      // The built-in indices are unsigned.
      const bool mustCast = llvm::StringRef(team_.rankText).contains('.') &&
                            source_.variable(start.subject).type == Type::I64;
      first = (llvm::StringRef(old).find_first_of("?<>&|^,") == llvm::StringRef::npos
                   ? old
                   : asOperand(old)) +
              " " + op.front() + " " +
              (mustCast     ? "(int)" + asOperand(team_.rankText) + scale
               : op == "-=" ? asOperand(team_.rankText) + scale
                            : first);
    }
    editor_.replace(start.value, first);
    editor_.replace(step.range, name + " " + op + " " + team_.sizeText + scale);
  }

  void setModel() {
    std::vector<std::pair<std::vector<Location>, int64_t>> shared;
    std::vector<Location> guarded;
    rewrite_.places.clear();
    for (const int node : loops_) {
      rewrite_.places.push_back(source_.loopAt(node)->point.location);
      for (const Access *access : source_.accessesWithin(node))
        rewrite_.places.push_back(access->location);
      shared.emplace_back().second = source_.loopAt(node)->id;
      for (const Access *access : accessesOf(sums_.at(node)))
        shared.back().first.push_back(access->location);
    }
    for (const Use &use : uses_)
      if (use.who == Who::First)
        guarded.push_back(use.access->location);
    rewrite_.extendModel([shared, guarded, rank = cast(team_.rank, Type::I64),
                          size = cast(team_.size, Type::I64),
                          index = team_.index](Kernel &kernel, const ConcreteLaunch &launch) {
      // A reduction takes five shuffles and as many additions.
      constexpr double kCombining = 10;
      Values values = index ? valuesForIndex(*index, launch.block, launch.grid) : Values();
      for (const auto &[sums, loop] : shared) {
        hoist(kernel, sums, loop);
        const Expr counter = Expr::leaf(Op::Counter, Type::I64, loop);
        values.emplace_back(counter, counter * size + rank);
        kernel.work.push_back(
            {.context = std::ranges::find(kernel.loops, loop, &Loop::id)->point.context,
             .others = kCombining});
      }
      Substitution substitution(values);
      forEachExpr(kernel, [&](Expr &value) { substitution.apply(value); });
      for (Access &access : kernel.accesses())
        if (llvm::is_contained(guarded, access.location))
          access.context.condition =
              binary(Op::And, access.context.condition, binary(Op::Eq, rank, Expr::constant(0)));
    });
  }

  const Source &source_;
  const Team &team_;
  llvm::ArrayRef<int> loops_;
  Rewrite &rewrite_;
  Editor &editor_;
  std::map<int, std::vector<Accumulator>> sums_;
  std::vector<Use> uses_;
  std::set<int> barriers_;
};

} // namespace

Team blockTeam(int64_t threads, std::optional<Expr> index, Editor &editor) {
  const std::string barrier = "__syncthreads();", warp = editor.freshName({"warp", "part"}),
                    offset = editor.freshName({"offset", "distance"});
  const auto combine = [=, &editor](const Partial &partial, bool isInLoop) {
    const std::string array = editor.freshName({partial.name + "Parts"});
    const int64_t warps = threads / kWarpSize;
    Editor::Lines lines = partial.shuffled("0xffffffff", kWarpSize, offset);
    llvm::append_values(
        lines, llvm::formatv("__shared__ {0} {1}[{2}];", partial.typeText, array, warps).str(),
        "if (threadIdx.x % 32 == 0)",
        llvm::formatv("\t{0}[threadIdx.x / 32] = {1};", array, partial.name).str(), barrier,
        llvm::formatv("{0} = {1}[0];", partial.name, array).str(),
        llvm::formatv("for (int {0} = 1; {0} < {1}; ++{0})", warp, warps).str(),
        "\t" + partial.fold(llvm::formatv("{0}[{1}]", array, warp)));
    // The next iteration stores to the array again.
    if (isInLoop)
      lines.push_back(barrier);
    return lines;
  };
  return {"threadIdx.x",
          std::to_string(threads),
          builtInX(Op::ThreadIdx),
          Expr::constant(threads),
          std::move(index),
          barrier,
          combine};
}

bool walksAlongRow(const Source &source, int loop) {
  const Loop *facts = source.loopAt(loop);
  return facts && llvm::any_of(source.accessesWithin(loop), [&](const Access *access) {
           const auto line = Polynomial::of(offsetOf(access->address))
                                 .linearIn(Expr::leaf(Op::Counter, Type::I64, facts->id));
           const int64_t step = line ? std::abs(line->first.known().value_or(0)) : 0;
           return step > 0 && step <= kRecordBytes &&
                  access->context.loops.size() >= facts->point.context.loops.size() + 1;
         });
}

std::vector<int> loopsToShare(const Source &source, bool alongRows, int within) {
  std::optional<Refusal> first;
  const auto isShareable = [&](int node) {
    const Loop *loop = source.loopAt(node);
    if (!loop || isShort(*loop) || loop->continues.uses(kUsesGridDim))
      return false;
    try {
      shareable(source, node);
      return true;
    } catch (const Refusal &refusal) {
      first = first.value_or(refusal);
      return false;
    }
  };
  std::vector<int> loops;
  for (int node = within; node < source[within].end; ++node)
    if (isShareable(node) &&
        !(alongRows && llvm::any_of(llvm::drop_begin(source.within(node)), [&](int inner) {
            return walksAlongRow(source, inner) && isShareable(inner);
          })))
      node = source[loops.emplace_back(node)].end - 1;
  if (loops.empty())
    throw first.value_or(
        Refusal("it has no long loop of its own, or in a helper that is called once"));
  return loops;
}

std::vector<Location> placesInLoops(const Source &source) {
  std::vector<Location> places;
  for (const Loop &loop : source.kernel.loops)
    if (!isShort(loop) && !loop.continues.uses(kUsesGridDim)) {
      places.push_back(loop.point.location);
      for (const Access &access : source.kernel.accesses())
        if (llvm::is_contained(access.context.loops, loop.id))
          places.push_back(access.location);
    }
  return places;
}

void shareLoops(const Source &source, const Team &team, llvm::ArrayRef<int> loops, Rewrite &rewrite,
                Editor &editor) {
  Sharing(source, team, loops, rewrite, editor).run();
}

void allowBlock(const Source &source, const Shape &block, Editor &editor) {
  constexpr int64_t kAlwaysFits = 256;
  const int64_t most = source.kernel.maxThreads;
  if (block.threads() > (most > 0 ? most : kMaxBlockThreads))
    editor.giveUp(llvm::formatv("the kernel may not have {0} threads a block", block.threads()));
  else if (most == 0 && block.threads() > kAlwaysFits)
    editor.insert(source.outline.name, llvm::formatv("__launch_bounds__({0}) ", block.threads()));
}

} // namespace cudalaunch
