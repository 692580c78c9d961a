#pragma once

#include "loops/backends.hpp"

namespace tadpole::cuda {

/// Runs a plan in one pass if its TADs are short enough to be taken side by side, as a map takes its elements.
bool tryPlanes(const loops::ReducePlan& plan, Queue queue);

}  // namespace tadpole::cuda
