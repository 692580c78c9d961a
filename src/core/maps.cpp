// The rules of the map families.
#include <optional>

#include "core/families.hpp"
#include "core/layout.hpp"
#include "core/overlap.hpp"
#include "core/status.hpp"
#include "core/types.hpp"
#include "loops/dense.hpp"

namespace tadpole::core {
namespace {

using loops::MapPlan;
using loops::Operand;
using ops::Family;
using ops::Reading;

Reading readingOf(const Call& call, std::size_t input) {
  if (input > 1) return Reading::Value;
  return input == 0 ? call.op().spec->x : call.op().spec->y;
}

bool isCount(Reading reading) { return reading == Reading::ShiftCount || reading == Reading::RotationCount; }

bool promotesWithOutputs(const Call& call) {
  const Family family = call.family();
  return family != Family::ScalarBool && family != Family::PairwiseBool && family != Family::BroadcastBool &&
         family != Family::TransformBool && family != Family::TransformAny && !isCount(call.op().spec->y);
}

DataType computeTypeOf(const Call& call, std::span<const Array> inputs) {
  Promotion promotion;
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    const Reading reading = readingOf(call, k);
    if (reading == Reading::Value) promotion.add(inputs[k].type);
    if (isCount(reading) && isFloat(inputs[k].type)) {
      fail("the count ", inputs[k].name, " must be an integer, not ", nameOf(inputs[k].type));
    }
  }
  if (promotesWithOutputs(call)) {
    for (const Array& output : call.outputs()) promotion.add(output.type);
  }
  return promotion.type();
}

void setOperands(const Call& call, MapPlan& plan) {
  plan.inputs = 0;
  plan.outputs = 0;
  plan.generator = {};
  for (const Array& input : call.inputs()) {
    plan.operands[plan.inputs] = input.operand();
    plan.operands[plan.inputs].reading = readingOf(call, plan.inputs);
    ++plan.inputs;
  }
  for (const Array& output : call.outputs()) plan.operands[plan.inputs + plan.outputs++] = output.operand();
}

/// Whether y is on the host, and is yet to be written by an earlier call of a chain.
bool awaitsY(const Call& call) {
  return call.rehearsal() != nullptr && call.y().device == 0 && call.rehearsal()->awaits(call.y());
}

/// The value of such a y may decide the compute type, so both that it can give are checked, and the call waits for it.
void rehearseAwaitedY(const Call& call, loops::Step& step) {
  if (call.z().device != 0) call.rehearsal()->runsAlone = true;
  const DataType narrow = computeTypeOf(call, call.inputs().first(1));
  if (isFloat(call.x().type) || narrow == computeTypeOf(call, call.inputs())) return;
  call.prepare(step, narrow);
  call.rehearsal()->runsAlone = true;
}

/// Whether the one-element y of a scalar op stays out of the promotion.
bool leavesTypeOfX(const Call& call) {
  if (isFloat(call.x().type)) return true;
  if (call.y().device != 0 || awaitsY(call)) return false;
  const Scalar y(call.y().type, call.y().data);
  return y.fits(isCount(call.op().spec->y) ? DataType::INT64 : call.x().type);
}

/// A 16-bit x computes in FLOAT32, where it would never equal a y such as 0.3 that it was filled with.
bool comparesY(const Call& call) { return call.family() == Family::ScalarBool || call.op().spec->comparesY; }

/// The one element of y, as a constant. An op that compares with it sees it rounded to `comparedAs`.
Operand hostScalar(const Array& y, Reading reading, std::optional<DataType> comparedAs, DataType kernelType) {
  const Scalar value(y.type, y.data);
  if (comparedAs) return constantOf(value.roundedTo(*comparedAs), kernelType);
  if (!isCount(reading)) return value.asConstant(kernelType);
  std::int64_t count = value.asConstant(isFloat(y.type) ? DataType::INT64 : DataType::UINT64).origin;
  if (reading == Reading::ShiftCount) count = ops::readShiftCount(count);
  return Scalar(DataType::INT64, &count).asConstant(kernelType);
}

/// The dense case on the host, which needs no axes. Small calls spend most of their time on those.
bool tryDense(const Call& call, const loops::Step& step, const Operand* constantY = nullptr) {
  const Array& z = call.z();
  const ops::Spec& spec = *call.op().spec;
  if (call.rehearsal() != nullptr || z.length == 0) return false;
  if (z.device != 0 || !z.dense || call.op().inputs > 2 || (constantY == nullptr && spec.y != Reading::Value))
    return false;
  Operand inputs[2];
  std::int64_t period = 0;
  const std::size_t count = call.inputs().size();
  for (std::size_t k = 0; k < (constantY != nullptr ? 1 : count); ++k) {
    const Array& input = call.inputs()[k];
    if (!input.dense || !input.trails(z) || (k == 0 && input.rank != z.rank)) return false;
    if (input.mayOverlap(z) && (input.low != z.low || input.high != z.high || input.length != z.length)) return false;
    period = input.length;
    inputs[k] = input.operand();
  }
  if (constantY != nullptr) inputs[1] = *constantY;
  return cpu::tryMapDense(step, {inputs, count}, z.operand(), z.length, period);
}

/// z has the shape of one operand, and the other has that of its TADs.
void layAlongDimensions(const Call& call, loops::Axes& axes) {
  spanArray(axes, call.z());
  // Unit axes aside, both may have z's shape. The dimensions then count the axes of the one of higher rank.
  const bool inverse = tryLay(axes, 1, call.y()) && (!tryLay(axes, 0, call.x()) || call.y().rank > call.x().rank);
  const int large = inverse ? 1 : 0;
  spanArray(axes, call.inputs()[large]);
  lay(axes, large, call.inputs()[large]);
  lay(axes, 1 - large, call.inputs()[1 - large], tadAxes(call.dimensions(), axes.rank()));
}

bool broadcasts(const Call& call) {
  const Family family = call.family();
  return family == Family::Broadcast || family == Family::BroadcastBool || family == Family::BroadcastInt;
}

void layInputs(const Call& call, loops::Axes& axes) {
  if (broadcasts(call) && !call.dimensions().empty()) return layAlongDimensions(call, axes);
  spanArray(axes, call.z());
  int slot = 0;
  const auto matchesZ = [&](const Array& input) { return tryLay(axes, slot++, input); };
  if (!std::ranges::all_of(call.inputs(), matchesZ)) layBroadcast(axes, call.inputs());
}

/// Gives a vector-field op in 2 dimensions the third components that its struct expects.
void addThirdComponents(MapPlan& plan, int fields) {
  for (int field = 0; field < fields; ++field) {
    const int slot = (3 * field) + 2;
    const int end = plan.operandCount();
    std::copy_backward(plan.operands + slot, plan.operands + end, plan.operands + end + 1);
    plan.operands[slot] = constantOf(0, plan.step.type);
    for (loops::Axis& axis : plan.axes) {
      std::copy_backward(axis.strides + slot, axis.strides + end, axis.strides + end + 1);
      axis.strides[slot] = 0;
    }
    ++plan.inputs;
  }
}

/// A copy within one type moves bits: there is nothing to convert, and NaN payloads survive.
void copyAsBits(MapPlan& plan) {
  if (!isHalf(plan.operands[0].type) || plan.operands[0].type != plan.operands[1].type) return;
  plan.step.type = plan.operands[0].type = plan.operands[1].type = DataType::UINT16;
}

}  // namespace

