#include "core/layout.hpp"

#include <vector>

#include "core/status.hpp"

namespace tadpole::core {

using loops::Axes;

void failExtents(const Axes& axes, const Array& array, AxisSet over) {
  std::vector<std::int64_t> wanted;
  for (int k = 0; k < axes.rank(); ++k) {
    if (contains(over, k)) wanted.push_back(axes[k].extent);
  }
  fail(array, " must have extents ", formatExtents(wanted));
}

void layBroadcast(Axes& axes, std::span<const Array> inputs) {
  const int rank = std::ranges::max(inputs, {}, &Array::rank).rank;
  axes.truncate(0);
  for (int k = 0; k < rank; ++k) {
    loops::Axis& axis = axes.push(1);
    const Array* setter = nullptr;
    for (std::size_t slot = 0; slot < inputs.size(); ++slot) {
      const Array& input = inputs[slot];
      const int own = k - (rank - input.rank);
      if (own < 0 || input.extents[own] == 1) continue;
      if (setter != nullptr && input.extents[own] != axis.extent) fail(*setter, " and ", input, " do not broadcast");
      setter = &input;
      axis.extent = input.extents[own];
      axis.strides[slot] = input.strides[own];
    }
  }
}

std::int64_t lengthOver(const Axes& axes, AxisSet over) {
  std::int64_t product = 1;
  for (int k = 0; k < axes.rank(); ++k) product *= contains(over, k) ? axes[k].extent : 1;
  return product;
}

void layPositions(Axes& axes, int slot, AxisSet over, std::int64_t step) {
  for (int k = axes.rank() - 1; k >= 0; --k) {
    const bool counts = contains(over, k) && axes[k].extent != 1;
    axes[k].strides[slot] = counts ? step : 0;
    if (counts) step *= axes[k].extent;
  }
}

loops::Operand denseCopy(const Array& array, DataType type, Device& device) {
  loops::MapPlan copy = assignment(array.operand(), device.scratch(array.length, type));
  spanArray(copy.axes, array);
  lay(copy.axes, 0, array);
  layPositions(copy.axes, 1);
  arrange(copy);
  device.run(copy);
  return copy.operands[1];
}

void layPerTad(Axes& axes, AxisSet kept, loops::Operand& operand, int slot, const Array& array, Device& device) {
  if (tryLay(axes, slot, array, kept)) return;
  if (const std::int64_t tads = lengthOver(axes, kept); array.length != tads) {
    fail(array, " must have one element for each of the ", tads, " TADs");
  }
  if (array.length == 0) return;
  const auto rank = static_cast<std::size_t>(array.rank);
  std::int64_t step = tadpole::detail::constantStep({array.extents, rank}, {array.strides, rank}, Order::C);
  if (step == 0) {
    operand.data = denseCopy(array, array.type, device).data;
    step = 1;
  }
  layPositions(axes, slot, kept, step);
}

}  // namespace tadpole::core
