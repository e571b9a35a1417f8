// A flat index that is split into coordinates is split anew, so that the coordinate which is
// contiguous in memory changes fastest.
#include "lint/facts/Substitution.h"
#include "lint/model/bounds/Dependence.h"
#include "lint/model/launch/Guards.h"
#include "lint/rewrite/Iterations.h"
#include "lint/rewrite/ThreadIndex.h"

#include <llvm/Support/FormatVariadic.h>

namespace cudalaunch {
namespace {

using Kind = SourceNode::Kind;

/// `flat / divisor % extent`. The slowest coordinate may have no extent.
struct Coordinate {
  Polynomial divisor = Polynomial(1);
  std::optional<Polynomial> extent = {};

  bool operator==(const Coordinate &) const = default;
};

std::optional<Coordinate> coordinateOf(const Expr &written, const Polynomial &flat) {
  const Expr value = withoutCasts(written);
  const Polynomial whole = Polynomial::of(value);
  if (whole == flat)
    return Coordinate();
  if (!value.uses(usesThread(0)) ||
      !llvm::is_contained({Op::Div, Op::Rem, Op::Shr, Op::And, Op::Sub}, value.op()))
    return std::nullopt;
  std::optional<Coordinate> inner = coordinateOf(value[0], flat);
  if (!inner || value.operands().size() != 2)
    return std::nullopt;
  Polynomial by = Polynomial::of(value[1]);
  if (value.op() == Op::Shr && by.known() > 0 && by.known() < 31)
    by = Polynomial(int64_t{1} << by.constantTerm());
  else if (value.op() == Op::And && by.known() &&
           std::has_single_bit<uint64_t>(by.constantTerm() + 1))
    by = by + Polynomial(1);
  else if (const Expr taken = withoutCasts(value[1]);
           value.op() == Op::Sub && taken.op() == Op::Mul) {
    // `i - i / n * n` is `i % n`.
    const std::optional<Coordinate> outer = [&] {
      std::optional<Coordinate> found;
      forEachNode(taken, usesThread(0), [&](const Expr &part) {
        if (const auto one = part.op() == Op::Div ? coordinateOf(part, flat) : std::nullopt;
            one && dividedBy(one->divisor, inner->divisor) &&
            Polynomial::of(part) * dividedBy(one->divisor, inner->divisor).value_or(by) == by)
          found = one;
      });
      return found;
    }();
    return outer ? std::optional(
                       Coordinate{inner->divisor, dividedBy(outer->divisor, inner->divisor)})
                 : std::nullopt;
  } else if (value.op() != Op::Div && value.op() != Op::Rem)
    return std::nullopt;
  const std::optional<Polynomial> rest =
      inner->extent ? dividedBy(*inner->extent, by) : std::nullopt;
  if (by.toExpr().uses(kUsesThread | kUsesBlock | kUsesCounter | kUsesData) ||
      (inner->extent && !rest))
    return std::nullopt;
  return value.op() == Op::Div || value.op() == Op::Shr ? Coordinate{inner->divisor * by, rest}
                                                        : Coordinate{inner->divisor, by};
}

Expr placeholder(size_t index) {
  return Expr::leaf(Op::Data, Type::I64, static_cast<int64_t>(index) + 1);
}

class Reordering {
public:
  /// The variable is the flat index where `definition` sets it.
  Reordering(const Source &source, int definition, const Expr &flat)
      : source_(source), definition_(definition), variable_(source[definition].subject),
        flat_(Polynomial::of(flat)) {}

  /// Whether the lanes move along a coordinate other than the contiguous one.
  bool applies() {
    findCoordinates();
    if (coordinates_.size() < 2)
      return false;
    Substitution named(values_);
    std::vector<int> votes(coordinates_.size());
    for (const Access *access : source_.accessesWithin(0)) {
      const Polynomial offset = Polynomial::of(named(offsetOf(access->address)));
      for (const auto [index, count] : llvm::enumerate(votes))
        if (const auto line = offset.linearIn(placeholder(index));
            line && line->first.known() && std::abs(line->first.constantTerm()) == access->bytes) {
          count += access->address.uses(kUsesCounter) ? 2 : 1;
          if (index != 0)
            places.push_back(access->location);
        }
    }
    fastest_ = std::ranges::max_element(votes) - votes.begin();
    return fastest_ != 0;
  }

