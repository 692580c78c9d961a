// The reduce loop: cuts the TADs into batches, and long ones into parts, and writes the results. The cuts follow from
// the shape alone, so the bits do not depend on the number of threads.
#include <memory>

#include "cpu/batch.hpp"
#include "cpu/loops.hpp"
#include "cpu/threads.hpp"
#include "loops/backends.hpp"
#include "loops/boxes.hpp"

namespace tadpole::cpu {
namespace {

using loops::Boxes;
using loops::ReducePlan;

/// With fewer batches than this, TADs are cut into parts, as far as each keeps kLeastPartElements.
constexpr std::int64_t kWantedTasks = 256;
constexpr std::int64_t kLeastPartElements = 32 << 10;
/// Fewer elements of a TAD would not pay for keeping and merging their state.
constexpr std::int64_t kLeastPartLength = 256;

class ReduceLoop {
 public:
  ReduceLoop(const ReducePlan& plan, const Execution& execution)
      : plan_(&plan),
        execution_(execution),
        kernels_(execution.isa->findReduceKernels(plan.step.op, plan.step.type)),
        lanes_(BatchReducer::lanesFor(plan)),
        batches_(plan.kept),
        parts_(plan.tad) {
    batches_.fill(BatchReducer::mostTads(plan, lanes_), std::max(lanesOf(sizeOf(plan.step.type)), kBlock));
    batchCount_ = batches_.count();
    const std::int64_t length = plan.tad.length();
    std::int64_t partLength = length;
    if (length >= 2 * kLeastPartLength && batchCount_ < kWantedTasks) {
      partLength = std::max({ceilDiv(length, ceilDiv(kWantedTasks, batchCount_)), kLeastPartElements / batches_.size(),
                             kLeastPartLength});
    }
    parts_.fill(partLength, kLineBytes);
    partCount_ = parts_.count();
  }

  void run() { partCount_ == 1 ? runWhole() : runInParts(); }

 private:
  /// What one thread needs to reduce batches and to write their results.
  class Worker {
   public:
    explicit Worker(const ReduceLoop& loop)
        : loop_(&loop), reducer_(*loop.plan_, *loop.execution_.isa, *loop.kernels_, loop.lanes_, loop.batches_.size()) {
      batch_.kept = loop.plan_->kept;
      batch_.tad = loop.plan_->tad;
      writer_.open(*loop.execution_.isa, loop.kernels_->resultType, loop.plan_->operands[ReducePlan::kZ].type,
                   loop.batches_.size(), workspace_);
    }

    /// Gives the number of TADs in the batch.
    std::int64_t select(std::int64_t batch, std::int64_t part) {
      std::copy_n(loop_->plan_->operands, ReducePlan::kOperands, batch_.operands);
      loop_->batches_.select(batch, batch_.kept, batch_.operands);
      loop_->parts_.select(part, batch_.tad, batch_.operands);
      return batch_.kept.length();
    }

    States reduce() { return reducer_.reduce(batch_); }

    void write(States states, std::int64_t tads) {
      const ReducePlan& plan = *loop_->plan_;
      writer_.seek(batch_.operands[ReducePlan::kZ], batch_.kept, ReducePlan::kZ, 0, false);
      void* results = writer_.target(tads);
      loop_->kernels_->finish(states, tads, static_cast<double>(plan.tad.length()), plan.step.constants, results);
      writer_.write(results, tads);
    }

   private:
    const ReduceLoop* loop_;
    BatchReducer reducer_;
    Workspace workspace_;

    Batch batch_;
    TileWriter writer_;
  };

  /// Calls body(worker, item) for each item below `items`.
  template <class Body>
  void forEach(std::int64_t items, int threads, const Body& body) const {
    const std::int64_t tasks = threads == 1 ? 1 : std::min(items, threads * kTasksPerThread);
    const std::int64_t share = tasks == 1 ? items : ceilDiv(items, tasks);
    parallelFor(threads, tasks, [&](std::int64_t task) {
      Worker worker(*this);
      for (std::int64_t item = task * share; item < std::min(items, (task + 1) * share); ++item) body(worker, item);
    });
  }

  /// All pairs: y is the same for every TAD of x. One batch of y's TADs then meets many of x's before the next, so
  /// that both stay in the cache. Otherwise batches go in memory order.
  [[nodiscard]] std::int64_t batchAt(std::int64_t item) const {
    const loops::Axes& kept = plan_->kept;
    const int last = kept.rank() - 1;
    if (last == 0 || batches_.spans(last) ||
        kept[last].strides[ReducePlan::kX] * kept[last].strides[ReducePlan::kY] != 0)
      return item;
    if (plan_->operands[ReducePlan::kY].source != loops::Source::Memory) return item;
    constexpr std::int64_t kBand = 64;
    const std::int64_t across = batches_.countAlong(last);
    const std::int64_t firstRow = item / (kBand * across) * kBand;
    const std::int64_t rows = std::min(kBand, (batchCount_ / across) - firstRow);
    const std::int64_t within = item - (firstRow * across);
    return ((firstRow + (within % rows)) * across) + (within / rows);
  }

  void runWhole() const {
    forEach(batchCount_, execution_.threads, [this](Worker& worker, std::int64_t item) {
      const std::int64_t tads = worker.select(batchAt(item), 0);
      worker.write(worker.reduce(), tads);
    });
  }

  void runInParts() const {
    const std::int64_t pitch = roundUp(batches_.size(), kStateGroup);
    const std::int64_t planeBytes = batchCount_ * partCount_ * pitch * kernels_->slotSize;
    const std::unique_ptr<void, decltype(&release)> memory(allocate(planeBytes * kernels_->slots), release);
    const States partial{static_cast<std::byte*>(memory.get()), planeBytes, kernels_->slotSize};

    forEach(batchCount_ * partCount_, execution_.threads, [&](Worker& worker, std::int64_t item) {
      const std::int64_t batch = item % batchCount_;
      const std::int64_t part = item / batchCount_;
      worker.select(batch, part);
      const States states = worker.reduce();
      const States kept = partial.from(((batch * partCount_) + part) * pitch);
      for (int slot = 0; slot < kernels_->slots; ++slot)
        std::memcpy(kept.plane(slot), states.plane(slot), pitch * kernels_->slotSize);
    });
    const int threads = std::min(execution_.threads, threadsFor(planeBytes * kernels_->slots));
    forEach(batchCount_, threads, [&](Worker& worker, std::int64_t batch) {
      const std::int64_t tads = worker.select(batch, 0);
      const States first = partial.from(batch * partCount_ * pitch);
      kernels_->merge(first, first.from(pitch), tads, partCount_ - 1, pitch);
      worker.write(first, tads);
    });
  }

  const ReducePlan* plan_;
  Execution execution_;
  const ReduceKernels* kernels_;
  Lanes lanes_;
  Boxes batches_;
  Boxes parts_;
  std::int64_t batchCount_;
  std::int64_t partCount_;
};

}  // namespace

void runReduction(const ReducePlan& plan, const Execution& execution) { ReduceLoop(plan, execution).run(); }

}  // namespace tadpole::cpu
