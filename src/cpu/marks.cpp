// IsMax on the CPU: zeros, and then one store per TAD. That is less work than comparing each element's position.
#include <boost/container/static_vector.hpp>
#include <utility>

#include "cpu/cursor.hpp"
#include "cpu/loops.hpp"
#include "cpu/workspace.hpp"
#include "helpers/dispatch.hpp"
#include "loops/passes.hpp"

namespace tadpole::cpu {
namespace {

using loops::Operand;
using loops::ReducePlan;
using enum ReducePlan::Role;

/// In shorter TADs, the marks would bring back too many of the lines that streaming had sent past the cache.
constexpr std::int64_t kStreamedTadBytes = 1024;
constexpr std::int64_t kMostScratchBytes = 256 << 10;

loops::MapPlan fillWithZeros(const ReducePlan& plan) {
  loops::MapPlan map =
      assignment(Operand::generated(loops::Source::Constant, plan.operands[kZ].type), plan.operands[kZ]);
  for (const loops::Axes* axes : {&plan.kept, &plan.tad}) {
    for (const loops::Axis& axis : *axes) {
      if (axis.extent > 1) map.axes.push({axis.extent, {0, axis.strides[kZ]}});
    }
  }
  arrange(map);
  return map;
}

std::int64_t offsetInZ(const loops::Axes& tad, std::int64_t position) {
  std::int64_t offset = 0;
  for (const loops::Axis& axis : tad) offset += position / axis.strides[kY] % axis.extent * axis.strides[kZ];
  return offset;
}

template <class Index, class Z>
void mark(const ReducePlan& plan, const std::byte* picks) {
  Cursor tads;
  tads.reset(plan.kept, kZ);
  tads.walk(plan.kept.length(), [&](std::int64_t first, const Grid grid, std::int64_t done) {
    const auto* pick = reinterpret_cast<const Index*>(picks) + done;
    Z* const corner = reinterpret_cast<Z*>(plan.operands[kZ].data) + first;
    const bool oneAxis = plan.tad.rank() == 1;
    const std::int64_t step = plan.tad[0].strides[kZ];
    for (std::int64_t row = 0; row < grid.rows; ++row) {
      Z* z = corner + (row * grid.rowStride);
      for (const Index* end = pick + grid.columns; pick != end; ++pick, z += grid.columnStride) {
        if (*pick >= 0) z[oneAxis ? *pick * step : offsetInZ(plan.tad, *pick)] = convert<Z>(1.0F);
      }
    }
  });
}

void fillAndMark(const ReducePlan& plan, const std::byte* picks, const Execution& execution) {
  runMap(fillWithZeros(plan), execution);
  const bool wide = plan.indexType() == DataType::INT64;
  BUILD_SINGLE_SELECTOR(plan.operands[kZ].type, Z, TADPOLE_COMMON_TYPES,
                        wide ? mark<std::int64_t, Z>(plan, picks) : mark<std::int32_t, Z>(plan, picks));
}

/// Marks short TADs in the cache, and streams them from there.
void markThroughScratch(const ReducePlan& plan, const std::byte* picks, const Execution& execution) {
  const Operand& z = plan.operands[kZ];
  Workspace workspace;
  ReducePlan cached = plan;
  cached.operands[kZ].data = workspace.take(plan.kept.length() * plan.tad.length() * z.size());
  boost::container::static_vector<loops::Axis*, kMaxRank> order;
  for (loops::Axes* axes : {&cached.kept, &cached.tad}) {
    for (loops::Axis& axis : *axes) {
      if (axis.extent > 1) order.push_back(&axis);
    }
  }
  std::ranges::sort(order, {}, [](const loops::Axis* axis) { return std::abs(axis->strides[kZ]); });
  loops::MapPlan copy = assignment(cached.operands[kZ], z);
  std::int64_t step = 1;
  for (loops::Axis* axis : order) {
    copy.axes.push({axis->extent, {step, std::exchange(axis->strides[kZ], step)}});
    step *= axis->extent;
  }
  arrange(copy);
  fillAndMark(cached, picks, {execution.isa, {}, false});
  runMap(copy, execution);
}

}  // namespace

void runIsMax(const ReducePlan& plan, std::byte* scratch, const Execution& execution) {
  ReducePlan picking = plainReduction(plan, scratch, plan.indexType());
  arrange(picking);
  runReduction(picking, execution);
  Execution ofMarks = execution;
  ofMarks.streams &= plan.tad.length() * plan.operands[kZ].size() >= kStreamedTadBytes;
  const bool isCached = ofMarks.streams != execution.streams &&
                        plan.kept.length() * plan.tad.length() * plan.operands[kZ].size() <= kMostScratchBytes;
  isCached ? markThroughScratch(plan, scratch, execution) : fillAndMark(plan, scratch, ofMarks);
}

}  // namespace tadpole::cpu
