// Chooses the tiles of a reduction, and how many threads share each TAD.
#include <array>
#include <bit>

#include "cuda/runtime.hpp"
#include "helpers/dispatch.hpp"
#include "loops/passes.hpp"

namespace tadpole::cuda {
namespace {

using loops::Axes;
using loops::ReducePlan;
using enum ReducePlan::Role;

/// Columns come in pieces of at least this many bytes where there are as many, and of up to twice that.
constexpr std::int64_t kColumnBytes = 256;

constexpr std::int64_t kMostOnePassBytes = 56 << 10;

/// A plan's axes in the order of a tile: the kept ones that are slower than the TAD's, the TAD's, the other kept ones.
class ReduceTiles {
 public:
  ReduceTiles(const ReducePlan& plan, Gpu gpu) : plan_(&plan), axes_(orderAxes(plan)), boxes_(axes_) {
    const std::int64_t length = plan.tad.length();
    const bool pairs = inputs() == 2 && !moves(kX, kInner) && !moves(kY, kOuter) && moves(kY, kInner);
    int bytesPerElement = bytesOf(kX) + (plan.epilogue && !writesInPlace() ? plan.operands[kZ].size() : 0);
    // A y that is one TAD, or one value per TAD, is small unless the tile holds few TADs, or short ones.
    const bool smallY =
        (!moves(kY, kAlong) && length >= 8) || (!moves(kY, kOuter) && !moves(kY, kInner) && length <= 1024);
    if (inputs() == 2 && !smallY) bytesPerElement += bytesOf(kY);
    const std::int64_t budget = std::min(kTileBytes / bytesPerElement, 16 << 10);
    const std::int64_t innerTads = lengthOf(kInner);
    const std::int64_t columns = std::min(innerTads, pairs ? kWarp : kColumnBytes / plan.operands[kX].size());

    std::int64_t elements = tileElements(axes_.length(), budget, gpu);
    // One pass over memory is worth a larger tile.
    const std::int64_t room = hasPasses(plan) ? kMostOnePassBytes / bytesPerElement : budget;
    if (length * columns <= room) elements = std::max(elements, length * columns);
    const bool whole = length * columns <= elements;
    const std::int64_t mostColumns = std::min<std::int64_t>(pairs ? kWarp / 2 : 2 * columns, kThreads);
    const std::int64_t inner = stretch(kInner, whole ? elements / length : mostColumns, 2);
    const std::int64_t along = stretch(kAlong, elements / inner, positionsAreEven() ? 4 : 1);
    if (pairs) {
      stretch(kOuter, std::min(elements / along, along == length ? (32 << 10) / inner : kThreads / inner), 2);
    } else if (along == length && inner == innerTads) {
      const std::int64_t outer = elements / (along * inner);
      stretch(kOuter, inner == 1 && outer > 4 ? wholePasses(outer, along) : outer, 2);
    }
  }

  [[nodiscard]] bool holdsWholeTads() const { return sizeOf(kAlong) == plan_->tad.length(); }

  Launch describe(ReduceArguments& arguments, Queue queue) const;

 private:
  enum Group : std::uint8_t { kOuter, kAlong, kInner };

  /// The grid lists its axes from the last, and the kernel wants the TAD's first: they are [outer, inner, TAD] here.
  Axes orderAxes(const ReducePlan& plan) {
    Axes axes;
    const bool singles = plan.tad.length() == 1;
    bounds_ = {};
    for (const loops::Axis& axis : plan.kept) {
      if (axis.extent == 1) continue;
      const bool onlyY = &axis == &plan.kept.back() && axis.strides[kX] == 0 && plan.kept.rank() > 1 &&
                         plan.operands[kY].source == loops::Source::Memory;
      if (!singles && !onlyY && inputStride(axis) >= inputStride(plan.tad.back())) bounds_[kOuter][1] = axes.rank() + 1;
      axes.push(axis);
    }
    bounds_[kInner] = {bounds_[kOuter][1], axes.rank()};
    bounds_[kAlong][0] = axes.rank();
    if (!singles || axes.rank() == 0) {
      for (const loops::Axis& axis : plan.tad) axes.push(axis);
    }
    bounds_[kAlong][1] = axes.rank();
    return axes;
  }

