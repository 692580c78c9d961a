// The CPU backend's entry points: how many threads a plan gets, and slabs for the plans with several passes.
#include "cpu/loops.hpp"
#include "cpu/threads.hpp"
#include "cpu/workspace.hpp"
#include "loops/backends.hpp"
#include "loops/passes.hpp"

namespace tadpole::cpu {
namespace {

using loops::MapPlan;
using loops::ReducePlan;

/// A slab's passes find it in the L2 cache.
constexpr std::int64_t kSlabBytes = 128 << 10;
constexpr std::int64_t kMostSlabTads = 4096;
/// Columns come in pieces long enough for the prefetcher, even if the slab outgrows the cache.
constexpr std::int64_t kLeastColumnBytes = 2048;

/// Caps a count of elements, so that a broadcast one of any size can be multiplied by sizes and costs.
std::int64_t capped(std::int64_t elements) { return std::min(elements, std::int64_t{1} << 40); }

/// Calls body(execution) with the kernels and the threads for this much work.
template <class Body>
void withExecution(std::int64_t elements, std::int64_t bytesEach, std::int64_t cost, Body body) {
  // Arithmetic costs as much on narrow elements as on floats.
  const ThreadGrant grant(capped(elements) * std::max<std::int64_t>(bytesEach, cost > 1 ? 8 * cost : 0));
  body(Execution{&activeIsa(), grant.team(), outgrowsCache(capped(elements) * bytesEach)});
}

std::int64_t bytesPerElement(const loops::IndexSpace& space) {
  std::int64_t bytes = 0;
  for (int k = 0; k < space.operandCount(); ++k) {
    if (space.operands[k].source == loops::Source::Memory) bytes += space.operands[k].size();
  }
  return bytes;
}

void runInSlabs(const ReducePlan& plan, const Execution& execution) {
  const std::int64_t size = plan.operands[ReducePlan::kX].size();
  const std::int64_t fewest = isColumnwise(plan) ? std::min(kLeastColumnBytes / size, plan.kept.back().extent) : 1;
  loops::Boxes slabs(plan.kept);
  slabs.fill(std::clamp(kSlabBytes / size / plan.tad.length(), fewest, kMostSlabTads), kLineBytes);

  // Threads share the slabs if there are plenty, and otherwise each slab's passes.
  const std::int64_t count = slabs.count();
  const bool sharesSlabs =
      count >= std::int64_t{4} * execution.team.threads || slabs.size() * plan.tad.length() * size <= kSlabBytes;
  const Execution ofPasses{execution.isa, sharesSlabs ? Team{} : execution.team, execution.streams};
  parallelFor(sharesSlabs ? execution.team : Team{}, count, [&](std::int64_t index) {
    ReducePlan slab = plan;
    slabs.select(index, slab.kept, slab.operands);
    Workspace workspace;
    std::byte* scratch = workspace.take(slabs.size() * loops::kPassBytesPerTad);
    if (plan.selects()) return runIsMax(slab, scratch, ofPasses);
    runInPasses(slab, scratch, [&]<class Pass>(const Pass& pass) {
      if constexpr (std::same_as<Pass, MapPlan>) {
        runMap(pass, ofPasses);
      } else {
        runReduction(pass, ofPasses);
      }
    });
  });
}

}  // namespace

void run(const MapPlan& plan) {
  withExecution(plan.axes.length(), bytesPerElement(plan), plan.step.cost,
                [&](const Execution& execution) { runMap(plan, execution); });
}

void run(const loops::FusedPlan& plan) {
  std::int64_t cost = 0;
  for (const loops::Instruction& instruction : plan.instructions) cost += instruction.step.cost;
  withExecution(plan.axes.length(), bytesPerElement(plan), ceilDiv<std::int64_t>(cost, 2),
                [&](const Execution& execution) { runFused(plan, execution); });
}

void run(const ReducePlan& plan) {
  const auto& operands = plan.operands;
  const bool readsY = operands[ReducePlan::kY].source == loops::Source::Memory;
  const std::int64_t bytes =
      (operands[ReducePlan::kX].size() * (readsY ? 2 : 1)) + (plan.epilogue ? operands[ReducePlan::kZ].size() : 0);
  const std::int64_t tads = capped(plan.kept.length());
  const std::int64_t elements = tads * std::min(plan.tad.length(), capped(INT64_MAX) / tads);
  withExecution(elements, bytes, plan.step.cost, [&](const Execution& execution) {
    hasPasses(plan) ? runInSlabs(plan, execution) : runReduction(plan, execution);
  });
}

void accumulateInPlace(double* values, std::int64_t count) { ops::random::accumulateWeights(values, count); }

}  // namespace tadpole::cpu
