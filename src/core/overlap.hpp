// Rule 7 of docs/calls.md: a result is as if all inputs were read first.
#pragma once

#include <span>

#include "core/device.hpp"
#include "loops/axes.hpp"

namespace tadpole::core {

/// Whether two points of `axes` may be one element of an operand, leaving aside the axes that `skipped` marks.
bool mayOverlapItself(const loops::Axes& axes, int slot, std::uint32_t skipped = 0);

/// Whether two operands in memory may share a byte. False is certain; true is too, unless the search gave up.
bool mayOverlap(const loops::Axes& axes, std::span<const loops::Operand> operands, int first, int second);

/// Whether two operands are the same elements at the same coordinates, so that one can be updated in place.
bool coincide(const loops::Axes& axes, std::span<const loops::Operand> operands, int first, int second);

/// Copies each of the first `inputs` operands that writing the others would change under us.
void detachInputs(loops::Axes& axes, std::span<loops::Operand> operands, int inputs, Device& device);

}  // namespace tadpole::core
