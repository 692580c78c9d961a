// Chooses the tiles of a map.
#include <array>

#include "cuda/map_tiles.hpp"
#include "cuda/runtime.hpp"
#include "helpers/dispatch.hpp"

namespace tadpole::cuda {
namespace {

using loops::Axes;
using loops::Boxes;
using loops::MapPlan;

constexpr std::int64_t kLongRow = 256;

bool isUniform(const MapPlan& plan, int k) { return k < plan.inputs && plan.axes.footprint(k) == 1; }

bool mayBeViewed(const MapPlan& plan, int k) {
  const loops::Operand& operand = plan.operands[k];
  return k < plan.inputs && plan.inputs <= NarrowMap::kInputs && operand.source == loops::Source::Memory &&
         operand.reading == ops::Reading::Value && kernelTypeOf(operand.type) == plan.step.type;
}

/// Whether an input is broadcast along one of the two fastest axes, and is slow to spell out.
bool repeats(const MapPlan& plan, int k) {
  const loops::Operand& operand = plan.operands[k];
  if (!mayBeViewed(plan, k) || isUniform(plan, k)) return false;
  const auto moves = [k](const loops::Axis& axis) { return axis.strides[k] != 0; };
  const Axes& axes = plan.axes;
  // Long rows, and rows of whole vectors, are as quick to copy as any input.
  const bool copiesWell =
      moves(axes.back()) && (axes.back().extent > kLongRow || axes.back().extent * operand.size() % kVectorBytes == 0);
  return !std::all_of(axes.end() - std::min(axes.rank(), 2), axes.end(), moves) && !copiesWell;
}

/// Whether a View is sure to describe an input, since it moves along one stretch of axes only.
bool isSmall(const MapPlan& plan, int k) {
  const auto moves = [k](const loops::Axis& axis) { return axis.strides[k] != 0; };
  const auto* stretchEnd = std::find_if_not(std::ranges::find_if(plan.axes, moves), plan.axes.end(), moves);
  return std::none_of(stretchEnd, plan.axes.end(), moves);
}

/// Each output takes over the tile of an input of its size, if there is one: a thread writes only what it has read.
class TileOwners {
 public:
  TileOwners(const MapPlan& plan, bool allowsViews) {
    std::array<bool, loops::kMaxOperands> taken{};
    for (int k = 0; k < plan.operandCount(); ++k) {
      owners_[k] = k;
      const bool interleaved = allowsViews && mayBeViewed(plan, k) && isInterleaved(plan, k);
      viewed_[k] = interleaved || (allowsViews && repeats(plan, k));
      taken[k] = viewed_[k] || isUniform(plan, k);
      for (int input = 0; k >= plan.inputs && input < plan.inputs && owners_[k] == k; ++input) {
        if (taken[input] || plan.operands[input].size() != plan.operands[k].size()) continue;
        taken[input] = true;
        owners_[k] = input;
      }
      if (owners_[k] == k && (!taken[k] || interleaved || (viewed_[k] && !isSmall(plan, k))))
        bytesPerElement_ += plan.operands[k].size();
    }
  }

  [[nodiscard]] int of(int k) const { return owners_[k]; }
  [[nodiscard]] bool isViewed(int k) const { return viewed_[k]; }
  [[nodiscard]] int bytesPerElement() const { return bytesPerElement_; }

 private:
  std::array<int, loops::kMaxOperands> owners_{};
  std::array<bool, loops::kMaxOperands> viewed_{};
  int bytesPerElement_ = 0;
};

template <class Arguments>
void planAndLaunch(const MapPlan& plan, Queue queue) {
  const Axes& axes = plan.axes;
  const TileOwners owners(plan, !MapTiles::pads(plan));
  // Whole passes of the block's threads, and at least half of one even if that takes more than the usual memory.
  const std::int64_t bytes = plan.step.op.family == ops::Family::Random ? kLargeTileBytes : kTileBytes;
  const std::int64_t budget =
      std::max(bytes / owners.bytesPerElement() / kPassElements * kPassElements, kPassElements / 2);
  // Most kernels take twice that in a pass, and one that is half empty takes as long.
  const std::int64_t share = tileElements(axes.length(), budget, describeGpu(queue.ordinal));
  const std::int64_t elements = std::min(roundUp(share, 2 * kPassElements), budget);

  const MapTiles tiles(plan, elements, kLargeTileBytes / owners.bytesPerElement());
  const Boxes& boxes = tiles.boxes;
  const int size = tiles.size;
  const Tiling tiling(axes, boxes, Tiling::Order::Neighbourly);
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
    const auto use = k < plan.inputs ? Tiling::Use::Load : Tiling::Use::Store;
    const auto own = owners.isViewed(k) || isUniform(plan, k)
                         ? ownLayoutOf(axes, boxes, tiles.strides, k, owners.isViewed(k) && isInterleaved(plan, k))
                         : std::nullopt;
    tiling.describe(plan.operands[k], k, own ? own->strides : tiles.strides, use, operand);
    operand.viewed = own && owners.isViewed(k);
    if (own) operand.view = own->view;
    // Packs of padding would be written too.
    operand.direct &= size == boxes.size();
    operand.tile = owners.of(k) != k ? arguments.operands[owners.of(k)].tile
                                     : shared.take(own ? own->size : size, plan.operands[k].size());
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
