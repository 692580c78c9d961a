// IsMax on the CPU: zeros, and then one store per TAD. That is less work than comparing each element's position.
#include "cpu/cursor.hpp"
#include "cpu/loops.hpp"
#include "helpers/dispatch.hpp"
#include "loops/passes.hpp"

namespace tadpole::cpu {
namespace {

using loops::Operand;
using loops::ReducePlan;
using enum ReducePlan::Role;

/// In shorter TADs, the marks would bring back too many of the lines that streaming had sent past the cache.
constexpr std::int64_t kStreamedTadBytes = 1024;

void fillWithZeros(const ReducePlan& plan, Execution execution) {
  const Operand& z = plan.operands[kZ];
  loops::MapPlan fill = assignment(Operand::generated(loops::Source::Constant, DataType::UINT8), z);
  for (const loops::Axes* axes : {&plan.kept, &plan.tad}) {
    for (const loops::Axis& axis : *axes) {
      if (axis.extent > 1) fill.axes.push({axis.extent, {0, axis.strides[kZ]}});
    }
  }
  arrange(fill);
  execution.streams &= plan.tad.length() * z.size() >= kStreamedTadBytes;
  runMap(fill, execution);
}

std::int64_t offsetInZ(const loops::Axes& tad, std::int64_t position) {
  if (tad.rank() == 1) return position * tad[0].strides[kZ];
  std::int64_t offset = 0;
  for (const loops::Axis& axis : tad) offset += position / axis.strides[kY] % axis.extent * axis.strides[kZ];
  return offset;
}

template <class Index, class Z>
void mark(const ReducePlan& plan, const std::byte* picks) {
  const auto* pick = reinterpret_cast<const Index*>(picks);
  auto* z = reinterpret_cast<Z*>(plan.operands[kZ].data);
  Cursor tads;
  tads.reset(plan.kept, kZ);
  tads.walk(plan.kept.length(), [&](std::int64_t first, const Grid grid, std::int64_t /*done*/) {
    for (std::int64_t row = 0; row < grid.rows; ++row) {
      for (std::int64_t column = 0; column < grid.columns; ++column, ++pick) {
        if (*pick >= 0)
          z[first + (row * grid.rowStride) + (column * grid.columnStride) + offsetInZ(plan.tad, *pick)] =
              convert<Z>(1.0F);
      }
    }
  });
}

}  // namespace

void runIsMax(const ReducePlan& plan, std::byte* scratch, const Execution& execution) {
  ReducePlan picking = plainReduction(plan, scratch, plan.indexType());
  arrange(picking);
  runReduction(picking, execution);
  fillWithZeros(plan, execution);
  const bool wide = plan.indexType() == DataType::INT64;
  BUILD_SINGLE_SELECTOR(plan.operands[kZ].type, Z, TADPOLE_COMMON_TYPES,
                        wide ? mark<std::int64_t, Z>(plan, scratch) : mark<std::int32_t, Z>(plan, scratch));
}

}  // namespace tadpole::cpu
