// What a random op declares about its inputs.
#pragma once

#include <cstdint>

#include "../math.hpp"

namespace tadpole::ops::random {

enum class Draw : std::uint8_t { Uniform, Normal, Position };

/// What a random op does with an array that the caller may leave out.
enum class OptionalArray : std::uint8_t {
  None,
  ReplacesParam,  ///< it is the second input, in place of param `param`
  ReplacesDraw,   ///< it is the first input, and the constant kGiven is set
  PerTrial        ///< it is the table of each trial's probability
};

/// How a random op's inputs come from the call.
struct RandomOperands {
  Draw first;
  /// How many arrays with z's shape follow as inputs.
  int arrays = 0;
  OptionalArray optional = OptionalArray::None;
  int param = 0;
  /// Two arrays become tables: candidates, and the running sum of their weights.
  bool choice = false;
  /// It takes z's linear index as its last input, to draw more from its Stream.
  bool streams = false;
  /// It reads z's length from the constant kLength.
  bool counts = false;

  /// Such ops compute in double, which holds every index and every table entry.
  [[nodiscard]] constexpr bool needsDouble() const { return first == Draw::Position || choice || streams; }
};

/// The constants that the engine sets for a random op. A table is the address of dense doubles on z's device.
enum RandomSlot : std::uint8_t { kGiven = 3, kLength = 3, kTable = 4, kSecondTable = 5, kSeed = 6, kPosition = 7 };

/// Replaces each weight with the sum up to and including it, which is NaN from a negative weight on.
TADPOLE_OP void accumulateWeights(double* weights, std::int64_t count) {
  double sum = 0;
  for (std::int64_t k = 0; k < count; ++k) weights[k] = sum += weights[k] < 0 ? math::kNan<double> : weights[k];
}

struct Generator {
  std::uint64_t seed;
  std::uint64_t position;
};

}  // namespace tadpole::ops::random
