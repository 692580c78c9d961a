// The map loop: read a tile of each input, run the kernel, write the tiles of the outputs.
#include "cpu/loops.hpp"
#include "cpu/panels.hpp"
#include "cpu/threads.hpp"
#include "cpu/tiles.hpp"

namespace tadpole::cpu {
namespace {

using loops::Axes;
using loops::MapPlan;
using loops::Operand;

/// A tile of the widest operand, when the data is in the cache and only the loop's overhead counts.
constexpr std::int64_t kCachedTileBytes = 4096;
constexpr std::int64_t kLongestTile = 4096;
/// Such a period stays in the L2 cache.
constexpr std::int64_t kLongestPeriod = 16 << 10;

class MapLoop {
 public:
  MapLoop(const MapPlan& plan, const Execution& execution, std::int64_t mostElements)
      : plan_(&plan), execution_(execution), kernel_(execution.isa->findMapKernel(plan.step.op, plan.step.type)) {
    const Operand* operands = plan.operands;
    int widest = 1;
    for (int k = 0; k < plan.operandCount(); ++k) {
      if (operands[k].source == loops::Source::Memory) widest = std::max(widest, operands[k].size());
    }
    // The prefetches for one tile of every input have to be in flight together.
    const std::int64_t pieceBytes = plan.inputs > kReadStreams ? kStreamPieceBytes / 2 : kStreamPieceBytes;
    const std::int64_t tileBytes = execution.streams ? pieceBytes : kCachedTileBytes;
    capacity_ =
        std::min({tileBytes >> __builtin_ctz(widest), 2 * kCachedTileBytes >> __builtin_ctz(sizeOf(plan.step.type)),
                  blocksOf(mostElements) * kBlock});

    // Without a kernel, the one input converts straight to the output's type.
    const DataType tileType = kernel_.run != nullptr ? plan.step.type : operands[1].type;
    const DataType resultType = kernel_.run != nullptr ? kernel_.resultType : tileType;
    for (int k = 0; k < plan.inputs; ++k) {
      readers_[k].open(*execution.isa, operands[k], tileType, capacity_, workspace_, plan.generator,
                       periodOf(k, mostElements));
    }
    for (int k = 0; k < plan.outputs; ++k) {
      writers_[k].open(*execution.isa, resultType, operands[plan.inputs + k].type, capacity_, workspace_);
    }
    if (plan.outputs == 2) tile_.outputs[2] = workspace_.take<double>(capacity_);
  }

  /// Runs `length` elements of an index space, from linear index `start`.
  void run(const Axes& axes, const Operand* operands, std::int64_t start, std::int64_t length) {
    const int inputs = plan_->inputs;
    for (int k = 0; k < inputs; ++k) readers_[k].seek(operands[k], axes, k, start, length, execution_.streams);
    for (int k = 0; k < plan_->outputs; ++k) {
      const Operand& output = operands[inputs + k];
      writers_[k].seek(output, axes, inputs + k, start, execution_.streams && !isUpdated(output, operands));
    }
    tile_.uniformY = inputs > 1 && readers_[1].isUniform();

    for (std::int64_t count = 0; length > 0; length -= count) {
      count = writers_[0].nextCount(std::min(length, capacity_));
      if (kernel_.run == nullptr) {
        writers_[0].write(readers_[0].read(count, writers_[0].target(count)), count);
        continue;
      }
      for (int k = 0; k < inputs; ++k) tile_.inputs[k] = readers_[k].read(count);
      for (int k = 0; k < plan_->outputs; ++k) tile_.outputs[k] = writers_[k].target(count);
      tile_.blocks = blocksOf(count);
      kernel_.run(tile_, plan_->step.constants);
      for (int k = 0; k < plan_->outputs; ++k) writers_[k].write(tile_.outputs[k], count);
    }
  }

 private:
  /// The period of an input that is worth spelling out, or 0.
  [[nodiscard]] std::int64_t periodOf(int input, std::int64_t mostElements) const {
    if (mostElements < 4 * capacity_ || plan_->axes[0].strides[input] != 0) return 0;
    Cursor cursor;
    cursor.reset(plan_->axes, input);
    return cursor.period() <= std::min(kLongestPeriod, mostElements / 8) ? cursor.period() : 0;
  }

  /// An output that is also an input is in the cache by the time it is written.
  [[nodiscard]] bool isUpdated(const Operand& output, const Operand* inputs) const {
    return std::any_of(inputs, inputs + plan_->inputs, [&](const Operand& input) { return input.data == output.data; });
  }

  const MapPlan* plan_;
  Execution execution_;
  MapKernel kernel_;
  std::int64_t capacity_;
  Workspace workspace_;
  MapTile tile_;
  TileReader readers_[loops::kMaxInputs];
  TileWriter writers_[loops::kMaxOutputs];
};

void runInOrder(const MapPlan& plan, const Execution& execution) {
  const std::int64_t length = plan.axes.length();
  const std::int64_t share =
      execution.threads == 1 ? length : roundUp(ceilDiv(length, execution.threads * kTasksPerThread), kLongestTile);
  parallelFor(execution.threads, share >= length ? 1 : ceilDiv(length, share), [&](std::int64_t task) {
    MapLoop(plan, execution, share)
        .run(plan.axes, plan.operands, task * share, std::min(share, length - (task * share)));
    if (execution.streams) execution.isa->finishStreaming();
  });
}

void runInPanels(const MapPlan& plan, const Execution& execution, const PanelLayout& layout) {
  const std::int64_t boxes = layout.boxes().count();
  const std::int64_t tasks = std::min(boxes, execution.threads * kTasksPerThread);
  parallelFor(execution.threads, tasks, [&](std::int64_t task) {
    Panels panels(layout, *execution.isa);
    MapLoop loop(plan, execution, layout.boxes().size());
    for (std::int64_t box = boxes * task / tasks; box < boxes * (task + 1) / tasks; ++box) {
      panels.load(box);
      loop.run(panels.axes(), panels.operands(), 0, panels.axes().length());
    }
    if (execution.streams) execution.isa->finishStreaming();
  });
}

}  // namespace

void runMap(const MapPlan& plan, const Execution& execution) {
  if (plan.axes.rank() > 1 && PanelLayout::pays(plan)) return runInPanels(plan, execution, PanelLayout(plan));
  runInOrder(plan, execution);
}

}  // namespace tadpole::cpu
