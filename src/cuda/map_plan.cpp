// Chooses the tiles of a map.
#include <array>
#include <bit>
#include <cmath>

#include "cuda/runtime.hpp"
#include "helpers/dispatch.hpp"

namespace tadpole::cuda {
namespace {

using loops::Axes;
using loops::Boxes;
using loops::MapPlan;

constexpr std::int64_t kLongRow = 256;
/// Two long sides are worth a larger tile than usual, and so are draws, which wait for no memory.
constexpr std::int64_t kSquareElements = 64 * 64;
constexpr std::int64_t kLargeTileBytes = 40 << 10;

bool isUniform(const MapPlan& plan, int k) { return k < plan.inputs && plan.axes.footprint(k) == 1; }

/// Whether an input is broadcast along one of the two fastest axes, and a kernel can read it from a Repeat: it moves
/// along one stretch of axes only.
bool repeats(const MapPlan& plan, int k, bool hasTransposedInput) {
  const loops::Operand& operand = plan.operands[k];
  if (k >= plan.inputs || plan.inputs > NarrowMap::kInputs || hasTransposedInput ||
      operand.source != loops::Source::Memory || operand.reading != ops::Reading::Value ||
      kernelTypeOf(operand.type) != plan.step.type || isUniform(plan, k)) {
    return false;
  }
  const auto moves = [k](const loops::Axis& axis) { return axis.strides[k] != 0; };
  const Axes& axes = plan.axes;
  const auto* stretchEnd = std::find_if_not(std::ranges::find_if(axes, moves), axes.end(), moves);
  // Long rows, and rows of whole vectors, are as quick to copy as any input.
  const bool copiesWell =
      moves(axes.back()) && (axes.back().extent > kLongRow || axes.back().extent * operand.size() % kVectorBytes == 0);
  return std::none_of(stretchEnd, axes.end(), moves) &&
         !std::all_of(axes.end() - std::min(axes.rank(), 2), axes.end(), moves) && !copiesWell;
}

/// Each output takes over the tile of an input of its size, if there is one: a thread writes only what it has read.
class TileOwners {
 public:
  TileOwners(const MapPlan& plan, bool hasTransposedInput) {
    std::array<bool, loops::kMaxOperands> taken{};
    for (int k = 0; k < plan.operandCount(); ++k) {
      owners_[k] = k;
      repeats_[k] = cuda::repeats(plan, k, hasTransposedInput);
      taken[k] = repeats_[k] || isUniform(plan, k);
      for (int input = 0; k >= plan.inputs && input < plan.inputs && owners_[k] == k; ++input) {
        if (taken[input] || plan.operands[input].size() != plan.operands[k].size()) continue;
        taken[input] = true;
        owners_[k] = input;
      }
      if (owners_[k] == k && !taken[k]) bytesPerElement_ += plan.operands[k].size();
    }
  }

  [[nodiscard]] int of(int k) const { return owners_[k]; }
  [[nodiscard]] bool repeats(int k) const { return repeats_[k]; }
  [[nodiscard]] int bytesPerElement() const { return bytesPerElement_; }

 private:
  std::array<int, loops::kMaxOperands> owners_{};
  std::array<bool, loops::kMaxOperands> repeats_{};
  int bytesPerElement_ = 0;
};

using TileStrides = std::array<int, kMaxRank>;

/// Lays out only the axes along which an input moves.
Repeat layCompactly(const Axes& axes, int input, const Boxes& boxes, TileStrides& strides) {
  int run = 1;
  int count = 1;
  for (int axis = axes.rank() - 1; axis >= 0; --axis) {
    const bool moves = axes[axis].strides[input] != 0;
    strides[axis] = moves ? count : 0;
    if (moves || count == 1) (moves ? count : run) *= static_cast<int>(boxes.extent(axis));
  }
  return {Divisor::of(run), Divisor::of(count)};
}

/// Makes the tile long along a transposed input's memory, and gives the rest to the output's.
void stretchBothWays(const Axes& axes, int input, std::int64_t elements, Boxes& boxes) {
  constexpr int kAxesEachWay = kMaxTileRank / 2;
  const auto side = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(std::sqrt(elements))));
  Axes rest = axes;
  for (int taken = 0; taken < kAxesEachWay && 2 * boxes.size() <= side; ++taken) {
    const int axis = fastestAxis(rest, input);
    if (axis < 0) break;
    boxes.stretch(axis, side / boxes.size(), kVectorBytes);
    rest[axis].strides[input] = 0;
    if (!boxes.spans(axis)) break;
  }
  for (int axis = axes.rank() - 1; axis >= std::max(0, axes.rank() - kAxesEachWay); --axis) {
    const std::int64_t most = elements / boxes.size() * boxes.extent(axis);
    if (most >= 2 * boxes.extent(axis)) boxes.stretch(axis, most, axis == axes.rank() - 1 ? kWarp : kMaxPack);
    if (!boxes.spans(axis)) break;
  }
}

