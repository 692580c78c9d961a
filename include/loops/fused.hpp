// Several ops that share one pass over an index space.
#pragma once

#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <span>

#include "plan.hpp"

namespace tadpole::loops {

inline constexpr int kMaxInstructions = 32;
inline constexpr int kMaxValues = 80;
inline constexpr int kMaxReductions = 6;

struct Value {
  enum Origin : std::uint8_t { kInput, kConstant, kResult };

  Origin origin;
  DataType type;
  /// It has one element per TAD. Never set in a plan without reductions.
  bool perTad;
  /// How many reductions, one after another, lead up to it.
  std::uint8_t round;
  std::uint8_t operand;  ///< of an input
  std::int64_t bits;     ///< of a constant
};

/// Its inputs convert to the step's type, and its results to those of its outputs. The identity converts directly.
struct Instruction {
  /// In the order that they have within a round.
  enum Kind : std::uint8_t { kMapPerTad, kMap, kReduction };

  Step step;
  Kind kind;
  std::uint8_t round;
  std::uint8_t inputs, outputs;
  std::uint8_t values[kMaxOperands];  ///< the inputs, then the outputs

  [[nodiscard]] std::span<const std::uint8_t> read() const { return {values, inputs}; }
  [[nodiscard]] std::span<const std::uint8_t> written() const { return {values + inputs, outputs}; }
};

/// The axes are [outer][TAD][inner], the inner ones being those that lie between a TAD's elements in memory. An index
/// op's positions count the TAD's axes in c order. An output that has the address of an input replaces its elements.
struct FusedPlan : IndexSpace {
  /// Equal if nothing is reduced.
  int tadBegin, tadEnd;
  boost::container::static_vector<Value, kMaxValues> values;
  /// By round, and within a round by kind.
  boost::container::static_vector<Instruction, kMaxInstructions> instructions;
  /// By operand: the result that an output gets.
  std::uint8_t stored[kMaxOperands];
  /// If not, a TAD may be cut into parts: there are maps of elements, and reductions that each go to one output.
  bool needsWholeTads;

  [[nodiscard]] bool reduces() const { return tadBegin != tadEnd; }
  [[nodiscard]] bool isTadAxis(int axis) const { return axis >= tadBegin && axis < tadEnd; }
  [[nodiscard]] std::int64_t tadLength() const { return axes.length(tadBegin, tadEnd); }
  [[nodiscard]] std::int64_t innerLength() const { return axes.length(tadEnd, axes.rank()); }

  /// The first output that gets a value, or -1.
  [[nodiscard]] int outputOf(int value) const {
    const std::uint8_t* found = std::find(stored + inputs, stored + operandCount(), value);
    return found == stored + operandCount() ? -1 : static_cast<int>(found - stored);
  }
};

}  // namespace tadpole::loops
