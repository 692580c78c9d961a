// The common types as sets of real numbers, written without the library's own conversions.
#pragma once

#include <tadpole/helpers/data_type.hpp>

#include <cstddef>
#include <limits>
#include <vector>

namespace tadpole::test {

/// Holds every value of every common type exactly.
using Real = long double;
static_assert(std::numeric_limits<Real>::digits >= 64);
using Values = std::vector<Real>;
__extension__ using Whole = __int128;

inline constexpr Real kInf = std::numeric_limits<Real>::infinity();
inline constexpr Real kNan = std::numeric_limits<Real>::quiet_NaN();

/// The ends of an integer type or BOOL, and the largest finite magnitude of a float type.
Real lowestOf(DataType type);
Real highestOf(DataType type);

/// The gap between a float type's values around `value`.
Real ulpOf(DataType type, Real value);

Real wrapTo(DataType type, Whole value);
/// What Assign makes of a value that came from type `from`.
Real assignTo(DataType to, Real value, DataType from = DataType::DOUBLE);

/// The value must be one of the type's.
void encode(DataType type, Real value, std::byte* to);
Real decode(DataType type, const std::byte* from);

/// The type that operands compute in, with the 16-bit floats as FLOAT32.
DataType promoted(const std::vector<DataType>& types);

}  // namespace tadpole::test
