// A reduction with a pivot or an epilogue, as plain reductions and a map. The CPU runs these on one cache-sized slab
// after another; the GPU runs them where a TAD does not fit on chip.
#pragma once

#include <cstddef>

#include "boxes.hpp"
#include "plan.hpp"

namespace tadpole::loops {

inline bool hasPasses(const ReducePlan& plan) { return plan.pivot || plan.epilogue; }

/// The scratch that runInPasses needs: a pivot and a result for each TAD.
inline constexpr std::int64_t kPassBytesPerTad = 16;

/// The reduction alone, with its results in c order over the kept axes.
inline ReducePlan plainReduction(const ReducePlan& plan, std::byte* results, DataType type) {
  ReducePlan pass = plan;
  pass.pivot.reset();
  pass.epilogue.reset();
  pass.operands[ReducePlan::kZ] = Operand::memory(results, type);
  pass.kept.layDensely(ReducePlan::kZ);
  pass.tad.broadcast(ReducePlan::kZ);
  return pass;
}

namespace detail {

/// `reduction` is the pass that has just left a result per TAD.
inline MapPlan epilogueOf(const ReducePlan& plan, ops::OpId op, const ReducePlan& reduction) {
  MapPlan map;
  map.step = {op, plan.selects() ? plan.indexType() : plan.step.type, plan.step.cost, {}};
  const int first = plan.selects() ? ReducePlan::kY : ReducePlan::kX;
  map.inputs = ReducePlan::kOperands - first;
  map.outputs = 1;
  map.generator = {};
  std::copy_n(reduction.operands + first, map.inputs, map.operands);
  map.operands[map.inputs] = plan.operands[ReducePlan::kZ];
  const auto append = [&](const Axes& ofReduction, const Axes& ofPlan) {
    for (int k = 0; k < ofPlan.rank(); ++k) {
      if (ofPlan[k].extent == 1) continue;
      Axis& axis = map.axes.push(ofPlan[k].extent);
      std::copy_n(ofReduction[k].strides + first, map.inputs, axis.strides);
      axis.strides[map.inputs] = ofPlan[k].strides[ReducePlan::kZ];
    }
  };
  append(reduction.kept, plan.kept);
  append(reduction.tad, plan.tad);
  arrange(map);
  return map;
}

}  // namespace detail

/// Calls `run` with each pass, a ReducePlan or a MapPlan. `scratch` holds kPassBytesPerTad for each TAD.
template <class Run>
void runInPasses(const ReducePlan& plan, std::byte* scratch, Run run) {
  std::byte* results = scratch + (plan.kept.length() * kPassBytesPerTad / 2);
  ReducePlan reduction = plan;
  reduction.pivot.reset();
  if (plan.epilogue) reduction = plainReduction(plan, results, plan.selects() ? plan.indexType() : plan.step.type);
  if (plan.pivot) {
    ReducePlan pivot = plainReduction(plan, scratch, plan.step.type);
    pivot.step.op = *plan.pivot;
    pivot.step.cost = 1;
    Boxes start(plan.tad);
    start.fill(plan.pivotLength);
    start.select(0, pivot.tad, {});
    arrange(pivot);
    run(pivot);
    reduction.operands[ReducePlan::kY] = Operand::memory(scratch, plan.step.type);
    reduction.kept.layDensely(ReducePlan::kY);
  }
  if (!plan.epilogue) return run(reduction);
  const MapPlan map = detail::epilogueOf(plan, *plan.epilogue, reduction);
  arrange(reduction);
  run(reduction);
  run(map);
}

}  // namespace tadpole::loops
