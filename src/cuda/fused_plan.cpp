// Chooses the tiles of a fused pass.
#include <stdexcept>

#include "cuda/fused_commands.hpp"
#include "cuda/map_tiles.hpp"
#include "cuda/runtime.hpp"
#include "cuda/tad_tiles.hpp"
#include "helpers/dispatch.hpp"

namespace tadpole::cuda {
namespace {

using loops::FusedPlan;
using loops::Value;

/// Five blocks share a multiprocessor's 228 KiB. Seven, with smaller tiles and fewer registers, are a fifth slower.
constexpr int kFusedTileBytes = 43 << 10;
/// Whole TADs are worth columns as narrow as a sector of memory.
constexpr std::int64_t kLeastColumnBytes = 32;

/// Whether a large plan ends with maps of the results of long TADs. A block would leave those to a few threads while
/// the rest wait, so they are quicker in a kernel of their own.
bool endsWithFewMaps(const FusedPlan& plan) {
  constexpr std::int64_t kLongTad = 64;
  constexpr std::int64_t kWorthALaunch = 1 << 22;
  return plan.instructions.back().kind == loops::Instruction::kMapPerTad && plan.tadLength() >= kLongTad &&
         plan.axes.length() >= kWorthALaunch;
}

class FusedLayout {
 public:
  FusedLayout(const FusedPlan& plan, DataType type) : plan_(&plan), type_(type) {}

  /// Takes the largest tiles that the usual shared memory holds. False if the plan needs whole TADs that none holds.
  bool choose(Gpu gpu) {
    const std::int64_t pass = std::int64_t{kFusedPacks} * kThreads * (sizeOf(type_) == 8 ? kMaxPack / 2 : kMaxPack);
    const std::int64_t least = plan_->needsWholeTads ? plan_->tadLength() * columnsOf(kLeastColumnBytes) : 1;
    const auto within = [&](std::int64_t most) { return std::max(most < pass ? most : most / pass * pass, least); };
    if (least > kMostTileBytes) return false;
    std::int64_t elements = within(tileElements(plan_->axes.length(), kFusedTileBytes / inputBytes(), gpu));
    for (;;) {
      lay(elements);
      if (sharedBytes_ <= kFusedTileBytes || elements == least) break;
      if (elements <= pass && sharedBytes_ <= kMostTileBytes) break;
      const std::int64_t smaller =
          std::min(elements, std::int64_t{tiles_.perElement.elements}) * kFusedTileBytes / sharedBytes_;
      elements = within(elements > pass ? std::max(smaller, pass) : smaller);
    }
    return sharedBytes_ <= kMostTileBytes && (tiles_.holdsWholeTads || !plan_->needsWholeTads);
  }

  void launch(Queue queue) {
    const void* kernel = nullptr;
    BUILD_SINGLE_SELECTOR(type_, T, TADPOLE_KERNEL_TYPES, kernel = fusedKernelFor<T>());
    const int tiles = checkedCount(boxCount_) / arguments_.parts;
    arguments_.tiles = Divisor::of(tiles);
    arguments_.splits = splitsFor(kernel, arguments_.parts, {tiles, sharedBytes_, queue});
    const Launch launch{tiles * arguments_.splits, sharedBytes_, queue};
    if (tiles_.holdsWholeTads) return launchKernel(kernel, &arguments_, launch);

    const auto reductions = reductionsOf();
    const std::int64_t bytesEach = std::int64_t{launch.blocks} * arguments_.tadsPerPass.value * kMostStateBytes;
    const Scratch partial(bytesEach * std::ssize(reductions), queue);
    for (std::size_t k = 0; k < reductions.size(); ++k)
      arguments_.reductions[k].partial = partial.data() + (k * bytesEach);
    launchKernel(kernel, &arguments_, launch);
    for (std::size_t k = 0; k < reductions.size(); ++k) {
      ReduceArguments merge;
      static_cast<TadGeometry&>(merge) = arguments_;
      static_cast<TileReduction&>(merge) = arguments_.reductions[k];
      merge.operands[loops::ReducePlan::kZ] = arguments_.operands[plan_->outputOf(reductions[k])];
      BUILD_SINGLE_SELECTOR(type_, T, TADPOLE_REAL_TYPES TADPOLE_WIDE_INTEGER_TYPES, launchMerge<T>(merge, queue));
    }
  }

 private:
  /// Their results.
  [[nodiscard]] boost::container::static_vector<int, loops::kMaxReductions> reductionsOf() const {
    boost::container::static_vector<int, loops::kMaxReductions> results;
    for (const loops::Instruction& instruction : plan_->instructions) {
      if (instruction.kind == loops::Instruction::kReduction) results.push_back(instruction.written()[0]);
    }
    return results;
  }

  [[nodiscard]] std::int64_t columnsOf(std::int64_t bytes) const {
    return std::min(plan_->innerLength(), bytes / sizeOf(type_));
  }

  /// For each element, of the inputs that are not broadcast.
  [[nodiscard]] int inputBytes() const {
    int bytes = 0;
    for (int k = 0; k < plan_->inputs; ++k) {
      if (plan_->axes.footprint(k) == plan_->axes.length()) bytes += plan_->operands[k].size();
    }
    return std::max(bytes, sizeOf(type_));
  }

