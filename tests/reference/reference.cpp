#include "reference/reference.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace tadpole::test {

bool condition(Real v, Real c, Real eps, Real mode) {
  const Real distance = std::abs(v - c);
  const Real size = std::abs(v);
  const std::array<bool, 16> byMode{
      distance <= eps, (distance > eps), (v < c), (v > c), v <= c,    v >= c,    (size < c),       (size > c),
      std::isinf(v),   std::isnan(v),    v == c,  v != c,  size >= c, size <= c, std::isfinite(v), !std::isfinite(v)};
  return byMode.at(static_cast<int>(mode));
}

Expected evaluate(const MapReference& reference, Values inputs, const Values& params, DataType type, int output) {
  const auto element = [&] {
    return Element{inputs[0], inputs.size() > 1 ? inputs[1] : 0, inputs, params, type, output};
  };
  if (!isFloat(type)) {
    const Element e = element();
    const auto x = static_cast<Whole>(e.x);
    const auto y = static_cast<Whole>(e.y);
    return {wrapTo(
        type, reference.whole != nullptr ? reference.whole(x, y, e) : static_cast<Whole>(reference.real(e).value))};
  }
  const Terms terms = reference.real(element());
  // A term that the type cannot hold has no ULP to be within.
  if (std::abs(terms.largest) > highestOf(type)) return {terms.value, kInf};
  if (reference.ulps == kExact || !std::isfinite(terms.value)) return {terms.value};
  const Real largest = std::max(std::abs(terms.value), std::abs(terms.largest));
  // The 2^-9 is for the rounding of the reference itself.
  Real tolerance = (reference.ulps + 0x1p-9L) * ulpOf(type, largest);
  for (Real& input : inputs) {
    if (reference.ulps != kCompound || !std::isfinite(input)) continue;
    const Real exact = input;
    Real effect = 0;
    for (const Real direction : {-1, 1}) {
      input = exact + (direction * ulpOf(type, exact));
      effect = std::fmax(effect, std::abs(reference.real(element()).value - terms.value));
    }
    input = exact;
    tolerance += effect;
  }
  return {terms.value, tolerance};
}

}  // namespace tadpole::test
