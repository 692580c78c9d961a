#pragma once

#include "cpu/kernels.hpp"
#include "cpu/threads.hpp"
#include "loops/fused.hpp"

namespace tadpole::cpu {

/// Memory that will be wanted next, which a reduction asks for while it works on what is in the cache.
struct Lookahead {
  const std::byte* next;
  const std::byte* end;
};

/// How a plan runs. A slab of a larger call inherits these from that call. Only `streams`, which
/// follows from the shape, can change the order of a sum.
struct Execution {
  const Isa* isa;
  Team team;
  /// The data will not stay in the cache, so outputs bypass it.
  bool streams;
  Lookahead* lookahead = nullptr;
};

void runMap(const loops::MapPlan& plan, const Execution& execution);
/// The plan has no pivot and no epilogue.
void runReduction(const loops::ReducePlan& plan, const Execution& execution);
/// Leaves the states of such a plan's TADs in c order, in place of its results. It takes one thread.
void collectStates(const loops::ReducePlan& plan, const Execution& execution, States states);
void runFused(const loops::FusedPlan& plan, const Execution& execution);
/// The plan is an IsMax. `scratch` holds an index for each TAD.
void runIsMax(const loops::ReducePlan& plan, std::byte* scratch, const Execution& execution);

}  // namespace tadpole::cpu