  [[nodiscard]] int inputs() const { return plan_->operands[kY].source == loops::Source::Memory ? 2 : 1; }
  [[nodiscard]] int computeSize() const { return tadpole::sizeOf(plan_->step.type); }
  [[nodiscard]] bool converts(int role) const { return storedType(role) != tileType(); }
  [[nodiscard]] DataType storedType(int role) const {
    const DataType type = plan_->operands[role].type;
    return type == DataType::BOOL ? DataType::UINT8 : type;
  }
  [[nodiscard]] DataType tileType() const {
    const DataType x = storedType(kX);
    const DataType type = plan_->step.type;
    const bool readable = (type == DataType::FLOAT32 && isHalf(x)) || (type == DataType::INT32 && x == DataType::UINT8);
    return readable && !hasPasses(*plan_) && (inputs() == 1 || storedType(kY) == x) ? x : type;
  }
  [[nodiscard]] int bytesOf(int role) const {
    return plan_->operands[role].size() + (converts(role) ? computeSize() : 0);
  }
  [[nodiscard]] bool writesInPlace() const { return plan_->operands[kZ].size() == plan_->operands[kX].size(); }

  [[nodiscard]] std::span<const loops::Axis> axesOf(Group group) const {
    return {axes_.begin() + bounds_[group][0], axes_.begin() + bounds_[group][1]};
  }
  [[nodiscard]] bool moves(int role, Group group) const {
    return std::ranges::any_of(axesOf(group), [role](const loops::Axis& axis) { return axis.strides[role] != 0; });
  }
  [[nodiscard]] std::int64_t lengthOf(Group group) const {
    std::int64_t product = 1;
    for (const loops::Axis& axis : axesOf(group)) product *= axis.extent;
    return product;
  }
  [[nodiscard]] int sizeOf(Group group) const {
    std::int64_t product = 1;
    for (int axis = bounds_[group][0]; axis < bounds_[group][1]; ++axis) product *= boxes_.extent(axis);
    return static_cast<int>(product);
  }
  std::int64_t stretch(Group group, std::int64_t most, int mostAxes) {
    return stretchGroup(boxes_, bounds_[group][0], bounds_[group][1], most, mostAxes);
  }

  /// Whether an index op's positions go by one step through the TAD's axes, as they must within a tile.
  [[nodiscard]] bool positionsAreEven() const {
    const auto breaks = [](const loops::Axis& outer, const loops::Axis& inner) { return !continues(outer, inner, kY); };
    return !plan_->selects() || std::ranges::adjacent_find(plan_->tad, breaks) == plan_->tad.end();
  }

  /// A thread for a short row, part of a warp for a longer one, and a warp for the rest: enough that the block is busy,
  /// and that rows whose length is a power of two do not all start in one bank of shared memory.
  static int lanesFor(std::int64_t rows, std::int64_t length) {
    const std::int64_t forBanks = std::min<std::int64_t>((length & -length) / 4, 8);
    const std::int64_t forWork = std::min(ceilDiv<std::int64_t>(kThreads, rows), length);
    return static_cast<int>(std::min<std::uint64_t>(std::bit_ceil<std::uint64_t>(std::max(forBanks, forWork)), kWarp));
  }

  /// Rounds a number of rows down to what the block's threads take in whole passes, unless that loses too many.
  static std::int64_t wholePasses(std::int64_t rows, std::int64_t length) {
    const std::int64_t rounded = rows / (kThreads / lanesFor(rows, length)) * (kThreads / lanesFor(rows, length));
    return 4 * rounded >= 3 * rows ? rounded : rows;
  }

  [[nodiscard]] Span spanOf(Group group, const Tiling& tiling) const {
    for (int axis = bounds_[group][0]; axis < bounds_[group][1]; ++axis) {
      if (tiling.cutOf(axis) != 0)
        return {sizeOf(group), sizeOf(group) / static_cast<int>(boxes_.extent(axis)), tiling.cutOf(axis)};
    }
    return {sizeOf(group), sizeOf(group), 0};
  }

  /// Lays a tile over the groups that `present` marks, and gives its elements and the stride of each group.
  [[nodiscard]] CookedTile layTile(std::array<bool, 3> present, std::array<int, kMaxRank>& tileStrides) const {
    std::array<int, 3> strides{};
    int size = 1;
    for (const Group group : {kInner, kAlong, kOuter}) {
      strides[group] = present[group] ? size : 0;
      for (int axis = bounds_[group][1] - 1; axis >= bounds_[group][0]; --axis) {
        tileStrides[axis] = present[group] ? size : 0;
        if (present[group]) size *= static_cast<int>(boxes_.extent(axis));
      }
    }
    return {0, size, strides[kOuter], strides[kAlong], strides[kInner]};
  }

  void assignThreads(ReduceArguments& arguments) const {
    const int tads = sizeOf(kOuter) * sizeOf(kInner);
    arguments.lanes = sizeOf(kInner) == 1 ? lanesFor(tads, sizeOf(kAlong)) : 1;
    const int perPass = std::min(tads, kThreads / arguments.lanes);
    arguments.tadsPerPass = Divisor::of(perPass);
    arguments.teams = std::clamp(sizeOf(kAlong) / (4 * arguments.lanes), 1, kThreads / arguments.lanes / perPass);
  }

