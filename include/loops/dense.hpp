// What src/cpu offers for small dense arrays, where setting up the general loops would take longer than the work. Both
// give false, and write nothing, for a size at which those loops pay.
#pragma once

#include <cstdint>
#include <span>

#include "plan.hpp"

namespace tadpole::cpu {

/// A map of up to two inputs, each a constant or adjacent elements that are read by value. The last one repeats after
/// `period` elements.
bool tryMapDense(const loops::Step& step, std::span<const loops::Operand> inputs, const loops::Operand& output,
                 std::int64_t length, std::int64_t period);

/// Reduces rows of one or two inputs. With `pivots`, y is the first element of each row.
bool tryReduceDense(const loops::Step& step, std::span<const loops::Operand> inputs, const loops::Operand& output,
                    std::int64_t rows, std::int64_t length, bool pivots);

}  // namespace tadpole::cpu
