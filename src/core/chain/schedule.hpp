// Splits the nodes of a chain into passes.
#pragma once

#include <boost/container/small_vector.hpp>
#include <memory>
#include <vector>

#include "core/chain/nodes.hpp"
#include "loops/fused.hpp"

namespace tadpole::core {

/// Nodes in the order in which they run.
using Group = boost::container::small_vector<const Node*, 16>;

inline std::span<const Node* const> spanOf(const Group& group) { return {group.data(), group.size()}; }

struct Pass {
  Group nodes;
  /// Null for a node that fuses with nothing, and is all of its call.
  std::unique_ptr<loops::FusedPlan> plan;
};

/// Running the passes in order has the effect of running the nodes in order.
std::vector<Pass> schedule(std::span<const Node> nodes, Temporaries& temporaries);

}  // namespace tadpole::core