  const ReducePlan* plan_;
  std::array<std::array<int, 2>, 3> bounds_;
  Axes axes_;
  loops::Boxes boxes_;
};

Launch ReduceTiles::describe(ReduceArguments& arguments, Queue queue) const {
  const ReducePlan& plan = *plan_;
  const Tiling tiling(axes_, boxes_);
  arguments.op = plan.step.op;
  arguments.inputs = inputs();
  arguments.tileType = tileType();
  arguments.outer = spanOf(kOuter, tiling);
  arguments.along = spanOf(kAlong, tiling);
  arguments.inner = spanOf(kInner, tiling);
  arguments.innerCount = Divisor::of(sizeOf(kInner));
  assignThreads(arguments);
  std::int64_t parts = 1;
  arguments.partRank = 0;
  for (int axis = bounds_[kAlong][0]; axis < bounds_[kAlong][1]; ++axis) {
    parts *= boxes_.countAlong(axis);
    arguments.partRank += boxes_.spans(axis) ? 0 : 1;
  }
  arguments.parts = checkedCount(parts);
  arguments.positionStep = plan.tad.back().strides[kY];
  arguments.length = static_cast<double>(plan.tad.length());
  arguments.constants = plan.step.constants;
  arguments.grid = tiling.grid();

  SharedMemory shared;
  std::array<int, kMaxRank> tileStrides;
  for (const int role : {kX, kY}) {
    const bool full = role == kX && plan.epilogue;
    CookedTile& cooked = arguments.cooked[role];
    cooked =
        layTile({full || moves(role, kOuter), full || moves(role, kAlong), full || moves(role, kInner)}, tileStrides);
    TileOperand& operand = arguments.operands[role];
    tiling.describe(plan.operands[role], role, tileStrides, Tiling::Use::Load, operand);
    if (role >= inputs()) continue;
    operand.tile = shared.take(cooked.elements, plan.operands[role].size());
    cooked.tile = converts(role) ? shared.take(cooked.elements, computeSize()) : operand.tile;
  }
  const int elements = layTile({true, plan.epilogue.has_value(), true}, tileStrides).elements;
  TileOperand& z = arguments.operands[kZ];
  tiling.describe(plan.operands[kZ], kZ, tileStrides, plan.epilogue ? Tiling::Use::Store : Tiling::Use::Index, z);
  if (plan.epilogue)
    z.tile = writesInPlace() ? arguments.operands[kX].tile : shared.take(elements, plan.operands[kZ].size());
  // With one pass of TADs, the teams of a plain reduction meet where its tiles were.
  const int states = arguments.teams > 1 ? arguments.teams * static_cast<int>(arguments.tadsPerPass.value) : 0;
  arguments.exchange = hasPasses(plan) ? shared.take(states, kMostTadMapStateBytes) : 0;
  return {checkedCount(boxes_.count() / parts), std::max(shared.used(), states * kMostStateBytes), queue};
}

void runPlain(const ReducePlan& plan, Queue queue) {
  ReduceArguments arguments;
  const Launch launch = ReduceTiles(plan, describeGpu(queue.ordinal)).describe(arguments, queue);
  BUILD_SINGLE_SELECTOR(plan.step.type, T, TADPOLE_REAL_TYPES TADPOLE_WIDE_INTEGER_TYPES,
                        launchReduction<T>(arguments, launch));
}

bool tryOnePass(const ReducePlan& plan, Queue queue) {
  if (!plan.selects() && plan.step.op.family != ops::Family::Softmax) return false;
  const ReduceTiles tiles(plan, describeGpu(queue.ordinal));
  if (!tiles.holdsWholeTads()) return false;
  ReduceArguments arguments;
  const Launch launch = tiles.describe(arguments, queue);
  BUILD_SINGLE_SELECTOR(plan.step.type, T, TADPOLE_REAL_TYPES TADPOLE_WIDE_INTEGER_TYPES,
                        launchTadMap<T>(arguments, launch));
  return true;
}

}  // namespace

void run(const ReducePlan& plan, Queue queue) {
  const DeviceScope scope(queue.ordinal);
  if (!hasPasses(plan)) return runPlain(plan, queue);
  if (tryOnePass(plan, queue)) return;
  const Scratch scratch(plan.kept.length() * loops::kPassBytesPerTad, queue);
  runInPasses(plan, scratch.data(), [queue]<class Pass>(const Pass& pass) {
    if constexpr (std::same_as<Pass, ReducePlan>) {
      runPlain(pass, queue);
    } else {
      run(pass, queue);
    }
  });
}

}  // namespace tadpole::cuda