  void plan(Rewrite &rewrite, Editor &editor) {
    checkUses();
    completeSlowest();
    checkLaunch(rewrite);
    std::vector<size_t> order(coordinates_.size());
    std::iota(order.begin(), order.end(), 0);
    std::rotate(order.begin(), order.begin() + static_cast<std::ptrdiff_t>(fastest_),
                order.begin() + static_cast<std::ptrdiff_t>(fastest_) + 1);
    edit(order, editor);
    setModel(order, rewrite);
  }

  std::vector<Location> places;

private:
  /// The finest coordinates that the code takes, fastest first.
  void findCoordinates() {
    std::vector<Coordinate> all;
    for (const auto &[range, value] : source_.outline.values)
      if (const std::optional<Coordinate> one = coordinateOf(value, flat_);
          one && *one != Coordinate())
        all.push_back(*one);
    for (Polynomial divisor(1); coordinates_.size() < all.size();) {
      const Coordinate *next = nullptr;
      for (const Coordinate &one : all)
        if (one.divisor == divisor &&
            (!next || !next->extent || (one.extent && dividedBy(*next->extent, *one.extent))))
          next = &one;
      if (!next)
        break;
      coordinates_.push_back(*next);
      if (!next->extent)
        break;
      divisor = divisor * *next->extent;
    }
    for (const auto &[range, value] : source_.outline.values)
      if (const auto found = llvm::find(coordinates_, coordinateOf(value, flat_));
          found != coordinates_.end()) {
        values_.emplace_back(withoutCasts(value), placeholder(found - coordinates_.begin()));
        ranges_.emplace_back(range, found - coordinates_.begin());
      }
  }

  /// Only a test against the number of elements may see the flat index itself.
  void checkUses() {
    Substitution named(values_);
    const Expr slowest = placeholder(coordinates_.size() - 1);
    const auto takesTotal = [&](const Expr &term) {
      const std::optional<Polynomial> difference = differenceOf(term);
      if (!difference)
        return false;
      const Polynomial total = flat_ - *difference;
      if (total.toExpr().uses(kUsesThread | kUsesBlock | kUsesCounter | kUsesData))
        return false;
      if (!llvm::is_contained(totals_, total))
        totals_.push_back(total);
      return true;
    };
    const auto seesIndex = [&](const Expr &value) {
      return value.uses(usesThread(0) | usesBlock(0)) &&
             !llvm::all_of(conjunctsOf(value), [&](const Expr &term) {
               return !term.uses(usesThread(0) | usesBlock(0)) || takesTotal(term) ||
                      takesTotal(negation(term));
             });
    };
    for (const Access &access : source_.kernel.accesses())
      for (const Expr &term : conjunctsOf(named(access.context.condition)))
        if (const std::optional<Polynomial> difference = differenceOf(term);
            difference && !takesTotal(term))
          if (const Polynomial limit = Polynomial::of(slowest) - *difference;
              !limit.toExpr().uses(kUsesData | kUsesGeometry | kUsesCounter) && !slowestLimit_)
            slowestLimit_ = limit;
    const std::vector<Polynomial> guarded = totals_;
    for (const Expr &value : valuesSeenBy(source_.kernel))
      if (seesIndex(named(value)) && Polynomial::of(value) != flat_)
        throw Refusal("the kernel uses the flat index itself too");
    for (const Access &access : source_.kernel.accesses())
      if (named(access.address).uses(usesThread(0)) || named(access.value).uses(usesThread(0)))
        throw Refusal("the kernel uses the flat index itself too");
    totals_ = guarded;
    if (totals_.size() > 1)
      throw Refusal("the kernel tests its index against several bounds");
  }

  bool holdsInLaunch(const Polynomial &a, const Polynomial &b) const {
    return Polynomial::of(source_.bound(a.toExpr())) == Polynomial::of(source_.bound(b.toExpr()));
  }

