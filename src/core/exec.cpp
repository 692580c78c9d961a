// The entry points that run an op.
#include <array>
#include <cstdio>

#include "core/families.hpp"
#include "core/stack.hpp"
#include "core/status.hpp"
#include "helpers/float_environment.hpp"

namespace tadpole::core {
namespace {

using ops::Family;

tadpole_call callOf(std::int32_t family, std::int32_t opNum, const tadpole_array* inputs, std::int32_t numInputs,
                    const tadpole_array* z, const tadpole_options* options) {
  const tadpole_options given = options != nullptr ? *options : tadpole_options{};
  return {family,           opNum,        numInputs,   1, given.numDimensions, given.numParams, inputs, z,
          given.dimensions, given.params, given.stream};
}

/// A missing array becomes one without a shapeInfo, which the checks then name.
tadpole_array orMissing(const tadpole_array* array) { return array != nullptr ? *array : tadpole_array{}; }

[[gnu::cold]] std::int32_t reportFailureOf(const Entry* op) {
  if (op == nullptr) return reportCurrentException("tadpole_exec");
  std::array<char, 80> name{};
  static_cast<void>(std::snprintf(name.data(), name.size(), "%s %s", familyName(op->id.family), op->name));
  return reportCurrentException(name.data());
}

}  // namespace

void execFamily(const Call& call) {
  const Family family = call.family();
  if (family <= Family::ScalarInt) return execScalar(call);
  if (family <= Family::TransformAny || family == Family::Field) return execElementwise(call);
  if (family == Family::Random) return execRandom(call);
  execReduction(call);
}

}  // namespace tadpole::core

using namespace tadpole::core;

int32_t tadpole_exec(const tadpole_call* call) {
  const tadpole::DefaultFloatEnvironment environment;
  const Entry* op = nullptr;
  try {
    requirePointers(call);
    op = &findOp(call->family, call->opNum);
    withRoomOnStack([&] { execFamily(Call(*call, *op)); });
    return TADPOLE_OK;
  } catch (...) {
    return reportFailureOf(op);
  }
}

#define TADPOLE_DEFINE(NAME, FAMILY)                                                                            \
  int32_t tadpole_##NAME(int32_t opNum, const tadpole_array* x, const tadpole_array* y, const tadpole_array* z, \
                         const tadpole_options* options) {                                                      \
    const std::array inputs{orMissing(x), orMissing(y)};                                                        \
    const tadpole_call call = callOf(FAMILY, opNum, inputs.data(), 2, z, options);                              \
    return tadpole_exec(&call);                                                                                 \
  }
TADPOLE_BINARY_ENTRY_POINTS(TADPOLE_DEFINE)
#undef TADPOLE_DEFINE

#define TADPOLE_DEFINE(NAME, FAMILY)                                                    \
  int32_t tadpole_##NAME(int32_t opNum, const tadpole_array* x, const tadpole_array* z, \
                         const tadpole_options* options) {                              \
    const tadpole_call call = callOf(FAMILY, opNum, x, 1, z, options);                  \
    return tadpole_exec(&call);                                                         \
  }
TADPOLE_UNARY_ENTRY_POINTS(TADPOLE_DEFINE)
#undef TADPOLE_DEFINE

int32_t tadpole_execRandom(int32_t opNum, uint64_t generator[2], const tadpole_array* x, const tadpole_array* y,
                           const tadpole_array* z, const tadpole_options* options) {
  static constexpr std::array<std::int64_t, 6> kGeneratorShape{1, 2, 1, optionsOf(tadpole::DataType::UINT64), 1, 'c'};
  std::array<tadpole_array, 3> inputs{};
  std::int32_t count = 0;
  if (x != nullptr) inputs[count++] = *x;
  if (y != nullptr) inputs[count++] = *y;
  inputs[count++] = {generator, kGeneratorShape.data(), 0};
  const tadpole_call call = callOf(TADPOLE_RANDOM, opNum, inputs.data(), count, z, options);
  return tadpole_exec(&call);
}

int32_t tadpole_fillDimensionalIsMax(const tadpole_array* indices, const tadpole_array* z,
                                     const tadpole_options* options) {
  return guarded("fillDimensionalIsMax", [&] {
    const tadpole_call call = callOf(TADPOLE_IS_MAX, 0, indices, 1, z, options);
    withRoomOnStack([&] { execFillIsMax(Call(call, findOp(call.family, call.opNum))); });
  });
}
