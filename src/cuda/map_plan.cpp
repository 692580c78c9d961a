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

/// Each output takes over the tile of an input of its size, if there is one: a thread writes only what it has read.
class TileOwners {
 public:
  explicit TileOwners(const MapPlan& plan) {
    std::array<bool, loops::kMaxInputs> lent{};
    for (int k = 0; k < plan.operandCount(); ++k) {
      owners_[k] = k;
      for (int input = 0; k >= plan.inputs && input < plan.inputs && owners_[k] == k; ++input) {
        if (lent[input] || isUniform(plan, input) || plan.operands[input].size() != plan.operands[k].size()) continue;
        lent[input] = true;
        owners_[k] = input;
      }
      if (owners_[k] == k && !isUniform(plan, k)) bytesPerElement_ += plan.operands[k].size();
    }
  }

  static bool isUniform(const MapPlan& plan, int k) { return k < plan.inputs && plan.axes.footprint(k) == 1; }
  [[nodiscard]] int of(int k) const { return owners_[k]; }
  [[nodiscard]] int bytesPerElement() const { return bytesPerElement_; }

 private:
  std::array<int, loops::kMaxOperands> owners_{};
  int bytesPerElement_ = 0;
};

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
  const TileOwners owners(plan);
  const std::int64_t budget = std::bit_floor<std::uint64_t>(tileBytes() / owners.bytesPerElement());
  const std::int64_t elements = tileElements(axes.length(), budget, describeGpu(queue.ordinal));
  int transposed = 0;
  while (transposed < plan.inputs && !isTransposed(plan, transposed)) ++transposed;

  Boxes boxes(axes);
  int paddedAxis = -1;
  if (transposed < plan.inputs) {
    stretchBothWays(axes, transposed, elements, boxes);
    paddedAxis = fastestAxis(axes, transposed);
  } else {
    stretchGroup(boxes, 0, axes.rank(), elements, kMaxTileRank);
  }

  std::array<int, kMaxRank> tileStrides;
  int size = 1;
  for (int axis = axes.rank() - 1; axis >= 0; --axis) {
    // Threads that walk down a transposed input would otherwise meet in one bank of shared memory.
    if (axis == paddedAxis && size % kWarp == 0) size += std::max(kVectorBytes / plan.operands[transposed].size(), kMaxPack);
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
    static constexpr std::array<int, kMaxRank> kNowhere{};
    const bool uniform = TileOwners::isUniform(plan, k);
    TileOperand& operand = arguments.operands[k];
    tiling.describe(plan.operands[k], k, uniform ? kNowhere : tileStrides, k < plan.inputs ? Tiling::Use::Load : Tiling::Use::Store, operand);
    // Packs of padding would be written too.
    operand.direct &= size == boxes.size();
    operand.tile = owners.of(k) != k ? arguments.operands[owners.of(k)].tile : shared.take(uniform ? 1 : size, plan.operands[k].size());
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