  [[nodiscard]] bool isPerTad(int k) const {
    if (k >= plan_->inputs) return plan_->values[plan_->stored[k]].perTad;
    const auto isIt = [k](const Value& value) { return value.origin == Value::kInput && value.operand == k; };
    return std::ranges::find_if(plan_->values, isIt)->perTad;
  }

  void lay(std::int64_t elements) {
    arguments_.inputs = plan_->inputs;
    arguments_.outputs = plan_->outputs;
    SharedMemory shared;
    plan_->reduces() ? layTads(elements, shared) : layMap(elements);
    writeCommands(*plan_, type_, tiles_, shared, arguments_);
    sharedBytes_ = shared.used();
  }

  void layMap(std::int64_t elements) {
    const MapTiles tiles(*plan_, elements, elements);
    const Tiling tiling(plan_->axes, tiles.boxes, Tiling::Order::Neighbourly);
    arguments_.grid = tiling.grid();
    arguments_.parts = 1;
    tiles_.perElement.elements = tiles.size;
    tiles_.holdsWholeTads = true;
    describeOperands(plan_->axes, tiles.boxes, tiling, tiles.strides, tiles.strides);
  }

  void layTads(std::int64_t elements, SharedMemory& shared) {
    const TadTiles::AxisList axes(plan_->axes);
    TadTiles tiles;
    tiles.setAxes(axes.first(plan_->tadBegin), axes.subspan(plan_->tadBegin, plan_->tadEnd - plan_->tadBegin),
                  axes.subspan(plan_->tadEnd));
    tiles.stretchAll(elements, columnsOf(plan_->needsWholeTads ? kLeastColumnBytes : kColumnBytes), 4);
    const Tiling tiling(tiles.axes(), tiles.boxes());
    tiles.describe(tiling, arguments_);
    arguments_.exchange = shared.take(statesExchanged(arguments_), kMostStateBytes);
    TileStrides perElement;
    TileStrides perTad;
    tiles_.perElement = tiles.layTile({true, true, true}, perElement);
    tiles_.perTad = tiles.layTile({true, false, true}, perTad);
    tiles_.holdsWholeTads = tiles.holdsWholeTads();

    loops::Axes spread = tiles.axes();
    for (int axis = 0; axis < spread.rank(); ++axis) spread[axis].strides[0] = perTad[axis];
    arguments_.views[FusedArguments::kTadView] =
        ownLayoutOf(spread, tiles.boxes(), perElement, 0, false).value_or(OwnLayout{}).view;
    describeOperands(tiles.axes(), tiles.boxes(), tiling, perElement, perTad);
  }

  void describeOperands(const loops::Axes& axes, const loops::Boxes& boxes, const Tiling& tiling,
                        const TileStrides& perElement, const TileStrides& perTad) {
    boxCount_ = boxes.count();
    const bool padded = tiles_.perElement.elements != boxes.size();
    for (int k = 0; k < plan_->operandCount(); ++k) {
      TileOperand& operand = arguments_.operands[k];
      const bool isInput = k < plan_->inputs;
      const bool interleaved = isInput && !plan_->reduces() && isInterleaved(*plan_, k);
      std::optional<OwnLayout> own;
      if (isInput && !padded && !isPerTad(k) && (interleaved || axes.footprint(k) < axes.length()))
        own = ownLayoutOf(axes, boxes, perElement, k, interleaved);
      if (own && !interleaved && own->size == boxes.size()) own.reset();
      // Results of TADs that are cut into parts are written by the kernel that merges those.
      const auto use = isInput                                 ? Tiling::Use::Load
                       : isPerTad(k) && !tiles_.holdsWholeTads ? Tiling::Use::Index
                                                               : Tiling::Use::Store;
      tiling.describe(plan_->operands[k], k, own ? own->strides : isPerTad(k) ? perTad : perElement, use, operand);
      operand.direct &= !padded;
      if (own) arguments_.views[k] = own->view;
      tiles_.viewed[k] = own.has_value();
      tiles_.sizes[k] = own ? own->size : (isPerTad(k) ? tiles_.perTad : tiles_.perElement).elements;
    }
  }

  const FusedPlan* plan_;
  DataType type_;
  FusedTiles tiles_{};
  std::int64_t boxCount_ = 0;
  int sharedBytes_ = 0;
  FusedArguments arguments_;
};

}  // namespace

bool canRun(const FusedPlan& plan) {
  if (endsWithFewMaps(plan)) return false;
  const auto type = computeTypeOf(plan);
  // With one multiprocessor, tiles are as large as they get. Those of any real GPU lie between that and whole TADs.
  return type && (!plan.reduces() || FusedLayout(plan, *type).choose({1}));
}

void run(const FusedPlan& plan, Queue queue) {
  const DeviceScope scope(queue.ordinal);
  FusedLayout layout(plan, computeTypeOf(plan).value_or(DataType{}));
  if (!layout.choose(describeGpu(queue.ordinal))) throw std::logic_error("a fused pass does not fit a block");
  layout.launch(queue);
}

}  // namespace tadpole::cuda
