#include "cuda/plane_plan.hpp"

#include "cuda/map_tiles.hpp"
#include "cuda/runtime.hpp"
#include "helpers/dispatch.hpp"

namespace tadpole::cuda {
namespace {

using loops::Axes;
using loops::ReducePlan;
using enum ReducePlan::Role;

/// Rows must be transposed on their way into planes, so longer ones are better off with a thread each.
constexpr std::int64_t kLongestRow = 8;
constexpr std::int64_t kLongestColumn = 32;
/// A plane has room for a pack for each thread, or if need be for every other.
constexpr std::int64_t kPlaneBytes = std::int64_t{kThreads} * kVectorBytes;

bool isInMemory(const ReducePlan& plan, int role) { return plan.operands[role].source == loops::Source::Memory; }

/// Whether the kernel reads an input as it was loaded.
bool isReady(const ReducePlan& plan, int role) {
  return isInMemory(plan, role) && kernelTypeOf(plan.operands[role].type) == plan.step.type;
}

bool hasPlanes(const ReducePlan& plan, int role) {
  return role == kX || (role == kY ? isInMemory(plan, kY) && plan.tad.footprint(kY) > 1 : plan.epilogue.has_value());
}

bool writesInPlace(const ReducePlan& plan) {
  return plan.epilogue && plan.operands[kZ].size() == plan.operands[kX].size();
}

std::int64_t sharedBytesPerTad(const ReducePlan& plan) {
  std::int64_t bytes = 0;
  for (const int role : {kX, kY, kZ}) {
    const loops::Operand& operand = plan.operands[role];
    int size = isInMemory(plan, role) && !(role == kZ && writesInPlace(plan)) ? operand.size() : 0;
    const bool isCooked = role != kZ && !isReady(plan, role) && (isInMemory(plan, role) || plan.pivot);
    if (isCooked) size += sizeOf(plan.step.type);
    bytes += size * (hasPlanes(plan, role) ? plan.tad.length() : 1);
  }
  return bytes;
}

/// The kept axes, as a map would have them.
loops::IndexSpace keptSpace(const ReducePlan& plan) {
  loops::IndexSpace space;
  space.inputs = kZ;
  space.outputs = 1;
  std::copy_n(plan.operands, ReducePlan::kOperands, space.operands);
  space.axes = plan.kept;
  sortAxes(space.axes, [](const loops::Axis& axis) { return std::abs(axis.strides[kZ]); });
  return space;
}

/// Whole vectors of any type, and not all in the same banks.
int planePitch(int tads) { return roundUp(tads, kVectorBytes) | kVectorBytes; }

}  // namespace

bool tryPlanes(const ReducePlan& plan, Queue queue) {
  const std::int64_t length = plan.tad.length();
  const bool scatters = fastestAxis(plan.kept, kZ) != plan.kept.rank() - 1;
  if (length > (isColumnwise(plan) || scatters ? kLongestColumn : kLongestRow) || plan.kept.length() == 1 ||
      plan.kept.rank() + plan.tad.rank() > kMaxTileRank || !plan.hasEvenPositions() ||
      (plan.pivot && plan.step.op.family != ops::Family::Softmax))
    return false;
  const std::int64_t bytesPerTad = sharedBytesPerTad(plan);
  std::int64_t fewest = kPlaneBytes / sizeOf(plan.step.type);
  if (fewest * bytesPerTad > kMostTileBytes - kPlaneBytes) fewest /= 2;
  if (fewest * bytesPerTad > kMostTileBytes - kPlaneBytes) return false;

  const loops::IndexSpace space = keptSpace(plan);
  const std::int64_t elements =
      tileElements(plan.kept.length() * length, kTileBytes / bytesPerTad * length, describeGpu(queue.ordinal));
  const std::int64_t tads = std::max(elements / length / fewest * fewest, fewest);
  const MapTiles tiles(space, tads, tads);
  Axes axes = space.axes;
  for (const loops::Axis& axis : plan.tad) axes.push(axis);
  loops::Boxes boxes(axes);
  for (int axis = 0; axis < axes.rank(); ++axis)
    boxes.setExtent(axis, axis < space.axes.rank() ? tiles.boxes.extent(axis) : axes[axis].extent);
  const Tiling tiling(axes, boxes, Tiling::Order::Neighbourly);

  PlaneArguments arguments;
  arguments.op = plan.step.op;
  arguments.inputs = isInMemory(plan, kY) ? 2 : 1;
  arguments.length = static_cast<int>(length);
  arguments.tads = tiles.size;
  arguments.mapsTads = plan.epilogue.has_value();
  arguments.constants = plan.step.constants;
  arguments.grid = tiling.grid();
  SharedMemory shared;
  for (const int role : {kX, kY, kZ}) {
    const int pitch = hasPlanes(plan, role) ? planePitch(tiles.size) : 0;
    TileStrides strides = tiles.strides;
    for (int axis = axes.rank() - 1, step = pitch; axis >= space.axes.rank(); --axis) {
      strides[axis] = step;
      step *= static_cast<int>(axes[axis].extent);
    }
    const int size = (pitch * (arguments.length - 1)) + tiles.size;
    TileOperand& operand = arguments.operands[role];
    if (isInMemory(plan, role)) {
      tiling.describe(plan.operands[role], role, strides, role == kZ ? Tiling::Use::Store : Tiling::Use::Load, operand);
      operand.direct &= tiles.size == tiles.boxes.size();
      operand.tile = role == kZ && writesInPlace(plan) ? arguments.operands[kX].tile : shared.take(size, operand.size);
    }
    if (role == kZ || (!isInMemory(plan, role) && !plan.pivot)) continue;
    const bool ready = isReady(plan, role);
    arguments.tileTypes[role] = ready ? plan.operands[role].type : plan.step.type;
    arguments.cooked[role] = {ready ? operand.tile : shared.take(size, sizeOf(plan.step.type)), size, 0, pitch, 0};
  }
  if (shared.used() > kMostTileBytes) return false;
  const Launch launch{checkedCount(boxes.count()), shared.used(), queue};
  BUILD_SINGLE_SELECTOR(plan.step.type, T, TADPOLE_REAL_TYPES TADPOLE_WIDE_INTEGER_TYPES,
                        launchPlanes<T>(arguments, launch));
  return true;
}

}  // namespace tadpole::cuda
