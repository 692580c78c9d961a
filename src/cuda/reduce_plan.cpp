// Chooses the tiles of a reduction, and how many threads share each TAD.
#include <bit>

#include "cuda/plane_plan.hpp"
#include "cuda/runtime.hpp"
#include "cuda/tad_tiles.hpp"
#include "helpers/dispatch.hpp"
#include "loops/passes.hpp"

namespace tadpole::cuda {
namespace {

using loops::Axes;
using loops::ReducePlan;
using enum ReducePlan::Role;

constexpr int kSectorBytes = 32;

class ReduceTiles : public TadTiles {
 public:
  ReduceTiles(const ReducePlan& plan, Gpu gpu) : plan_(&plan) {
    orderAxes(plan);
    const std::int64_t length = plan.tad.length();
    const bool pairs = inputs() == 2 && !moves(kX, kInner) && !moves(kY, kOuter) && moves(kY, kInner);
    int bytesPerElement = bytesOf(kX) + (plan.epilogue && !writesInPlace() ? plan.operands[kZ].size() : 0);
    // A y that is one TAD, or one value per TAD, is small unless the tile holds few TADs, or short ones.
    const bool smallY =
        (!moves(kY, kAlong) && length >= 8) || (sharesY(kTileBytes / bytesPerElement) && length <= 1024);
    if (inputs() == 2 && !smallY) bytesPerElement += bytesOf(kY);
    const std::int64_t budget = std::min(kTileBytes / bytesPerElement, 16 << 10);
    std::int64_t columns = std::min(lengthOf(kInner), pairs ? kWarp : kColumnBytes / plan.operands[kX].size());
    // A small call takes longer to launch a second kernel than to read narrow columns, or to leave most of the GPU
    // idle.
    const bool isSmall = axes().length() <= budget * gpu.multiprocessors;
    const std::int64_t narrowest = std::min<std::int64_t>(columns, kSectorBytes / plan.operands[kX].size());
    if (isSmall && !pairs && length * narrowest <= budget)
      columns = std::min<std::int64_t>(columns, std::bit_floor<std::uint64_t>(budget / length));

    std::int64_t elements = tileElements(axes().length(), budget, gpu);
    // One pass over memory is worth a larger tile.
    const std::int64_t room = hasPasses(plan) ? kMostTileBytes / bytesPerElement : budget;
    if (length * columns <= room)
      elements = std::max(elements, length * columns);
    else if (isSmall && length * columns <= kFewParts * budget)
      elements = budget;
    const int alongAxes = plan.hasEvenPositions() ? 4 : 1;
    if (!pairs) {
      stretchAll(elements, columns, alongAxes);
      return;
    }
    const std::int64_t inner = stretch(kInner, length * columns <= elements ? elements / length : kWarp / 2, 2);
    const std::int64_t along = stretch(kAlong, elements / inner, alongAxes);
    stretch(kOuter, std::min(elements / along, along == length ? (32 << 10) / inner : kThreads / inner), 2);
  }

  /// Whether a tile would write less than half a sector of z at a time, where z lies otherwise than x.
  [[nodiscard]] bool scattersZ() const {
    const int axis = fastestAxis(axes(), kZ);
    return axis >= 0 && !boxes().spans(axis) && boxes().extent(axis) * plan_->operands[kZ].size() < kSectorBytes / 2;
  }

  Launch describe(ReduceArguments& arguments, Queue queue) const;

 private:
  /// The outer axes are the kept ones that are slower than the TAD's.
  void orderAxes(const ReducePlan& plan) {
    const bool singles = plan.tad.length() == 1;
    Axes kept;
    int outer = 0;
    for (const loops::Axis& axis : plan.kept) {
      if (axis.extent == 1) continue;
      const bool onlyY = &axis == &plan.kept.back() && axis.strides[kX] == 0 && plan.kept.rank() > 1 &&
                         plan.operands[kY].source == loops::Source::Memory;
      kept.push(axis);
      if (!singles && !onlyY && inputStride(axis) >= inputStride(plan.tad.back())) outer = kept.rank();
    }
    const std::span<const loops::Axis> tad(plan.tad);
    setAxes({kept.begin(), kept.begin() + outer}, singles && kept.rank() > 0 ? tad.first(0) : tad,
            {kept.begin() + outer, kept.end()});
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

  /// Whether all TADs of any tile of up to `elements` have the same y.
  [[nodiscard]] bool sharesY(std::int64_t elements) const {
    if (moves(kY, kInner)) return false;
    std::int64_t sharing = lengthOf(kAlong) * lengthOf(kInner);
    const AxisList outer = axesOf(kOuter);
    const auto first =
        std::find_if(outer.rbegin(), outer.rend(), [](const loops::Axis& axis) { return axis.strides[kY] != 0; });
    for (auto axis = outer.rbegin(); axis != first; ++axis) sharing *= axis->extent;
    return first == outer.rend() || sharing >= elements;
  }

  const ReducePlan* plan_;
};

Launch ReduceTiles::describe(ReduceArguments& arguments, Queue queue) const {
  const ReducePlan& plan = *plan_;
  const Tiling tiling(axes(), boxes());
  arguments.op = plan.step.op;
  arguments.inputs = inputs();
  arguments.tileType = tileType();
  TadTiles::describe(tiling, arguments);
  arguments.positionStep = plan.tad.back().strides[kY];
  arguments.constants = plan.step.constants;

  SharedMemory shared;
  TileStrides tileStrides;
  for (const int role : {kX, kY}) {
    const bool full = role == kX && plan.epilogue;
    CookedTile& cooked = arguments.cooked[role];
    cooked = layTile({full || movesInTile(role, kOuter), full || moves(role, kAlong), full || moves(role, kInner)},
                     tileStrides);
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
  const int states = statesExchanged(arguments);
  arguments.exchange = hasPasses(plan) ? shared.take(states, kMostTadMapStateBytes) : 0;
  return {checkedCount(boxes().count() / arguments.parts), std::max(shared.used(), states * kMostStateBytes), queue};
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
  if (!tiles.holdsWholeTads() || (plan.epilogue && tiles.scattersZ())) return false;
  ReduceArguments arguments;
  const Launch launch = tiles.describe(arguments, queue);
  BUILD_SINGLE_SELECTOR(plan.step.type, T, TADPOLE_REAL_TYPES TADPOLE_WIDE_INTEGER_TYPES,
                        launchTadMap<T>(arguments, launch));
  return true;
}

}  // namespace

void run(const ReducePlan& plan, Queue queue) {
  const DeviceScope scope(queue.ordinal);
  if (tryPlanes(plan, queue)) return;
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
