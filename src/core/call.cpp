#include "core/call.hpp"

#include <array>

#include "core/status.hpp"

namespace tadpole::core {
namespace {

constexpr std::array kPairNames{"x", "y"};
constexpr std::array<const char*, loops::kMaxInputs> kInputNames{"input 0", "input 1", "input 2", "input 3",
                                                                 "input 4", "input 5", "input 6"};
constexpr std::array<const char*, loops::kMaxOutputs> kOutputNames{"output 0", "output 1", "output 2"};

void checkList(const char* name, const void* list, std::int32_t count, std::int32_t most) {
  if (count < 0 || count > most) fail("the number of ", name, " is ", count);
  if (count > 0 && list == nullptr) fail("there are ", count, " ", name, ", but their pointer is null");
}

}  // namespace

void checkLists(const tadpole_call& call) {
  checkList("inputs", call.inputs, call.numInputs, loops::kMaxInputs);
  checkList("outputs", call.outputs, call.numOutputs, loops::kMaxOutputs);
  checkList("dimensions", call.dimensions, call.numDimensions, INT32_MAX);
  checkList("params", call.params, call.numParams, INT32_MAX);
}

const char* operandName(const tadpole_call& call, int slot) {
  if (slot >= call.numInputs) return call.numOutputs > 1 ? kOutputNames[slot - call.numInputs] : "z";
  const bool numbered = call.numInputs > 2 || call.family == TADPOLE_FIELD || call.family == TADPOLE_RANDOM;
  return numbered ? kInputNames[slot] : kPairNames[slot];
}

Call::Call(const tadpole_call& given, const Entry& op, Rehearsal* rehearsal)
    : given_(&given), op_(&op), rehearsal_(rehearsal) {
  checkLists(given);
  for (int k = 0; k < given.numInputs; ++k) checkArray(given.inputs[k], operandName(given, k), arrays_[k]);
  for (int k = given.numInputs; k < given.numInputs + given.numOutputs; ++k) {
    checkArray(given.outputs[k - given.numInputs], operandName(given, k), arrays_[k]);
  }
}

void Call::requireOperands(int inputs, int outputs) const {
  if (given_->numInputs == inputs && given_->numOutputs == outputs) return;
  fail("it takes ", inputs, " input(s) and ", outputs, " output(s), not ", given_->numInputs, " and ",
       given_->numOutputs);
}

Device Call::device(const Array* mayStayOnHost) const {
  for (const Array& array : std::span(arrays_, given_->numInputs + given_->numOutputs)) {
    if (&array == mayStayOnHost && array.device == 0) continue;
    if (array.device != z().device)
      fail(array.name, " is on device ", array.device, ", but ", z().name, " is on device ", z().device);
    if (rehearsal_ != nullptr && isStandIn(array.data)) continue;
    if (array.device != 0 && array.length != 0 && !cuda::canReach(array.data, {array.device - 1, given_->stream})) {
      fail(array.name, " is marked as device ", array.device, ", but its address is not in that GPU's memory");
    }
  }
  return {z().device, given_->stream, rehearsal_, reserved_};
}

bool Call::namesLastAxes() const {
  std::int64_t axis = -std::ssize(dimensions());
  if (axis < -x().rank) return false;
  for (const std::int64_t dimension : dimensions()) {
    if ((dimension < 0 ? dimension : dimension - x().rank) != axis) return false;
    ++axis;
  }
  return true;
}

bool Call::mayOverlap() const {
  for (const Array& output : outputs()) {
    for (const Array* earlier = arrays_; earlier != &output; ++earlier) {
      if (earlier->mayOverlap(output)) return true;
    }
  }
  return false;
}

void Call::prepare(loops::Step& step, DataType computeType, DataType kernelType) const {
  if (!ops::accepts(op_->types, computeType)) {
    fail("it accepts ", nameOf(op_->types), " types, but its operands compute in ", nameOf(computeType));
  }
  step = {op_->kernel, kernelType, op_->cost, {}};
  const ops::Params checked(params(), computeType, kernelType, z().type, step.constants);
  if (op_->prepare != nullptr) op_->prepare(checked);
  for (int index = 0; index < op_->spec->requiredParams; ++index) checked.copy(index, index);
}

}  // namespace tadpole::core
