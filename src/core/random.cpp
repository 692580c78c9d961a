// The rule of the random family.
#include <cstring>

#include "core/families.hpp"
#include "core/layout.hpp"
#include "core/status.hpp"
#include "core/types.hpp"

namespace tadpole::core {
namespace {

using loops::MapPlan;
using loops::Operand;
using loops::Source;
using namespace ops::random;

/// The caller's {seed, position}.
class GeneratorState {
 public:
  GeneratorState(const Array& state, const Array& z) {
    if (state.type != DataType::UINT64 || state.length != 2 || state.device != 0) {
      fail("the last input must be the generator, a UINT64[2] on the host, not ", nameOf(state.type), " ", state,
           " on device ", state.device);
    }
    seed_ = reinterpret_cast<std::uint64_t*>(state.data);
    position_ = seed_ + state.strides[std::ranges::find(state.extents, state.extents + state.rank, 2) - state.extents];
    if (position_ == seed_ || state.mayOverlap(z)) fail("the generator overlaps itself or z");
  }

  [[nodiscard]] Generator read() const { return {*seed_, *position_}; }
  void advance(std::int64_t draws) const { *position_ += draws; }

 private:
  std::uint64_t* seed_;
  std::uint64_t* position_;
};

void addInput(MapPlan& plan, const Array& array) {
  lay(plan.axes, plan.inputs, array);
  plan.operands[plan.inputs++] = array.operand();
}

void addDraws(MapPlan& plan, Draw draw, DataType type) {
  layPositions(plan.axes, plan.inputs);
  const Source source = draw == Draw::Uniform ? Source::Uniform : Source::Normal;
  plan.operands[plan.inputs++] =
      draw == Draw::Position ? Operand::generated(Source::Position, DataType::INT64) : Operand::generated(source, type);
}

double* setTable(MapPlan& plan, RandomSlot slot, const Array& array, Device& device) {
  auto* table = reinterpret_cast<double*>(denseCopy(array, DataType::DOUBLE, device).data);
  plan.step.constants.set(slot, table);
  return table;
}

void setChoiceTables(MapPlan& plan, const Array& candidates, const Array& weights, Device& device) {
  if (candidates.length == 0 || candidates.length != weights.length) {
    fail(candidates, " and ", weights, " must hold equally many candidates and weights, and at least one");
  }
  setTable(plan, kTable, candidates, device);
  device.accumulateInPlace(setTable(plan, kSecondTable, weights, device), weights.length);
  plan.step.constants.set(kLength, static_cast<double>(weights.length));
}

void setTrialTable(MapPlan& plan, const Array& probabilities, Device& device) {
  const auto trials = plan.step.constants.get<double>(0);
  if (static_cast<double>(probabilities.length) < trials) {
    fail(probabilities, " must hold a probability for each of the ", trials, " trials");
  }
  if (probabilities.length > 0) setTable(plan, kTable, probabilities, device);
}

void addInputs(const Call& call, std::span<const Array> arrays, DataType drawType, MapPlan& plan, Device& device) {
  const RandomOperands& takes = *call.op().random;
  const bool hasOptional = takes.optional != OptionalArray::None && !arrays.empty();
  if (hasOptional && takes.optional == OptionalArray::ReplacesDraw) {
    plan.step.constants.words[kGiven] = constantOf(1, plan.step.type).origin;
    return addInput(plan, arrays[0]);
  }
  addDraws(plan, takes.first, drawType);
  for (const Array& array : arrays.first(takes.arrays)) addInput(plan, array);
  if (takes.optional == OptionalArray::ReplacesParam && hasOptional) {
    addInput(plan, arrays[0]);
  } else if (takes.optional == OptionalArray::ReplacesParam) {
    const ops::Params params(call.params(), plan.step.type, plan.step.type, call.z().type, plan.step.constants);
    plan.operands[plan.inputs++] = constantOf(params[takes.param], plan.step.type);
  }
  if (takes.streams) addDraws(plan, Draw::Position, drawType);
  if (takes.choice) setChoiceTables(plan, arrays[0], arrays[1], device);
  if (hasOptional && takes.optional == OptionalArray::PerTrial) setTrialTable(plan, arrays[0], device);
  if (takes.counts) plan.step.constants.set(kLength, static_cast<double>(call.z().length));
}

}  // namespace

void execRandom(const Call& call) {
  const RandomOperands& takes = *call.op().random;
  const int required = takes.choice ? 2 : takes.arrays;
  const bool hasOptional = takes.optional != OptionalArray::None && std::ssize(call.inputs()) > required + 1;
  call.requireOperands(required + (hasOptional ? 2 : 1), 1);
  const Array& z = call.z();
  requireFloat(z);
  const GeneratorState state(call.inputs().back(), z);
  Device device = call.device(&call.inputs().back());
  const auto arrays = call.inputs().first(call.inputs().size() - 1);

  Promotion promotion;
  promotion.add(z.type);
  for (const Array& array : arrays) promotion.add(array.type);
  MapPlan plan;
  call.prepare(plan.step, takes.needsDouble() ? DataType::DOUBLE : promotion.type());

  plan.generator = state.read();
  plan.step.constants.words[kSeed] = plan.generator.seed;
  plan.step.constants.words[kPosition] = plan.generator.position;
  plan.inputs = 0;
  plan.outputs = 1;
  spanArray(plan.axes, z);
  addInputs(call, arrays, kernelTypeOf(promotion.type()), plan, device);
  plan.operands[plan.inputs] = z.operand();
  lay(plan.axes, plan.inputs, z);
  runMap(call, plan, device);
  if (call.rehearsal() == nullptr) state.advance(z.length);
}

}  // namespace tadpole::core
