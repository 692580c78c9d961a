// Reduces one batch of TADs, or a part of each, to one state per TAD. The kernels know only panels: rows or columns.
// Every layout is one of three ways to lay their lanes over the batch.
#pragma once

#include "cpu/loops.hpp"
#include "cpu/tiles.hpp"
#include "loops/plan.hpp"

namespace tadpole::cpu {

enum class Layout : std::uint8_t {
  AlongTads,   ///< the lanes share one TAD: rows
  AcrossTads,  ///< each lane has a TAD of its own: columns, and short rows once transposed
  Folded       ///< a few columns, with several rows side by side to fill the lanes
};

/// A part of a plan's index space.
struct Batch {
  loops::Operand operands[loops::ReducePlan::kOperands];
  loops::Axes kept;
  loops::Axes tad;
};

class BatchReducer {
 public:
  static Layout layoutFor(const loops::ReducePlan& plan, const ReduceKernels& kernels);
  /// The most TADs that a batch may have.
  static std::int64_t mostTads(const loops::ReducePlan& plan, Layout layout, bool streams);

  /// No batch will have more than `tads` TADs.
  BatchReducer(const loops::ReducePlan& plan, const Execution& execution, const ReduceKernels& kernels, Layout layout,
               std::int64_t tads);

  /// The states of the batch's TADs in c order, valid until the next call.
  States reduce(const Batch& batch);

 private:
  using Role = loops::ReducePlan::Role;

  /// Part of an input as the kernel's type, with adjacent columns.
  struct Fetched {
    const std::byte* data;
    std::int64_t pitch;
  };

  /// The part of an input that its tile holds.
  struct Held {
    const std::byte* from = nullptr;
    std::int64_t rows = 0;
    std::int64_t columns = 0;

    bool operator==(const Held&) const = default;
  };

  [[nodiscard]] bool reads(int role) const { return role == Role::kX || readsY_; }
  /// At least a line of each row can be read; with `packed`, rows also follow each other without a gap.
  Fetched fetch(const Batch& batch, int role, std::int64_t offset, Grid grid,
                const std::int64_t* columnOffsets = nullptr, bool packed = false);
  /// The lanes' positions for an index op: `width` lanes share each, and they rise by `step` from `first`.
  const void* lanePositions(std::int64_t first, std::int64_t step, std::int64_t width, std::int64_t count);

  template <class Visit>
  void forEachRun(const Batch& batch, Visit visit) const;
  /// While the kernel works on scratch, it can fetch the `elements` of x that come next.
  void lookAhead(Panel& panel, const Batch& batch, std::int64_t offset, std::int64_t elements) const;
  void accumulate(Panel& panel, States states);

  Panel fetchRows(const Batch& batch, const std::int64_t* offsets, std::int64_t tads, std::int64_t length);
  void accumulateRows(const Batch& batch, const std::int64_t* offsets, int stateStep);
  void accumulateGathered(const Batch& batch);
  void reduceAlongTads(const Batch& batch);

  template <class Visit>
  void forEachBand(std::int64_t rows, std::int64_t columns, bool inPlace, bool maySpread, Visit visit) const;
  /// Whether the kernel can read columns where they are.
  [[nodiscard]] bool areInPlace(const Batch& batch) const;
  void accumulateColumns(const Batch& batch, const std::int64_t* offsets, std::int64_t firstRow, std::int64_t columns,
                         States states);
  /// Whether each input has its rows one after another, or only one row.
  [[nodiscard]] bool areDense(const Batch& batch) const;
  std::int64_t accumulateFolded(const Batch& batch, const std::int64_t* offsets, std::int64_t fold);
  void reduceFolded(const Batch& batch);
  void reduceAcrossTads(const Batch& batch);

  const loops::ReducePlan* plan_;
  const Isa* isa_;
  const ReduceKernels* kernels_;
  Layout layout_;
  int size_;
  std::int64_t lanes_;
  bool streams_;
  Lookahead* lookahead_;
  bool readsY_;
  bool reusesPanel_;
  Held held_[2];
  Workspace workspace_;
  Converter converters_[2];
  std::byte* raw_;
  std::byte* tiles_[2];
  std::int64_t* columnOffsets_[2];
  States states_, spare_;
};

}  // namespace tadpole::cpu
