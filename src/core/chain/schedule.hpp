// Splits the nodes of a chain into passes.
#pragma once

#include <boost/container/small_vector.hpp>
#include <vector>

#include "core/chain/nodes.hpp"

namespace tadpole::core {

/// Nodes that fuse, in their order, or else the nodes of one call.
using Pass = boost::container::small_vector<const Node*, 16>;

inline std::span<const Node* const> spanOf(const Pass& pass) { return {pass.data(), pass.size()}; }

/// Running the passes in order has the effect of running the nodes in order.
std::vector<Pass> schedule(std::span<const Node> nodes, Temporaries& temporaries);

}  // namespace tadpole::core
