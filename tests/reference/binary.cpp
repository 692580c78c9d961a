#include <numbers>

#include "reference/formulas.hpp"

namespace tadpole::test {
namespace {

Whole quotient(Whole x, Whole y) { return y == 0 ? 0 : x / y; }
Whole truncatedRest(Whole x, Whole y) { return y == 0 ? 0 : x % y; }
Whole flooredRest(Whole x, Whole y) { return y == 0 ? 0 : ((x % y) + y) % y; }
Whole magnitude(Whole x) { return x < 0 ? -x : x; }

Whole nearestRest(Whole x, Whole y) {
  if (y == 0) return 0;
  const Whole step = magnitude(y);
  const Whole above = flooredRest(x, step);
  const bool evenBelow = (x - above) / step % 2 == 0;
  return 2 * above < step || (2 * above == step && evenBelow) ? above : above - step;
}

Real flooredRest(Real x, Real y) {
  const Real rest = std::fmod(x, y);
  return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

Whole power(Whole x, Whole y) {
  if (y < 0 && magnitude(x) != 1) return 0;
  Whole result = 1;
  for (int bit = 64; bit >= 0; --bit) result = times(times(result, result), ((magnitude(y) >> bit) & 1) != 0 ? x : 1);
  return result;
}

/// C's pow. glibc's powl takes -2^63 for a positive exponent where x is -inf, so the sign is dealt with here.
Real power(Real x, Real y) {
  if (x < 0 && std::isfinite(x) && std::trunc(y) != y) return kNan;
  const Real size = std::pow(abs(x), y);
  return abs(std::fmod(y, 2)) == 1 ? std::copysign(size, x) : size;
}

/// Rounded once. Long double has too few bits beyond DOUBLE's for a second rounding to be harmless.
Real roundedQuotient(Real x, Real y, DataType type) {
  return type == DataType::DOUBLE ? static_cast<double>(x) / static_cast<double>(y) : assignTo(type, x / y);
}

Whole rotated(Whole x, Whole places, DataType type) {
  const int width = 8 * sizeOf(type);
  Whole result = 0;
  for (int bit = 0; bit < width; ++bit) result |= ((x >> bit) & 1) << flooredRest(bit + places, width);
  return result;
}

bool isShift(Whole count, DataType type) { return count >= 0 && count < Whole{8} * sizeOf(type); }

Real pick(bool first, Real x, Real y) {
  if (std::isnan(x) || std::isnan(y)) return kNan;
  return first ? x : y;
}

/// x^(y - 1), where y - 1 may round to an integer of the wrong kind.
Real powerLessOne(Real x, Real y) {
  if (std::fmod(y, 2) == 0) return std::copysign(std::pow(abs(x), y - 1), x);
  if (std::trunc(y) == y) return std::pow(abs(x), y - 1);
  return x < 0 && std::isfinite(x) ? kNan : std::pow(abs(x), y - 1);
}

/// exp(x), which long double too lets underflow.
Real positiveExp(Real x) { return std::exp(std::isfinite(x) ? std::max(x, -1e4L) : x); }

Real raised(Real x, Real floor) { return x < floor ? floor : x; }
Real lowered(Real x, Real ceiling) { return x > ceiling ? ceiling : x; }
Real relativeError(Real x, Real y) { return x == 0 && y == 0 ? 0 : abs(x - y) / (abs(x) + abs(y)); }
Real falseValue(const Values& p) { return p.empty() ? 0 : p[0]; }

}  // namespace

// NOLINTNEXTLINE(readability-function-cognitive-complexity): a table.
const MapReferences& binaryReferences() {
  static const MapReferences kReferences{
      {"Add", {kRounded, REAL(x + y), WHOLE(x + y)}},
      {"Subtract", {kRounded, REAL(x - y), WHOLE(x - y)}},
      {"ReverseSubtract", {kRounded, REAL(y - x), WHOLE(y - x)}},
      {"Multiply", {kRounded, REAL(x * y), WHOLE(times(x, y))}},
      {"Divide", {kRounded, REAL(x / y), WHOLE(quotient(x, y))}},
      {"ReverseDivide", {kRounded, REAL(y / x), WHOLE(quotient(y, x))}},
      {"SafeDivide", {kRounded, REAL(y == 0 ? 0 : x / y), WHOLE(quotient(x, y))}},
      {"DivideNoNan", {kRounded, REAL(y == 0 ? 0 : x / y), WHOLE(quotient(x, y))}},
      {"TruncateDiv", {kExact, REAL(std::trunc(roundedQuotient(x, y, type))), WHOLE(quotient(x, y))}},
      {"FloorDiv", {kExact, REAL(std::floor(roundedQuotient(x, y, type))), WHOLE(quotient(x - flooredRest(x, y), y))}},
      {"FMod", {kExact, REAL(std::fmod(x, y)), WHOLE(truncatedRest(x, y))}},
      {"TruncateMod", {kExact, REAL(std::fmod(x, y)), WHOLE(truncatedRest(x, y))}},
      {"ReverseMod", {kExact, REAL(std::fmod(y, x)), WHOLE(truncatedRest(y, x))}},
      {"FloorMod", {kRounded, REAL(flooredRest(x, y)), WHOLE(flooredRest(x, y))}},
      {"Mod", {kRounded, REAL(flooredRest(x, y)), WHOLE(truncatedRest(x, y))}},
      {"Remainder", {kExact, REAL(std::remainder(x, y)), WHOLE(nearestRest(x, y))}},
      {"SquaredSubtract", {kCompound, REAL(square(x - y)), WHOLE(times(x - y, x - y))}},
      {"SquaredReverseSubtract", {kCompound, REAL(square(x - y)), WHOLE(times(x - y, x - y))}},
      {"Axpy", {kCompound, REAL(sumOf({p[0] * x, y})), WHOLE(times(static_cast<Whole>(e.p[0]), x) + y), {3}}},
      {"Pow", {kElementary, REAL(power(x, y)), WHOLE(power(x, y))}},
      {"ReversePow", {kElementary, REAL(power(y, x)), WHOLE(power(y, x))}},
      {"PowDerivative", {kCompound, REAL(y * powerLessOne(x, y))}},
      {"Atan2", {kElementary, REAL(std::atan2(y, x))}},
      {"LogX", {kCompound, REAL(std::log(x) / std::log(y))}},
      {"IGamma", {kCompound, REAL(regularisedGamma(x, y, false))}},
      {"IGammac", {kCompound, REAL({regularisedGamma(x, y, true), y < x + 1 ? 1.0L : 0})}},
      {"CopyPws", {kExact, REAL(y)}},
      {"Copy2", {kExact, REAL(y)}},
      {"MaxPairwise", {kExact, REAL(pick(x > y, x, y))}},
      {"MinPairwise", {kExact, REAL(pick(x < y, x, y))}},
      {"AMaxPairwise", {kExact, REAL(pick(abs(x) > abs(y), x, y))}},
      {"AMinPairwise", {kExact, REAL(pick(abs(x) < abs(y), x, y))}},
      {"ReplaceNans", {kExact, REAL(std::isnan(x) ? y : x)}},
      {"CompareAndSet", {kExact, REAL(condition(y, p[0], p[2], p[3]) ? y : x), nullptr, {0.5, 0, 0, 3}}},
      {"CompareAndReplace", {kExact, REAL(condition(x, p[0], p[2], p[3]) ? y : x), nullptr, {2, 0, 1.1, 0}}},
      {"ELU", {kCompound, REAL(x >= 0 ? x : y * std::expm1(x))}},
      {"ELUDerivative", {kCompound, REAL(x >= 0 ? 1 : y * positiveExp(x))}},
      {"LeakyRELU", {kRounded, REAL(x < 0 ? y * x : x)}},
      {"LeakyRELUDerivative", {kExact, REAL(x >= 0 ? 1 : y)}},
      {"RELU", {kExact, REAL(raised(x, y))}},
      {"RELU6", {kExact, REAL(lowered(raised(x, y), 6))}},
      {"Step", {kExact, REAL(truth(x > y))}},
      {"RELUDerivative", {kExact, REAL(truth(x > y))}},
      {"LstmClip", {kExact, REAL(x > y ? y : raised(x, -y))}},
      {"SXELogitsSmoother", {kCompound, REAL(sumOf({x * (1 - y), y / 2}))}},
      {"LogPoissonLoss", {kCompound, REAL(sumOf({std::exp(y), -x * y}))}},
      {"LogPoissonLossFull",
       {kCompound,
        REAL(sumOf({std::exp(y), -x * y, x * std::log(x), -x, std::log(2 * std::numbers::pi_v<Real> * x) / 2}))}},
      {"RelativeError", {kCompound, REAL(relativeError(x, y))}},
      {"BinaryRelativeError", {kExact, REAL(truth(relativeError(x, y) > p[0])), nullptr, {0.3173}}},
      {"BinaryMinimumAbsoluteRelativeError",
       {kExact, REAL(truth(relativeError(x, y) > p[0] && abs(x - y) >= p[1])), nullptr, {0.3173, 1.1}}},
      {"LogicalAnd", {kExact, REAL(truth(x != 0 && y != 0))}},
      {"LogicalOr", {kExact, REAL(truth(x != 0 || y != 0))}},
      {"LogicalXor", {kExact, REAL(truth((x != 0) != (y != 0)))}},
      {"LogicalNot", {kExact, REAL(truth(x == 0 || y == 0))}},
      {"EqualTo", {kExact, REAL(truth(x == y))}},
      {"NotEqualTo", {kExact, REAL(truth(x != y))}},
      {"Not", {kExact, REAL(truth(x != y))}},
      {"GreaterThan", {kExact, REAL(truth(x > y))}},
      {"GreaterThanOrEqual", {kExact, REAL(truth(x >= y))}},
      {"LessThan", {kExact, REAL(truth(x < y))}},
      {"LessThanOrEqual", {kExact, REAL(truth(x <= y))}},
      {"Epsilon", {kExact, REAL(truth(abs(x - y) <= 1e-12L))}},
      {"MatchCondition", {kExact, REAL(truth(condition(x, y, p[1], p[2]))), nullptr, {0, 1.1, 1}}},
      {"And", {kExact, REAL(truth(x != falseValue(p) && y != falseValue(p)))}},
      {"Or", {kExact, REAL(truth(x != falseValue(p) || y != falseValue(p))), nullptr, {1}}},
      {"Xor", {kExact, REAL(truth((x != falseValue(p)) != (y != falseValue(p)))), nullptr, {0}}},
      {"ShiftLeft", {kExact, REAL(kNan), WHOLE(isShift(y, e.type) ? times(x, Whole{1} << y) : 0)}},
      {"ShiftRight", {kExact, REAL(kNan), WHOLE(x >> (isShift(y, e.type) ? y : 100))}},
      {"CyclicShiftLeft", {kExact, REAL(kNan), WHOLE(rotated(x, y, e.type))}},
      {"CyclicShiftRight", {kExact, REAL(kNan), WHOLE(rotated(x, -y, e.type))}},
      {"IntAnd", {kExact, REAL(kNan), WHOLE(x & y)}},
      {"IntOr", {kExact, REAL(kNan), WHOLE(x | y)}},
      {"IntXor", {kExact, REAL(kNan), WHOLE(x ^ y)}},
  };
  return kReferences;
}

}  // namespace tadpole::test
