// Whether some nodes can share a pass, and the plan of that pass.
#pragma once

#include <span>

#include "core/chain/nodes.hpp"
#include "loops/fused.hpp"

namespace tadpole::core {

/// Fills `plan` with the nodes, taken in this order. A temporary is an operand of it, at its stand-in address, only if
/// other nodes write it or read it. False if the nodes need several passes.
bool fuse(std::span<const Node* const> nodes, Temporaries& temporaries, loops::FusedPlan& plan);

/// Whether `map` has one element for each of the TADs of `reduction`.
bool mapsResultsOf(const Node& map, const Node& reduction);

}  // namespace tadpole::core
