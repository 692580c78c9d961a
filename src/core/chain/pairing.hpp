// Some reductions of a map's result are an op of two arrays already, which needs no tile in between.
#pragma once

#include <vector>

#include "core/chain/nodes.hpp"

namespace tadpole::core {

/// Replaces a sum of products with Dot, and a norm of differences with the distance. The reads have been counted.
void pairReductions(std::vector<Node>& nodes, Temporaries& temporaries);

}  // namespace tadpole::core
