// Lays arrays over an index space. Wherever extents must match, unit axes are left aside.
#pragma once

#include <span>

#include "core/array.hpp"
#include "core/device.hpp"
#include "helpers/tad.hpp"

namespace tadpole::core {

inline constexpr AxisSet kEveryAxis = ~AxisSet{0};

/// Makes `axes` those of an array, unit axes included, so that a dimension list counts them alike.
inline void spanArray(loops::Axes& axes, const Array& array) {
  axes.truncate(0);
  for (int axis = 0; axis < array.rank; ++axis) axes.push(array.extents[axis]);
}

/// Lays an array over the axes in `over`, broadcast along the others. False if the extents differ.
inline bool tryLay(loops::Axes& axes, int slot, const Array& array, AxisSet over = kEveryAxis) {
  int own = 0;
  for (int k = 0; k < axes.rank(); ++k) {
    axes[k].strides[slot] = 0;
    if (axes[k].extent == 1 || !contains(over, k)) continue;
    while (own < array.rank && array.extents[own] == 1) ++own;
    if (own == array.rank || array.extents[own] != axes[k].extent) return false;
    if (array.length != 0) axes[k].strides[slot] = array.strides[own];
    ++own;
  }
  while (own < array.rank && array.extents[own] == 1) ++own;
  return own == array.rank;
}

/// Throws, naming the extents that the array should have.
[[noreturn]] void failExtents(const loops::Axes& axes, const Array& array, AxisSet over);

inline void lay(loops::Axes& axes, int slot, const Array& array, AxisSet over = kEveryAxis) {
  if (!tryLay(axes, slot, array, over)) failExtents(axes, array, over);
}

/// Makes `axes` the shape that the inputs broadcast to, NumPy style, and lays them over it from slot 0.
void layBroadcast(loops::Axes& axes, std::span<const Array> inputs);

/// Lays an array that has one element per TAD, in c order and of any shape, over the kept axes.
void layPerTad(loops::Axes& axes, AxisSet kept, loops::Operand& operand, int slot, const Array& array, Device& device);

/// A dense copy of an array's elements in c order, in the device's scratch.
loops::Operand denseCopy(const Array& array, DataType type, Device& device);

/// Lays the linear index within the axes `over`, broadcast along the others.
void layPositions(loops::Axes& axes, int slot, AxisSet over = kEveryAxis, std::int64_t step = 1);

std::int64_t lengthOver(const loops::Axes& axes, AxisSet over);

}  // namespace tadpole::core