void runMap(const Call& call, MapPlan& plan, Device& device) {
  if (call.z().length == 0) return;
  if (call.rehearsal() != nullptr) call.rehearsal()->noteMap(plan);
  arrange(plan);
  const bool rangesMeet = call.mayOverlap();
  for (int k = 0; k < plan.outputs; ++k) {
    const Array& output = call.outputs()[k];
    if (mayOverlapItself(plan.axes, plan.inputs + k)) fail("the strides of ", output, " make it overlap itself");
    for (int other = 0; rangesMeet && other < k; ++other) {
      if (!mayOverlap(plan.axes, plan.allOperands(), plan.inputs + other, plan.inputs + k)) continue;
      fail(output.name, " overlaps ", call.outputs()[other].name);
    }
  }
  if (rangesMeet) detachInputs(plan.axes, plan.allOperands(), plan.inputs, device);
  device.run(plan);
}

void execScalar(const Call& call) {
  call.requireOperands(2, 1);
  const Array& y = call.y();
  const bool single = y.length == 1;
  Device device = call.device(single ? &y : nullptr);
  MapPlan plan;
  const bool awaited = single && awaitsY(call);
  if (awaited) rehearseAwaitedY(call, plan.step);
  const DataType computeType = computeTypeOf(call, call.inputs().first(single && leavesTypeOfX(call) ? 1 : 2));
  call.prepare(plan.step, computeType);
  const AxisSet tad = tadAxes(call.dimensions(), call.x().rank);

  const bool constant = single && y.device == 0 && !awaited;
  std::optional<DataType> comparedAs;
  if (single && isHalf(computeType) && y.type != computeType && comparesY(call)) comparedAs = computeType;
  const Operand second = constant ? hostScalar(y, call.op().spec->y, comparedAs, plan.step.type) : Operand{};
  if (constant && tryDense(call, plan.step, &second)) return;

  setOperands(call, plan);
  if (constant) {
    plan.operands[1] = second;
  } else if (comparedAs) {
    plan.operands[1] = denseCopy(y, *comparedAs, device);
  }
  spanArray(plan.axes, call.x());
  lay(plan.axes, 0, call.x());
  lay(plan.axes, 2, call.z());
  if (!single) layPerTad(plan.axes, ~tad, plan.operands[1], 1, y, device);
  runMap(call, plan, device);
}

