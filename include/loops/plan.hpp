// What a backend receives: a checked call, laid over sorted and merged axes. Its outputs overlap nothing, except an
// input that has the very same elements at the same coordinates. No plan is empty.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "../ops/families.hpp"
#include "../ops/random/operands.hpp"
#include "../ops/reduce/reduction.hpp"
#include "axes.hpp"

namespace tadpole::loops {

/// An op, ready to run.
struct Step {
  /// See ops::firstRowWith.
  ops::OpId op;
  /// One of TADPOLE_KERNEL_TYPES.
  DataType type;
  /// Its arithmetic per element, in multiples of an addition's. It decides when threads pay.
  int cost;
  ops::Constants constants;
};

inline constexpr int kOutOfLineCost = 16;

inline constexpr ops::OpId kAdd{ops::Family::Scalar, 0};
inline constexpr ops::OpId kMultiply{ops::Family::Scalar, 2};
inline constexpr ops::OpId kReciprocal{ops::Family::TransformSame, 11};
inline constexpr ops::OpId kIdentity{ops::Family::TransformSame, 15};
inline constexpr ops::OpId kEqualTo{ops::Family::ScalarBool, 0};
inline constexpr ops::OpId kMean{ops::Family::ReduceFloat, 0};
inline constexpr ops::OpId kAbsoluteMax{ops::Family::ReduceFloat, 4};
inline constexpr ops::OpId kSum{ops::Family::ReduceSame, 0};
inline constexpr ops::OpId kMax{ops::Family::ReduceSame, 1};
inline constexpr ops::OpId kAbsoluteMin{ops::Family::ReduceSame, 6};
inline constexpr ops::OpId kSoftMax{ops::Family::Softmax, 0};
inline constexpr ops::OpId kSoftMaxTerm{ops::Family::Epilogue, 2};

/// Operands laid over axes.
struct IndexSpace {
  int inputs;
  int outputs;
  Operand operands[kMaxOperands];  ///< the inputs, then the outputs
  Axes axes;

  [[nodiscard]] int operandCount() const { return inputs + outputs; }
  std::span<Operand> allOperands() { return {operands, static_cast<std::size_t>(operandCount())}; }
};

/// outputs = op(inputs), at every point of the axes. Those are in the memory order of the first output, which runs
/// forwards.
struct MapPlan : IndexSpace {
  Step step;
  ops::random::Generator generator;
};

/// z = op(x[, y]) over the TAD at every point of the kept axes, and perhaps a map of that TAD with the result.
struct ReducePlan {
  enum Role : std::uint8_t { kX, kY, kZ, kOperands };

  Step step;
  /// y is the second array, an index op's positions, or a constant that the op ignores.
  Operand operands[kOperands];
  /// If set, y is not given: it is this reduction of x, over about the first `pivotLength` elements of each TAD.
  std::optional<ops::OpId> pivot;
  std::int64_t pivotLength;
  /// If set, z has x's shape, and is this map of (position, result) for an index op, or else of (x, y, result).
  std::optional<ops::OpId> epilogue;
  /// Both in the memory order of x. Where an index op's positions do not rise in that order, the last TAD axis is long.
  Axes kept;
  Axes tad;

