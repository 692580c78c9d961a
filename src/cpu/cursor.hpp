#pragma once

#include <algorithm>
#include <cstdint>

#include "cpu/kernels.hpp"

namespace tadpole::cpu {

/// One operand's walk through an index space in c order. It joins the axes that this operand alone walks as one, so a
/// dense z has one long run even beside an input with short rows.
class Cursor {
 public:
  /// Walks the first `rank` axes.
  void reset(const loops::Axes& axes, int rank, int slot, std::int64_t start) {
    last_ = 0;
    extents_[0] = 1;
    strides_[0] = 0;
    for (int k = 0; k < rank; ++k) {
      const std::int64_t extent = axes[k].extent;
      const std::int64_t stride = axes[k].strides[slot];
      if (extent == 1) continue;
      if (extents_[last_] != 1 && strides_[last_] != stride * extent) extents_[++last_] = 1;
      extents_[last_] *= extent;
      strides_[last_] = stride;
    }
    seek(start);
  }
  void reset(const loops::Axes& axes, int slot, std::int64_t start = 0) { reset(axes, axes.rank(), slot, start); }

  void seek(std::int64_t index) {
    INDEX2COORDS(index, last_ + 1, extents_, coords_);
    COORDS2INDEX(last_ + 1, strides_, coords_, offset_);
  }

  [[nodiscard]] std::int64_t offset() const { return offset_; }
  [[nodiscard]] std::int64_t step() const { return strides_[last_]; }
  [[nodiscard]] std::int64_t runLength() const { return extents_[last_]; }
  [[nodiscard]] std::int64_t leftInRun() const { return extents_[last_] - coords_[last_]; }
  /// From one run to the next.
  [[nodiscard]] std::int64_t runStep() const { return last_ > 0 ? strides_[last_ - 1] : 0; }
  [[nodiscard]] bool isOneRun() const { return last_ == 0; }

  /// After how many elements the operand repeats, or 0 if it does not.
  [[nodiscard]] std::int64_t period() const {
    if (strides_[0] != 0) return 0;
    std::int64_t product = 1;
    for (int axis = 1; axis <= last_; ++axis) product *= extents_[axis];
    return product;
  }

  /// At most to the end of the run.
  void advance(std::int64_t count) { advanceAlong(last_, count); }

  /// Moves on by `count` elements, and calls visit(offset, grid, done) for each rectangle of them.
  template <class Visit>
  void walk(std::int64_t count, Visit visit) {
    for (std::int64_t done = 0; done < count;) {
      const std::int64_t wanted = count - done;
      Grid grid{1, std::min(wanted, leftInRun()), 0, step()};
      const bool wholeRows = last_ > 0 && coords_[last_] == 0 && wanted >= 2 * runLength();
      if (wholeRows) {
        grid.rows = std::min(wanted / runLength(), extents_[last_ - 1] - coords_[last_ - 1]);
        grid.rowStride = strides_[last_ - 1];
      }
      visit(offset_, grid, done);
      done += grid.rows * grid.columns;
      wholeRows ? advanceAlong(last_ - 1, grid.rows) : advanceAlong(last_, grid.columns);
    }
  }

  /// Moves on by `count` elements, and lists their offsets.
  void listOffsets(std::int64_t count, std::int64_t* offsets) {
    walk(count, [&](std::int64_t offset, const Grid& grid, std::int64_t /*done*/) {
      for (std::int64_t row = 0; row < grid.rows; ++row) {
        for (std::int64_t column = 0; column < grid.columns; ++column) {
          *offsets++ = offset + (row * grid.rowStride) + (column * grid.columnStride);
        }
      }
    });
  }

  static constexpr std::int64_t kMostListed = 256;

  /// Where even two axes make only a few elements, has the last ones count as one run, and lists the offsets within
  /// such a run. offset() is then that of the run's start, and step() is 0.
  bool tryListRuns(std::int64_t* offsets, std::int64_t start) {
    constexpr std::int64_t kFew = 48;
    if (last_ < 2 || extents_[last_] * extents_[last_ - 1] >= kFew) return false;
    int first = last_ - 1;
    std::int64_t length = extents_[last_] * extents_[first];
    while (first > 1 && length * extents_[first - 1] <= kMostListed && strides_[first - 1] != 1)
      length *= extents_[--first];
    seek(0);
    listOffsets(length, offsets);
    last_ = first;
    extents_[last_] = length;
    strides_[last_] = 0;
    seek(start);
    return true;
  }
  [[nodiscard]] std::int64_t doneInRun() const { return coords_[last_]; }

 private:
  void advanceAlong(int axis, std::int64_t count) {
    offset_ += count * strides_[axis];
    coords_[axis] += count;
    for (; axis > 0 && coords_[axis] == extents_[axis]; --axis) {
      offset_ += strides_[axis - 1] - (extents_[axis] * strides_[axis]);
      coords_[axis] = 0;
      ++coords_[axis - 1];
    }
  }

  int last_;
  std::int64_t offset_;
  std::int64_t extents_[kMaxRank];
  std::int64_t strides_[kMaxRank];
  std::int64_t coords_[kMaxRank];
};

}  // namespace tadpole::cpu
