#include "field.h"

#include <array>
#include <boost/container/static_vector.hpp>

#include "core/array.hpp"
#include "core/status.hpp"

namespace {

using namespace tadpole;
using Pointers = boost::container::static_vector<const void*, loops::kMaxInputs>;
using Components = std::array<const void*, 3>;

int32_t run(int32_t family, int32_t opNum, const Pointers& inputs, const Pointers& outputs,
            std::initializer_list<double> params, const tadpole_field_space* space) {
  std::array<int64_t, 6> shapeInfo{};
  const int32_t status = core::guarded("field", [&] {
    core::requirePointers(space);
    shapeInfo = {1, space->n, 1, optionsOf(core::checkDataType(space->dataType)), 1, 'c'};
  });
  if (status != TADPOLE_OK) return status;
  boost::container::static_vector<tadpole_array, loops::kMaxOperands> arrays;
  for (const Pointers* list : {&inputs, &outputs}) {
    for (const void* data : *list) arrays.push_back({const_cast<void*>(data), shapeInfo.data(), space->device});
  }
  const auto count = [](const auto& list) { return static_cast<int32_t>(list.size()); };
  const tadpole_call call{family,  opNum,          count(inputs), count(outputs),
                          0,       count(params),  arrays.data(), arrays.data() + inputs.size(),
                          nullptr, params.begin(), space->stream};
  return tadpole_exec(&call);
}

int32_t runOnVectors(int32_t opNum, Components result, std::initializer_list<Components> fields, const Pointers& shared,
                     std::initializer_list<double> params, int32_t gdim, const tadpole_field_space* space) {
  if (gdim != 2 && gdim != 3) return core::guarded("field", [gdim] { core::fail("gdim is ", gdim, ", not 2 or 3"); });
  Pointers inputs;
  for (const Components& field : fields) std::copy_n(field.begin(), gdim, std::back_inserter(inputs));
  std::ranges::copy(shared, std::back_inserter(inputs));
  return run(TADPOLE_FIELD, opNum, inputs, Pointers(result.begin(), result.begin() + gdim), params, space);
}

}  // namespace

int32_t tadpole_rampConvexDown(double fMin, double fMax, double q, void* out, const void* x,
                               const tadpole_field_space* space) {
  return run(TADPOLE_FIELD, TADPOLE_FIELD_RampConvexDown, {x}, {out}, {fMin, fMax, q}, space);
}

int32_t tadpole_rampConvexDownBackward(double fMin, double fMax, double q, void* out, const void* g, const void* x,
                                       const tadpole_field_space* space) {
  return run(TADPOLE_FIELD, TADPOLE_FIELD_RampConvexDownBackward, {g, x}, {out}, {fMin, fMax, q}, space);
}

int32_t tadpole_rampConvexUp(double fMin, double fMax, double q, void* out, const void* x,
                             const tadpole_field_space* space) {
  return run(TADPOLE_FIELD, TADPOLE_FIELD_RampConvexUp, {x}, {out}, {fMin, fMax, q}, space);
}

int32_t tadpole_rampConvexUpBackward(double fMin, double fMax, double q, void* out, const void* g, const void* x,
                                     const tadpole_field_space* space) {
  return run(TADPOLE_FIELD, TADPOLE_FIELD_RampConvexUpBackward, {g, x}, {out}, {fMin, fMax, q}, space);
}

int32_t tadpole_simp(double fMin, double fMax, double exponent, void* out, const void* x,
                     const tadpole_field_space* space) {
  return run(TADPOLE_FIELD, TADPOLE_FIELD_Simp, {x}, {out}, {fMin, fMax, exponent}, space);
}

int32_t tadpole_simpBackward(double fMin, double fMax, double exponent, void* out, const void* g, const void* x,
                             const tadpole_field_space* space) {
  return run(TADPOLE_FIELD, TADPOLE_FIELD_SimpBackward, {g, x}, {out}, {fMin, fMax, exponent}, space);
}

int32_t tadpole_heaviside(double beta, double eta, void* out, const void* x, const tadpole_field_space* space) {
  return run(TADPOLE_FIELD, TADPOLE_FIELD_Heaviside, {x}, {out}, {beta, eta}, space);
}

int32_t tadpole_heavisideBackward(double beta, double eta, void* out, const void* g, const void* x,
                                  const tadpole_field_space* space) {
  return run(TADPOLE_FIELD, TADPOLE_FIELD_HeavisideBackward, {g, x}, {out}, {beta, eta}, space);
}

int32_t tadpole_opchsign(void* a1, void* a2, void* a3, int32_t gdim, const tadpole_field_space* space) {
  return runOnVectors(TADPOLE_FIELD_OpChSign, {a1, a2, a3}, {{a1, a2, a3}}, {}, {}, gdim, space);
}

int32_t tadpole_opcolv(void* a1, void* a2, void* a3, const void* c, int32_t gdim, const tadpole_field_space* space) {
  return runOnVectors(TADPOLE_FIELD_OpColV, {a1, a2, a3}, {{a1, a2, a3}}, {c}, {}, gdim, space);
}

int32_t tadpole_opcolv3c(void* a1, void* a2, void* a3, const void* b1, const void* b2, const void* b3, const void* c,
                         double d, int32_t gdim, const tadpole_field_space* space) {
  return runOnVectors(TADPOLE_FIELD_OpColV3c, {a1, a2, a3}, {{b1, b2, b3}}, {c}, {d}, gdim, space);
}

int32_t tadpole_opadd2cm(void* a1, void* a2, void* a3, const void* b1, const void* b2, const void* b3, double c,
                         int32_t gdim, const tadpole_field_space* space) {
  return runOnVectors(TADPOLE_FIELD_OpAdd2cm, {a1, a2, a3}, {{a1, a2, a3}, {b1, b2, b3}}, {}, {c}, gdim, space);
}

int32_t tadpole_opadd2col(void* a1, void* a2, void* a3, const void* b1, const void* b2, const void* b3, const void* c,
                          int32_t gdim, const tadpole_field_space* space) {
  return runOnVectors(TADPOLE_FIELD_OpAdd2Col, {a1, a2, a3}, {{a1, a2, a3}, {b1, b2, b3}}, {c}, {}, gdim, space);
}

int32_t tadpole_plus(void* z, const void* x, const void* y, const tadpole_field_space* space) {
  return run(TADPOLE_PAIRWISE, TADPOLE_PAIRWISE_Add, {x, y}, {z}, {}, space);
}

int32_t tadpole_subtract(void* z, const void* x, const void* y, const tadpole_field_space* space) {
  return run(TADPOLE_PAIRWISE, TADPOLE_PAIRWISE_Subtract, {x, y}, {z}, {}, space);
}

int32_t tadpole_multiply(void* z, const void* x, const void* y, const tadpole_field_space* space) {
  return run(TADPOLE_PAIRWISE, TADPOLE_PAIRWISE_Multiply, {x, y}, {z}, {}, space);
}

int32_t tadpole_divide(void* z, const void* x, const void* y, const tadpole_field_space* space) {
  return run(TADPOLE_PAIRWISE, TADPOLE_PAIRWISE_Divide, {x, y}, {z}, {}, space);
}

int32_t tadpole_saxpy(void* z, const void* x, const void* y, double alpha, const tadpole_field_space* space) {
  return run(TADPOLE_PAIRWISE, TADPOLE_PAIRWISE_Axpy, {x, y}, {z}, {alpha}, space);
}
