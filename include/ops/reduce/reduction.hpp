// What a reduction declares about itself.
#pragma once

#include <cstdint>

namespace tadpole::ops::reduce {

/// What the second operand of a one-array reduction is: a value per TAD, found beforehand.
enum class Pivot : std::uint8_t {
  None,
  NearMean,  ///< the first element, or for a long TAD the mean of its start
  Max,
  LargestPower  ///< the largest magnitude, or if p0 is negative the smallest
};

/// The base of a reduction. It adds `State<T>`, `step(constants, state, x[, y])` and `finish(constants, state, n)`.
template <int Inputs, Pivot P = Pivot::None>
struct Reduction {
  static constexpr int kInputs = Inputs;
  static constexpr Pivot kPivot = P;
  /// The result for no elements, converted to the compute type as Assign does.
  static constexpr double kOfNothing = 0;
};

}  // namespace tadpole::ops::reduce
