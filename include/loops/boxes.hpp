// Cuts an index space into equal boxes: the tiles of the GPU, and the panels, batches and slabs of the CPU.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "axes.hpp"

namespace tadpole::loops {

class Boxes {
 public:
  /// Starts with boxes of one element. The axes must outlive this.
  explicit Boxes(const Axes& axes) : axes_(&axes) { std::fill_n(extents_, axes.rank(), 1); }

  [[nodiscard]] std::int64_t extent(int axis) const { return extents_[axis]; }
  [[nodiscard]] bool spans(int axis) const { return extents_[axis] == (*axes_)[axis].extent; }
  [[nodiscard]] std::int64_t countAlong(int axis) const {
    return spans(axis) ? 1 : ceilDiv((*axes_)[axis].extent, extents_[axis]);
  }

  [[nodiscard]] std::int64_t size() const {
    std::int64_t product = 1;
    for (int axis = 0; axis < axes_->rank(); ++axis) product *= extents_[axis];
    return product;
  }
  /// How many there are along the axes [first, last).
  [[nodiscard]] std::int64_t count(int first, int last) const {
    std::int64_t product = 1;
    for (int axis = first; axis < last; ++axis) product *= countAlong(axis);
    return product;
  }
  [[nodiscard]] std::int64_t count() const { return count(0, axes_->rank()); }

  void setExtent(int axis, std::int64_t extent) { extents_[axis] = extent; }

  /// Sets the boxes' extent along an axis to at most `most`. If that cuts the axis, the pieces are near equal, and a
  /// multiple of `multiple` where there is room for one.
  void stretch(int axis, std::int64_t most, std::int64_t multiple = 1) {
    const std::int64_t whole = (*axes_)[axis].extent;
    if (whole <= most) {
      extents_[axis] = whole;
      return;
    }
    while (multiple > 1 && multiple > most) multiple /= 2;
    const std::int64_t widest = std::max<std::int64_t>(most / multiple * multiple, 1);
    extents_[axis] = roundUp(ceilDiv(whole, ceilDiv(whole, widest)), multiple);
  }

  /// Of the axes [first, last), takes in whole ones from the fastest, and part of one more, up to `most` elements.
  /// Gives the elements taken.
  std::int64_t fill(int first, int last, std::int64_t most, std::int64_t multiple) {
    std::int64_t taken = 1;
    for (int axis = last - 1; axis >= first; --axis) {
      stretch(axis, most, multiple);
      taken *= extents_[axis];
      if (axis == first || !spans(axis) || most < 2 * extents_[axis]) break;
      most /= extents_[axis];
    }
    return taken;
  }
  void fill(std::int64_t most, std::int64_t multiple = 1) { fill(0, axes_->rank(), most, multiple); }

  /// Narrows `axes`, a copy of the whole space's, to box `index` in c order, and moves the operands to its corner.
  void select(std::int64_t index, Axes& axes, std::span<Operand> operands) const {
    for (int axis = axes_->rank() - 1; axis >= 0; --axis) {
      const Axis& whole = (*axes_)[axis];
      std::int64_t start = 0;
      if (index != 0 && !spans(axis)) {
        const std::int64_t along = countAlong(axis);
        start = index % along * extents_[axis];
        index /= along;
        for (std::size_t k = 0; k < operands.size(); ++k) operands[k].shift(start * whole.strides[k]);
      }
      axes[axis].extent = std::min(extents_[axis], whole.extent - start);
    }
  }

 private:
  const Axes* axes_;
  std::int64_t extents_[kMaxRank];
};

}  // namespace tadpole::loops