void execElementwise(const Call& call) {
  const Entry& op = call.op();
  const bool planar = op.vectorFields > 0 && call.outputs().size() == 2;
  call.requireOperands(planar ? op.inputs - op.vectorFields : op.inputs, planar ? 2 : op.outputs);
  if (call.family() == Family::TransformFloat) requireFloat(call.z());
  Device device = call.device();
  MapPlan plan;
  call.prepare(plan.step, computeTypeOf(call, call.inputs()));
  // The loops copy by converting x straight to z. UINT64 and a signed integer must meet in DOUBLE, as in any other op.
  if (plan.step.op == loops::kIdentity && isInteger(call.x().type) && isInteger(call.z().type) &&
      isFloat(plan.step.type))
    plan.step.op = findOp(TADPOLE_TRANSFORM_SAME, TADPOLE_TRANSFORM_SAME_Floor).kernel;
  const bool alignsLastAxes = call.dimensions().empty() || (broadcasts(call) && call.namesLastAxes() &&
                                                            call.y().rank == std::ssize(call.dimensions()));
  if (alignsLastAxes && tryDense(call, plan.step)) return;

  setOperands(call, plan);
  layInputs(call, plan.axes);
  for (int k = 0; k < plan.outputs; ++k) lay(plan.axes, plan.inputs + k, call.outputs()[k]);
  if (planar) addThirdComponents(plan, op.vectorFields);
  if (plan.step.op == loops::kIdentity && call.rehearsal() == nullptr) copyAsBits(plan);
  runMap(call, plan, device);
}

void execFillIsMax(const Call& call) {
  const Array& indices = call.x();
  if (indices.type != DataType::INT64) fail("the indices must be INT64, not ", nameOf(indices.type));
  Device device = call.device();
  const AxisSet tad = tadAxes(call.dimensions(), call.z().rank);

  MapPlan plan;
  plan.step = {loops::kEqualTo, DataType::INT64, 1, {}};
  plan.inputs = 2;
  plan.outputs = 1;
  plan.generator = {};
  plan.operands[0] = indices.operand();
  plan.operands[1] = Operand::generated(loops::Source::Position, DataType::INT64);
  plan.operands[2] = call.z().operand();
  spanArray(plan.axes, call.z());
  layPerTad(plan.axes, ~tad, plan.operands[0], 0, indices, device);
  layPositions(plan.axes, 1, tad);
  lay(plan.axes, 2, call.z());
  runMap(call, plan, device);
}

}  // namespace tadpole::core
