#include "cpu/panels.hpp"

#include <utility>

#include "cpu/cursor.hpp"
#include "helpers/tad.hpp"

namespace tadpole::cpu {
namespace {

using loops::Axes;
using loops::IndexSpace;

/// A panel stays in the L2 cache, beside the source of the next.
constexpr std::int64_t kPanelBytes = 128 << 10;
/// Each of its columns reads this many adjacent bytes from the cache, and twice as many from memory.
constexpr std::int64_t kColumnBytes = 256;
constexpr std::int64_t kMostColumns = 4096;
/// With no more columns than this, a tile of a walk in order already takes in many rows.
constexpr std::int64_t kFewColumns = 16;

/// Rows a multiple of 4 KiB apart would share a few cache sets.
std::int64_t pitchOf(std::int64_t columns, int size) {
  return (ceilDiv(columns * size, kLineBytes) | 1) * kLineBytes / size;
}

}  // namespace

int PanelLayout::leadInput(const IndexSpace& space) {
  for (int input = 0; input < space.inputs; ++input) {
    if (!isTransposed(space, input)) continue;
    std::int64_t columns = 1;
    for (int axis = fastestAxis(space.axes, input) + 1; axis < space.axes.rank(); ++axis)
      columns *= space.axes[axis].extent;
    if (columns > kFewColumns) return input;
  }
  return -1;
}

PanelLayout::PanelLayout(const IndexSpace& space, bool streams) : space_(&space), boxes_(space.axes) {
  const Axes& axes = space.axes;
  const int lead = leadInput(space);
  const int size = space.operands[lead].size();

  // The output's fastest axes stay columns, however the input lies along them.
  int firstColumnAxis = axes.rank() - 1;
  for (std::int64_t columns = axes.back().extent; columns <= kFewColumns;) columns *= axes[--firstColumnAxis].extent;

  const std::int64_t columnBytes = (streams ? 2 : 1) * kColumnBytes;
  AxisSet isDown = 0;
  for (int axis = fastestAxis(axes, lead); axis < firstColumnAxis;) {
    down_[downRank_++] = axis;
    isDown |= AxisSet{1} << axis;
    boxes_.stretch(axis, columnBytes / size / rows_, kLineBytes / size);
    rows_ *= boxes_.extent(axis);
    if (!boxes_.spans(axis) || 2 * rows_ * size > columnBytes) break;
    const auto continuesRun = [&](const loops::Axis& outer) { return continues(outer, axes[axis], lead); };
    axis = static_cast<int>(std::ranges::find_if(axes, continuesRun) - axes.begin());
  }

  int widest = size;
  for (int input = 0; input < space.inputs; ++input) {
    if (goesThroughPanel(input)) widest = std::max(widest, space.operands[input].size());
  }
  std::int64_t columns = std::min(kPanelBytes / widest / rows_, kMostColumns);
  for (int axis = axes.rank() - 1; axis >= 0 && columns > 1; --axis) {
    if (contains(isDown, axis)) continue;
    boxes_.stretch(axis, columns, kLineBytes);
    columns = boxes_.spans(axis) ? columns / boxes_.extent(axis) : 1;
  }
}

std::int64_t PanelLayout::boxAt(std::int64_t turn) const {
  const int axis = down_[downRank_ - 1];
  const std::int64_t along = boxes_.countAlong(axis);
  const std::int64_t faster = boxes_.count(axis + 1, space_->axes.rank());
  const std::int64_t within = turn % (along * faster);
  return turn - within + (within % along * faster) + (within / along);
}

bool PanelLayout::goesThroughPanel(int input) const {
  const Axes& axes = space_->axes;
  if (!isTransposed(*space_, input) || fastestAxis(axes, input) != down_[0]) return false;
  for (int k = 1; k < downRank_; ++k) {
    if (!continues(axes[down_[k]], axes[down_[k - 1]], input)) return false;
  }
  return true;
}

Panels::Panels(const PanelLayout& layout, const Isa& isa) : layout_(&layout), isa_(&isa) {
  const std::int64_t columns = layout.boxes_.size() / layout.rows_;
  offsets_ = workspace_.take<std::int64_t>(columns);
  for (int input = 0; input < layout.space_->inputs; ++input) {
    const int size = layout.space_->operands[input].size();
    if (layout.goesThroughPanel(input)) panels_[input] = workspace_.take(layout.rows_ * pitchOf(columns, size) * size);
  }
}

Panels::Source Panels::sourceOf(std::int64_t box) const {
  IndexSpace space = *layout_->space_;
  layout_->boxes_.select(layout_->boxAt(box), space.axes, space.allOperands());
  Source source{space.axes};
  for (int input = 0; input < space.inputs; ++input) {
    if (panels_[input] == nullptr) continue;
    source.data[input] = space.operands[input].data;
    sortAxes(source.axes, [input](const loops::Axis& axis) { return std::abs(axis.strides[input]); });
  }
  return source;
}

void Panels::load(std::int64_t box) {
  const IndexSpace& space = *layout_->space_;
  axes_ = space.axes;
  std::copy_n(space.operands, space.operandCount(), operands_);
  layout_->boxes_.select(layout_->boxAt(box), axes_, {operands_, static_cast<std::size_t>(space.operandCount())});
  for (int input = 0; input < space.inputs; ++input) {
    if (panels_[input] != nullptr) transpose(input);
  }
}

void Panels::transpose(int input) {
  const std::span<const int> down(layout_->down_, layout_->downRank_);
  Axes across = axes_;
  Grid grid{1, 0, axes_[down[0]].strides[input], 0};
  for (const int axis : down) grid.rows *= std::exchange(across[axis].extent, 1);
  grid.columns = across.length();

  const int size = operands_[input].size();
  const std::int64_t pitch = pitchOf(grid.columns, size);
  Cursor columns;
  columns.reset(across, input);
  if (columns.isOneRun()) {
    grid.columnStride = columns.step();
    isa_->movers(size).gather(operands_[input].data, grid, panels_[input], pitch);
  } else {
    columns.listOffsets(grid.columns, offsets_);
    isa_->movers(size).gatherColumns(operands_[input].data, grid, offsets_, panels_[input], pitch);
  }

  operands_[input].data = panels_[input];
  across.layDensely(input);
  for (int axis = 0; axis < axes_.rank(); ++axis) axes_[axis].strides[input] = across[axis].strides[input];
  std::int64_t step = pitch;
  for (const int axis : down) {
    axes_[axis].strides[input] = step;
    step *= axes_[axis].extent;
  }
}

}  // namespace tadpole::cpu
