// The reduce loop: cuts the TADs into batches, and long ones into parts, and writes the results. The cuts follow from
// the shape alone, so the bits do not depend on the number of threads.
#include <bit>

#include "cpu/batch.hpp"
#include "cpu/loops.hpp"
#include "cpu/results.hpp"
#include "cpu/threads.hpp"
#include "loops/boxes.hpp"

namespace tadpole::cpu {
namespace {

using loops::Boxes;
using loops::ReducePlan;

/// Fewer elements of a TAD would not pay for keeping and merging their state.
constexpr std::int64_t kLeastPartLength = 96;
/// Fewer results are a small part of the traffic, or stay in the cache for whoever reads them next.
constexpr std::int64_t kFewestStreamedResults = 1 << 20;

class ReduceLoop {
 public:
  ReduceLoop(const ReducePlan& plan, const Execution& execution)
      : plan_(&plan),
        execution_(execution),
        kernels_(execution.isa->findReduceKernels(plan.step.op, plan.step.type)),
        layout_(BatchReducer::layoutFor(plan, *kernels_)),
        batches_(plan.kept),
        parts_(plan.tad),
        streamsResults_(execution.streams && plan.kept.length() >= kFewestStreamedResults) {
    batches_.fill(BatchReducer::mostTads(plan, layout_, execution.streams),
                  std::max(lanesOf(sizeOf(plan.step.type)), kBlock));
    batchCount_ = batches_.count();
    parts_.fill(plan.tad.length());
  }

  void run() {
    const std::int64_t length = plan_->tad.length();
    if (length >= 2 * kLeastPartLength && batchCount_ < kWantedTasks) {
      const std::int64_t shortest =
          std::max(leastElementsOfTask(execution_.streams) / batches_.size(), kLeastPartLength);
      // A power of two, so that a few parts go evenly to a few threads.
      const auto parts = static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(
          std::clamp<std::int64_t>(length / shortest, 1, ceilDiv(kWantedTasks, batchCount_))));
      const std::int64_t multiple = layout_ == Layout::AcrossTads ? kStateGroup : kLineBytes;
      parts_ = Boxes(plan_->tad);
      parts_.fill(roundUp(ceilDiv(length, parts), multiple), multiple);
    }
    parts_.count() == 1 ? runWhole() : runInParts();
  }

  void collect(States states) const {
    Worker worker(*this);
    for (std::int64_t batch = 0, done = 0; batch < batchCount_; ++batch) {
      const std::int64_t tads = worker.select(batch, 0);
      copyStates(*kernels_, worker.reduce(), states.from(done), tads);
      done += tads;
    }
  }

 private:
  /// What one thread needs to reduce batches and to write their results.
  class Worker {
   public:
    explicit Worker(const ReduceLoop& loop)
        : loop_(&loop),
          reducer_(*loop.plan_, loop.execution_, *loop.kernels_, loop.layout_, loop.batches_.size()),
          writer_(*loop.execution_.isa, *loop.kernels_, loop.plan_->step, loop.plan_->tad.length(),
                  loop.plan_->operands[ReducePlan::kZ].type, loop.batches_.size()) {
      batch_.kept = loop.plan_->kept;
      batch_.tad = loop.plan_->tad;
    }

    /// Gives the number of TADs in the batch.
    std::int64_t select(std::int64_t batch, std::int64_t part) {
      std::copy_n(loop_->plan_->operands, ReducePlan::kOperands, batch_.operands);
      loop_->batches_.select(batch, batch_.kept, batch_.operands);
      loop_->parts_.select(part, batch_.tad, batch_.operands);
      return batch_.kept.length();
    }

    States reduce() { return reducer_.reduce(batch_); }

    void write(States states) {
      writer_.write(states, batch_.operands[ReducePlan::kZ], batch_.kept, ReducePlan::kZ, loop_->streamsResults_);
    }

   private:
    const ReduceLoop* loop_;
    BatchReducer reducer_;
    ResultWriter writer_;
    Batch batch_;
  };

  /// Calls body(worker, item) for each item below `items`.
  template <class Body>
  void forEach(std::int64_t items, Team team, const Body& body) const {
    parallelRanges(team, items, 1, [&](std::int64_t begin, std::int64_t end) {
      Worker worker(*this);
      for (std::int64_t item = begin; item < end; ++item) body(worker, item);
      if (streamsResults_) execution_.isa->finishStreaming();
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
    forEach(batchCount_, execution_.team, [this](Worker& worker, std::int64_t item) {
      worker.select(batchAt(item), 0);
      worker.write(worker.reduce());
    });
  }

  void runInParts() const {
    const std::int64_t parts = parts_.count();
    const PartialStates partial(*kernels_, batchCount_, parts, batches_.size());
    forEach(batchCount_ * parts, execution_.team, [&](Worker& worker, std::int64_t item) {
      const std::int64_t batch = item % batchCount_;
      const std::int64_t part = item / batchCount_;
      const std::int64_t tads = worker.select(batch, part);
      copyStates(*kernels_, worker.reduce(), partial.of(batch, part), roundUp(tads, kStateGroup));
    });
    forEach(batchCount_, execution_.team.forWork(partial.bytes()),
            [&](Worker& worker, std::int64_t batch) { worker.write(partial.merge(batch, worker.select(batch, 0))); });
  }

  const ReducePlan* plan_;
  Execution execution_;
  const ReduceKernels* kernels_;
  Layout layout_;
  Boxes batches_;
  Boxes parts_;
  bool streamsResults_;
  std::int64_t batchCount_;
};

}  // namespace

void runReduction(const ReducePlan& plan, const Execution& execution) { ReduceLoop(plan, execution).run(); }

void collectStates(const ReducePlan& plan, const Execution& execution, States states) {
  ReduceLoop(plan, execution).collect(states);
}

}  // namespace tadpole::cpu