  /// The coordinates must span just the elements that the threads take.
  void completeSlowest() {
    Coordinate &slowest = coordinates_.back();
    if (totals_.empty() && !slowest.extent && slowestLimit_) {
      slowest.extent = slowestLimit_;
      needsGuard_ = true;
      total_ = slowest.divisor * *slowestLimit_;
      return;
    }
    total_ = totals_.empty() ? Polynomial::of(source_.bound(threadCount())) : totals_.front();
    if (!slowest.extent)
      slowest.extent = dividedBy(total_, slowest.divisor);
    for (int64_t index = 0; !slowest.extent && index < std::ssize(source_.kernel.parameters);
         ++index)
      if (const Parameter &parameter = source_.kernel.parameters[index];
          parameter.value.kind == Parameter::Kind::Integer)
        if (const Polynomial size = Polynomial::of(Expr::leaf(
                Op::Param, source_.variable(static_cast<int>(index)).type.value_or(Type::I32),
                slot(index, 0), parameter.name));
            holdsInLaunch(slowest.divisor * size, total_))
          slowest.extent = size;
    if (!slowest.extent || !holdsInLaunch(slowest.divisor * *slowest.extent, total_))
      throw Refusal("nothing shows that the coordinates span just the elements of the launch");
  }

  void checkLaunch(Rewrite &rewrite) const {
    if (!flat_.toExpr().uses(kUsesCounter)) {
      if (!isSameUnderBlock(source_, flat_.toExpr(), globalIndex()) ||
          !covers(source_.launch.grid[0], Polynomial(source_.block.x),
                  Polynomial::of(source_.bound(total_.toExpr()))))
        throw Refusal("nothing shows that the grid has a thread for each element");
      return;
    }
    const Instance launch{source_.launch, bindArguments(source_.kernel, source_.launch.arguments)};
    const BlockIndependence free = independenceOf(launch.kernel, launch.launch.grid, source_.block);
    if (free.axes[0].kind != AxisIndependence::Kind::Strided || needsGuard_)
      throw Refusal("the iterations of the stride loop are not independent");
    if (std::string condition = conditionForRestriding(launch, free); !condition.empty())
      rewrite.conditions.push_back(std::move(condition));
  }

  int nodeAt(TextRange range) const {
    int found = 0;
    for (const int node : source_.within(0))
      found = source_[node].range.holds(range) ? node : found;
    return found;
  }

  /// A variable that only ever holds one coordinate follows its definition.
  bool followsDefinition(TextRange range) const {
    return llvm::any_of(source_[nodeAt(range)].reads, [&](int variable) {
      std::vector<int> writers = source_.writersOf(variable);
      std::erase_if(writers, [&](int node) {
        return source_[node].kind == Kind::Declarator && source_[node].value.isEmpty();
      });
      return source_.textOf(range) == source_.variable(variable).name && writers.size() == 1 &&
             source_[writers.front()].op == "=";
    });
  }

