// Each family's rule: it checks a call, lays the operands over one index space and runs the plan.
#pragma once

#include "core/call.hpp"

namespace tadpole::core {

/// Picks among those below.
void execFamily(const Call& call);

void execScalar(const Call& call);
/// The pairwise, broadcast, transform and field families.
void execElementwise(const Call& call);
void execRandom(const Call& call);
void execReduction(const Call& call);
void execFillIsMax(const Call& call);

/// Checks the outputs of a map for overlap, copies the inputs that need it, and runs it unless it is empty.
void runMap(const Call& call, loops::MapPlan& plan, Device& device);

}  // namespace tadpole::core
