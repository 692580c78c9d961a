#include <numbers>

#include "reference/formulas.hpp"

namespace tadpole::test {
namespace {

constexpr Real kSeluScale = 1.0507009873554804934193349852946L;
constexpr Real kSeluAlpha = 1.6732632423543772848170429916717L;

/// An infinity stands for its limit, which every activation has long reached here.
Real finite(Real x) { return std::clamp(x, -1e4L, 1e4L); }
Real softPlus(Real x) { return x > 100 ? x : std::log1p(std::exp(x)); }
Real gate(Real x, Real share) { return x > 1e4L ? x : finite(x) * share; }
Terms gateSlope(Real v, Real w) { return sumOf({sigmoid(v), w * sigmoid(v) * sigmoid(-v)}); }
Real geluArgument(Real x, Real cubic) {
  return 2 * std::sqrt(2 / std::numbers::pi_v<Real>) * (x + (cubic * x * x * x));
}
Real rationalArgument(Real x) { return std::min(2 * abs(x) / 3, 1e400L); }
Real rationalExcess(Real d) { return d + (d * d) + (1.41645L * d * d * d * d); }
Real clip(Real x, Real low, Real high) { return x > high ? high : std::max(x, low); }

Real rationalSlope(Real d) {
  return 1.7159L * 2 / 3 * (1 + (2 * d) + (4 * 1.41645L * d * d * d)) / square(1 + rationalExcess(d));
}

Real setRange(const Element& e) {
  if (e.x >= e.p[0] && e.x <= e.p[1]) return e.x;
  if (e.p[0] == 0 && e.p[1] == 1) return std::floor(assignTo(e.type, sigmoid(e.x)));
  return std::floor(assignTo(e.type, e.x * (e.p[1] - e.p[0]))) + e.p[0];
}

}  // namespace

// NOLINTNEXTLINE(readability-function-cognitive-complexity): a table.
const MapReferences& unaryReferences() {
  static const MapReferences kReferences{
      {"Exp", {kElementary, REAL(std::exp(x))}},
      {"Expm1", {kElementary, REAL(std::expm1(x))}},
      {"Log", {kElementary, REAL(std::log(x))}},
      {"Log1p", {kElementary, REAL(std::log1p(x))}},
      {"Sin", {kElementary, REAL(std::sin(x))}},
      {"Cosine", {kElementary, REAL(std::cos(x))}},
      {"Tan", {kElementary, REAL(std::tan(x))}},
      {"ASin", {kElementary, REAL(std::asin(x))}},
      {"ACos", {kElementary, REAL(std::acos(x))}},
      {"ATan", {kElementary, REAL(std::atan(x))}},
      {"Sinh", {kElementary, REAL(std::sinh(x))}},
      {"Cosh", {kElementary, REAL(std::cosh(x))}},
      {"SinhDerivative", {kElementary, REAL(std::cosh(x))}},
      {"Tanh", {kElementary, REAL(std::tanh(x))}},
      {"ASinh", {kElementary, REAL(std::asinh(x))}},
      {"ACosh", {kElementary, REAL(std::acosh(x))}},
      {"ATanh", {kElementary, REAL(std::atanh(x))}},
      {"Erf", {kElementary, REAL(std::erf(x))}},
      {"Erfc", {kElementary, REAL(std::erfc(x))}},
      {"Identity", {kExact, REAL(x)}},
      {"Copy", {kExact, REAL(x)}},
      {"Assign", {kExact, REAL(x)}},
      {"Ones", {kExact, REAL(1)}},
      {"Abs", {kExact, REAL(abs(x))}},
      {"Sign", {kExact, REAL(truth(x > 0) - truth(x < 0))}},
      {"Neg", {kExact, REAL(-x)}},
      {"OneMinus", {kRounded, REAL(1 - x), WHOLE(1 - x)}},
      {"TimesOneMinus", {kCompound, REAL(x * (1 - x)), WHOLE(times(x, 1 - x))}},
      {"SpecialDerivative", {kCompound, REAL(x * (1 - x)), WHOLE(times(x, 1 - x))}},
      {"Square", {kRounded, REAL(x * x), WHOLE(times(x, x))}},
      {"Cube", {kCompound, REAL(x * x * x), WHOLE(times(times(x, x), x))}},
      {"CubeDerivative", {kCompound, REAL(3 * x * x)}},
      {"Reciprocal", {kRounded, REAL(1 / x)}},
      {"Sqrt", {kRounded, REAL(std::sqrt(x))}},
      {"RSqrt", {kElementary, REAL(1 / std::sqrt(x))}},
      {"Round", {kExact, REAL(std::round(x))}},
      {"Rint", {kExact, REAL(std::rint(x))}},
      {"Ceiling", {kExact, REAL(std::ceil(x))}},
      {"Floor", {kExact, REAL(std::floor(x))}},
      {"Affine", {kCompound, REAL(sumOf({p[0] * x, p[1]})), nullptr, {1.7, -0.3}}},
      {"ClipByValue", {kExact, REAL(clip(x, p[0], p[1])), nullptr, {1, 3}}},
      {"CompareAndSetTransform", {kExact, REAL(condition(x, p[0], p[2], p[3]) ? p[1] : x), nullptr, {1.5, 1, 0, 6}}},
      {"Stabilize",
       {kCompound,
        REAL(abs(x * p[0]) > 3.79297773665L ? std::copysign(3.79297773665L, x * p[0]) / p[0] : x),
        nullptr,
        {-1.5}}},
      {"StabilizeFP16", {kExact, REAL(x <= 0 ? 0x1p-14L : x)}},
      {"SetRange", {kRounded, REAL(setRange(e)), nullptr, {-1, 2}}},
      {"TanDerivative", {kCompound, REAL(1 / square(std::cos(x)))}},
      {"ASinhDerivative", {kCompound, REAL(1 / std::hypot(x, 1.0L))}},
      {"ACoshDerivative", {kCompound, REAL(1 / (std::sqrt(x - 1) * std::sqrt(x + 1)))}},
      {"Sigmoid", {kCompound, REAL(sigmoid(x))}},
      {"SigmoidDerivative", {kCompound, REAL(sigmoid(x) * sigmoid(-x))}},
      {"SoftPlus", {kCompound, REAL(softPlus(x))}},
      {"LogSigmoid", {kCompound, REAL(-softPlus(-x))}},
      {"LogSigmoidDerivative", {kCompound, REAL(sigmoid(-x))}},
      {"TanhDerivative", {kCompound, REAL(sechSquared(x))}},
      {"ScaledTanh", {kCompound, REAL(p[0] * std::tanh(p[1] * x)), nullptr, {1.7, 0.6}}},
      {"RectifiedTanh", {kElementary, REAL(x < 0 ? 0 : std::tanh(x))}},
      {"RectifiedTanhDerivative", {kCompound, REAL(x > 0 ? sechSquared(x) : 0)}},
      {"HardTanh", {kExact, REAL(clip(x, -1, 1))}},
      {"HardTanhDerivative", {kExact, REAL(truth(x >= -1 && x <= 1))}},
      {"HardSigmoid", {kCompound, REAL({clip((0.2L * x) + 0.5L, 0, 1), 0.5L})}},
      {"HardSigmoidDerivative", {kRounded, REAL(x < -2.5L || x > 2.5L ? 0 : 0.2L)}},
      {"SoftSign", {kCompound, REAL(std::isinf(x) ? std::copysign(1.0L, x) : x / (1 + abs(x)))}},
      {"SoftSignDerivative", {kCompound, REAL(1 / square(1 + abs(x)))}},
      {"RationalTanh", {kCompound, REAL(std::copysign(1.7159L, x) / (1 + (1 / rationalExcess(rationalArgument(x)))))}},
      {"RationalTanhDerivative", {kCompound, REAL(rationalSlope(rationalArgument(x)))}},
      {"SELU", {kCompound, REAL(kSeluScale * (x > 0 ? x : kSeluAlpha * std::expm1(x)))}},
      {"SELUDerivative", {kCompound, REAL(kSeluScale * (x > 0 ? 1 : kSeluAlpha * std::exp(x)))}},
      {"Swish", {kCompound, REAL(gate(x, sigmoid(x)))}},
      {"SwishDerivative", {kCompound, REAL(gateSlope(x, finite(x)))}},
      {"GELU", {kCompound, REAL(gate(x, sigmoid(1.702L * x)))}},
      {"GELUDerivative", {kCompound, REAL(gateSlope(1.702L * x, 1.702L * finite(x)))}},
      {"PreciseGELU", {kCompound, REAL(gate(x, sigmoid(geluArgument(x, 0.044715L))))}},
      {"PreciseGELUDerivative",
       {kCompound, REAL(gateSlope(geluArgument(x, 0.044715L), geluArgument(finite(x), 3 * 0.044715L)))}},
      {"Mish", {kCompound, REAL(gate(x, std::tanh(softPlus(x))))}},
      {"MishDerivative",
       {kCompound, REAL(sumOf({std::tanh(softPlus(x)), finite(x) * sigmoid(x) * sechSquared(softPlus(x))}))}},
      {"IsInf", {kExact, REAL(truth(std::isinf(x)))}},
      {"IsNan", {kExact, REAL(truth(std::isnan(x)))}},
      {"IsFinite", {kExact, REAL(truth(std::isfinite(x)))}},
      {"IsInfOrNan", {kExact, REAL(truth(!std::isfinite(x)))}},
      {"IsPositive", {kExact, REAL(truth(x > 0))}},
      {"IsNegative", {kExact, REAL(truth(x < 0))}},
      {"Not", {kExact, REAL(truth(x == 0))}},
      {"MatchConditionBool", {kExact, REAL(truth(condition(x, p[0], p[1], p[2]))), nullptr, {0.5, 0, 5}}},
  };
  return kReferences;
}

}  // namespace tadpole::test