  void edit(const std::vector<size_t> &order, Editor &editor) const {
    const std::string &name = source_.variable(variable_).name;
    const auto spelled = [&](const Polynomial &value, int node) {
      const std::optional<std::string> text = source_.spell(value, node);
      if (!text)
        editor.giveUp("the code has no name for the extent of a coordinate");
      return asOperand(text.value_or("1"));
    };
    // `i /= n` no longer has a use.
    std::set<int> divided;
    for (const int node : source_.within(0))
      if (const SourceNode &statement = source_[node];
          node != definition_ && statement.subject != kAbsent && !statement.writes.empty() &&
          statement.kind == Kind::Expression && statement.role == SourceNode::Role::Plain &&
          statement.reads.contains(statement.subject) &&
          llvm::any_of(source_.writersOf(statement.subject), [&](int writer) {
            const std::optional<Expr> value = source_.valueOf(source_[writer].value);
            return writer == definition_ ||
                   (source_[writer].op == "=" && value && coordinateOf(*value, flat_));
          })) {
        editor.remove(node);
        divided.insert(statement.subject);
      }
    std::vector<TextRange> edited;
    for (const auto &[range, index] : ranges_) {
      const int node = nodeAt(range);
      if (followsDefinition(range) || editor.isRemoved(node))
        continue;
      if (&source_.functionAt(range.begin) != &source_.functionAt(source_[definition_].range.begin))
        editor.giveUp("a helper splits the index");
      Polynomial divisor(1);
      for (const size_t faster : llvm::make_range(order.begin(), llvm::find(order, index)))
        divisor = divisor * coordinates_[faster].extent.value_or(Polynomial(1));
      std::string text = name;
      if (index != order.front())
        text += " / " + spelled(divisor, node);
      if (index != order.back())
        text += " % " + spelled(coordinates_[index].extent.value_or(Polynomial(1)), node);
      editor.replace(range, source_[node].value == range ? text : "(" + text + ")");
      edited.push_back(range);
    }
    for (const auto &[range, value] : source_.outline.values)
      if (llvm::any_of(
              divided,
              [&](int one) { return source_.textOf(range) == source_.variable(one).name; }) &&
          Polynomial::of(value) != flat_ && !editor.isRemoved(nodeAt(range)) &&
          llvm::none_of(edited, [&](const TextRange &one) { return one.holds(range); }))
        editor.giveUp("the index is divided step by step, and used in between");
    if (needsGuard_) {
      const int statement =
          source_[definition_].kind == Kind::Declarator ? source_[definition_].parent : definition_;
      if (source_[statement].parent != 0 || source_[definition_].end != source_[statement].end)
        editor.giveUp("there is no place for a test of the index");
      editor.addAfter(statement, {llvm::formatv("if ({0} >= {1})", name,
                                                spelled(total_, source_[statement].end)),
                                  "\treturn;"});
    }
  }

  void setModel(const std::vector<size_t> &order, Rewrite &rewrite) const {
    std::vector<std::pair<Expr, Expr>> sizes;
    sizes.reserve(order.size());
    for (const size_t index : order)
      sizes.emplace_back(
          source_.bound(coordinates_[index].divisor.toExpr()),
          source_.bound(coordinates_[index].extent.value_or(Polynomial(1)).toExpr()));
    rewrite.model = [sizes](const ConcreteLaunch &launch) {
      Substitution assumed(launch.assumed);
      Expr rest = cast(globalIndex(), Type::I64), old = Expr::constant(0);
      for (const auto &[divisor, extent] : sizes) {
        old = old + binary(Op::Rem, rest, assumed(extent)) * assumed(divisor);
        rest = binary(Op::Div, rest, assumed(extent));
      }
      Kernel kernel = launch.kernel;
      Substitution substitution(valuesForIndex(old, launch.block, launch.grid));
      for (Access &access : kernel.accesses())
        substitution.apply(access.address);
      return kernel;
    };
  }

  const Source &source_;
  const int definition_, variable_;
  const Polynomial flat_;
  std::vector<Coordinate> coordinates_;
  /// Each expression that is a coordinate: its placeholder, and where it stands.
  Values values_;
  std::vector<std::pair<TextRange, size_t>> ranges_;
  size_t fastest_ = 0;
  std::vector<Polynomial> totals_;
  std::optional<Polynomial> slowestLimit_;
  Polynomial total_;
  bool needsGuard_ = false;
};

} // namespace

void proposeIndexOrder(const Source &source, std::vector<Rewrite> &rewrites) {
  for (const int node : source.within(0)) {
    std::optional<Expr> flat = source.valueOf(source[node].value);
    if (source[node].subject == kAbsent || source[node].op != "=" || !flat ||
        !isSameUnderBlock(source, *flat, globalIndex()))
      continue;
    // The variable of a stride loop moves on with the counter.
    const int outer = source[node].kind == Kind::Declarator ? source[node].parent : node;
    if (const Loop *loop = source[outer].role == SourceNode::Role::Init
                               ? source.loopAt(source[outer].parent)
                               : nullptr)
      flat = cast(*flat, Type::I64) + Expr::leaf(Op::Counter, Type::I64, loop->id) * threadCount();
    if (Reordering reordering(source, node, *flat); reordering.applies())
      return attempt(source,
                     {"reorder-index", Rewrite::Remedy::Coalescing,
                      "an index that moves along the rows first", reordering.places},
                     rewrites,
                     [&](Rewrite &rewrite, Editor &editor) { reordering.plan(rewrite, editor); });
  }
}

} // namespace cudalaunch