template <class Arguments>
void planAndLaunch(const MapPlan& plan, Queue queue) {
  const Axes& axes = plan.axes;
  int transposed = 0;
  while (transposed < plan.inputs && !isTransposed(plan, transposed)) ++transposed;
  const TileOwners owners(plan, transposed < plan.inputs);
  // Whole passes of the block's threads, and at least half of one even if that takes more than the usual memory.
  const std::int64_t bytes = plan.step.op.family == ops::Family::Random ? kLargeTileBytes : kTileBytes;
  const std::int64_t budget =
      std::max(bytes / owners.bytesPerElement() / kPassElements * kPassElements, kPassElements / 2);
  const std::int64_t elements = tileElements(axes.length(), budget, describeGpu(queue.ordinal));

  Boxes boxes(axes);
  int paddedAxis = -1;
  if (transposed < plan.inputs) {
    stretchBothWays(axes, transposed,
                    std::max(elements, std::min(kSquareElements, kLargeTileBytes / owners.bytesPerElement())), boxes);
    paddedAxis = fastestAxis(axes, transposed);
  } else {
    stretchGroup(boxes, 0, axes.rank(), elements, kMaxTileRank);
  }

  TileStrides tileStrides;
  int size = 1;
  for (int axis = axes.rank() - 1; axis >= 0; --axis) {
    // Threads that walk down a transposed input would otherwise meet in one bank of shared memory.
    if (axis == paddedAxis && size % kWarp == 0)
      size += std::max(kVectorBytes / plan.operands[transposed].size(), kMaxPack);
    tileStrides[axis] = size;
    size *= static_cast<int>(boxes.extent(axis));
  }

  const Tiling tiling(axes, boxes);
  Arguments arguments;
  arguments.op = plan.step.op;
  arguments.inputs = plan.inputs;
  arguments.outputs = plan.outputs;
  arguments.elements = size;
  arguments.constants = plan.step.constants;
  arguments.generator = plan.generator;
  arguments.grid = tiling.grid();
  SharedMemory shared;
  for (int k = 0; k < plan.operandCount(); ++k) {
    TileOperand& operand = arguments.operands[k];
    const bool compact = owners.repeats(k) || isUniform(plan, k);
    TileStrides compactStrides;
    if (compact) operand.repeat = layCompactly(axes, k, boxes, compactStrides);
    tiling.describe(plan.operands[k], k, compact ? compactStrides : tileStrides,
                    k < plan.inputs ? Tiling::Use::Load : Tiling::Use::Store, operand);
    operand.repeats = owners.repeats(k);
    // Packs of padding would be written too.
    operand.direct &= size == boxes.size();
    operand.tile = owners.of(k) != k
                       ? arguments.operands[owners.of(k)].tile
                       : shared.take(compact ? operand.repeat.count.value : size, plan.operands[k].size());
  }
  const Launch launch{checkedCount(boxes.count()), shared.used(), queue};
  BUILD_SINGLE_SELECTOR(plan.step.type, T, TADPOLE_KERNEL_TYPES, launchMap<T>(arguments, launch));
}

}  // namespace

void run(const MapPlan& plan, Queue queue) {
  const DeviceScope scope(queue.ordinal);
  const bool narrow = plan.inputs <= NarrowMap::kInputs && plan.outputs <= NarrowMap::kOutputs;
  narrow ? planAndLaunch<NarrowMap>(plan, queue) : planAndLaunch<WideMap>(plan, queue);
}

}  // namespace tadpole::cuda