  [[nodiscard]] bool selects() const { return operands[kY].source == Source::Position; }
  /// Whether an index op's positions, if there are any, go by one step through the TAD's axes.
  [[nodiscard]] bool hasEvenPositions() const {
    const auto breaks = [](const Axis& outer, const Axis& inner) { return !continues(outer, inner, kY); };
    return !selects() || std::adjacent_find(tad.begin(), tad.end(), breaks) == tad.end();
  }
  /// The type of an index op's positions and results.
  [[nodiscard]] DataType indexType() const { return sizeOf(step.type) == 8 ? DataType::INT64 : DataType::INT32; }
};

/// Sorts and merges the axes of a plan whose operands have been laid over them.
inline void arrange(MapPlan& plan) {
  const int lead = plan.inputs;
  walkForwards(plan.axes, plan.allOperands(), lead);
  sortAxes(plan.axes, [lead](const Axis& axis) { return axis.strides[lead]; });
  mergeAxes(plan.axes, plan.operandCount());
}

/// The map z = x, with no axes yet.
inline MapPlan assignment(const Operand& x, const Operand& z) {
  MapPlan plan;
  plan.step = {kIdentity, kernelTypeOf(x.type), 1, {}};
  plan.inputs = plan.outputs = 1;
  plan.operands[0] = x;
  plan.operands[0].reading = ops::Reading::Value;
  plan.operands[1] = z;
  plan.generator = {};
  return plan;
}

/// Points an input of `axes` at scratch, and gives the map that fills it. Broadcast axes stay broadcast.
inline MapPlan copyOfInput(Axes& axes, Operand& input, int slot, const Operand& scratch) {
  MapPlan copy = assignment(input, scratch);
  std::int64_t step = 1;
  for (int k = axes.rank() - 1; k >= 0; --k) {
    Axis& axis = axes[k];
    if (axis.strides[slot] == 0) continue;
    copy.axes.push({axis.extent, {axis.strides[slot], step}});
    axis.strides[slot] = step;
    step *= axis.extent;
  }
  arrange(copy);
  input.data = scratch.data;
  input.type = scratch.type;
  return copy;
}

/// How far apart in memory the inputs of a reduction lie along an axis. One that moves neither counts as slowest.
inline std::int64_t inputStride(const Axis& axis) {
  const std::int64_t x = axis.strides[ReducePlan::kX];
  const std::int64_t stride = x != 0 ? x : axis.strides[ReducePlan::kY];
  return stride != 0 ? std::abs(stride) : INT64_MAX;
}

/// Shorter runs than this are not worth following in memory order at the price of positions out of order.
inline constexpr std::int64_t kLongRun = 128;

inline void arrange(ReducePlan& plan) {
  walkForwards(plan.kept, plan.operands, ReducePlan::kX);
  if (!plan.selects()) walkForwards(plan.tad, plan.operands, ReducePlan::kX);
  for (Axes* axes : {&plan.kept, &plan.tad}) {
    sortAxes(*axes, inputStride);
    mergeAxes(*axes, ReducePlan::kOperands);
  }
  if (plan.selects() && plan.tad.rank() > 1 && plan.tad.back().extent < kLongRun) {
    sortAxes(plan.tad, [](const Axis& axis) { return axis.strides[ReducePlan::kY]; });
    mergeAxes(plan.tad, ReducePlan::kOperands);
  }
}

/// Of the first `rank` axes, the one along which an operand's elements lie closest, or -1 if it is broadcast along all.
inline int fastestAxis(const Axes& axes, int operand, int rank = kMaxRank) {
  int fastest = -1;
  for (int axis = 0; axis < std::min(rank, axes.rank()); ++axis) {
    const std::int64_t stride = std::abs(axes[axis].strides[operand]);
    if (stride != 0 && (fastest < 0 || stride <= std::abs(axes[fastest].strides[operand]))) fastest = axis;
  }
  return fastest;
}

/// Whether walking the axes in order would jump through an input's memory: the transposed case.
inline bool isTransposed(const IndexSpace& space, int input) {
  return space.operands[input].source == Source::Memory && space.axes.back().strides[input] != 0 &&
         fastestAxis(space.axes, input) != space.axes.rank() - 1;
}

/// Whether neighbouring TADs lie closer than a TAD's own elements: the case of columns rather than rows.
inline bool isColumnwise(const ReducePlan& plan) {
  const Axis& kept = plan.kept.back();
  return kept.extent > 1 && (plan.tad.back().extent == 1 || inputStride(kept) < inputStride(plan.tad.back()));
}

}  // namespace tadpole::loops
