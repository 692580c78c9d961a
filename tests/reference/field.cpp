#include "reference/formulas.hpp"

namespace tadpole::test {
namespace {

Real heavisideScale(const Values& p) { return std::tanh(p[0] * p[1]) + std::tanh(p[0] * (1 - p[1])); }

/// The output's component of the second vector field, among inputs that end with `shared` other arrays.
Real ofSecondField(const Element& e, std::size_t shared) {
  return e.inputs[((e.inputs.size() - shared) / 2) + e.output];
}

Terms cross(const Element& e) {
  const int next = (e.output + 1) % 3;
  const int last = (e.output + 2) % 3;
  return sumOf({e.inputs[next] * e.inputs[3 + last], -e.inputs[last] * e.inputs[3 + next]});
}

}  // namespace

// NOLINTNEXTLINE(readability-function-cognitive-complexity): a table.
const MapReferences& fieldReferences() {
  static const MapReferences kReferences{
      {"RampConvexDown",
       {kCompound, REAL(sumOf({p[0], (p[1] - p[0]) * x / (1 + (p[2] * (1 - x)))})), nullptr, {0.25, 10, 3}}},
      {"RampConvexDownBackward",
       {kCompound, REAL(x * (p[1] - p[0]) * (1 + p[2]) / square(1 + (p[2] * (1 - y)))), nullptr, {0.25, 10, 3}}},
      {"RampConvexUp",
       {kCompound, REAL(sumOf({p[0], (p[1] - p[0]) * (1 + p[2]) * x / (x + p[2])})), nullptr, {0.25, 10, 3}}},
      {"RampConvexUpBackward",
       {kCompound, REAL(x * (p[1] - p[0]) * p[2] * (1 + p[2]) / square(y + p[2])), nullptr, {0.25, 10, 3}}},
      {"Simp", {kCompound, REAL(sumOf({p[0], (p[1] - p[0]) * std::pow(x, p[2])})), nullptr, {0.25, 10, 2.5}}},
      {"SimpBackward", {kCompound, REAL(x * (p[1] - p[0]) * p[2] * std::pow(y, p[2] - 1)), nullptr, {0.25, 10, 2.5}}},
      {"Heaviside",
       {kCompound,
        REAL(sumOf({std::tanh(p[0] * p[1]) / heavisideScale(p), std::tanh(p[0] * (x - p[1])) / heavisideScale(p)})),
        nullptr,
        {4, 0.375}}},
      {"HeavisideBackward",
       {kCompound, REAL(x * p[0] * sechSquared(p[0] * (y - p[1])) / heavisideScale(p)), nullptr, {4, 0.375}}},
      {"OpChSign", {kExact, REAL(-in[output])}},
      {"OpColV", {kRounded, REAL(in[output] * in.back())}},
      {"OpColV3c", {kCompound, REAL(in[output] * in.back() * p[0]), nullptr, {1.3}}},
      {"OpAdd2cm", {kCompound, REAL(sumOf({in[output], ofSecondField(e, 0) * p[0]})), nullptr, {1.3}}},
      {"OpAdd2Col", {kCompound, REAL(sumOf({in[output], ofSecondField(e, 1) * in.back()}))}},
      {"VDot3", {kCompound, REAL(sumOf({in[0] * in[3], in[1] * in[4], in[2] * in[5]}))}},
      {"VCross", {kCompound, REAL(cross(e))}},
      {"Where", {kExact, REAL(x != 0 ? y : in[2])}},
  };
  return kReferences;
}

}  // namespace tadpole::test
