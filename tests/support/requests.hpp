// Makes up a call to any op but the random ones.
#pragma once

#include <functional>

#include "support/oracle.hpp"

namespace tadpole::test {

/// Makes an operand of these extents. For the inputs, `index` counts from 0; for the outputs it is -1.
using MakeTensor = std::function<Tensor(int index, const Extents& extents)>;

/// A call in one of the modes of its family, chosen at random, over an index space of these extents.
Request makeRequest(const OpRow& row, const Extents& extents, const Extents& dimensions, const MakeTensor& make,
                    Rng& rng);

/// The type that z usually has for an x of this type.
DataType usualOutputType(const OpRow& row, DataType x);

/// Tiny, odd, power-of-two and long axes in any order, with at most `most` elements.
Extents drawExtents(std::int64_t most, Rng& rng);
Extents drawDimensions(std::int64_t rank, Rng& rng);

/// Small integers, which tie; fractions; and with `specials`, the ends of the type, infinities and NaN.
Real drawValue(DataType type, bool specials, Rng& rng);

/// Changes one extent of one operand, often to 0. False if the call may still be a valid one.
bool tryBreakingShape(Request& request, Rng& rng);

/// Runs each scalar and pairwise op whose name starts with `prefix` on these pairs, against the reference.
void checkPairs(const BackendTest& backend, DataType type, const Values& xs, const Values& ys,
                const std::string& prefix = "");

}  // namespace tadpole::test
