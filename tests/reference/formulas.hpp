// Shorthand for the tables of references.
#pragma once

#include <algorithm>
#include <cmath>

#include "reference/reference.hpp"

#define REAL(...)                                                 \
  []([[maybe_unused]] const Element& e) -> Terms {                \
    [[maybe_unused]] const auto& [x, y, in, p, type, output] = e; \
    return __VA_ARGS__;                                           \
  }
#define WHOLE(...)                                                                                     \
  []([[maybe_unused]] Whole x, [[maybe_unused]] Whole y, [[maybe_unused]] const Element& e) -> Whole { \
    return __VA_ARGS__;                                                                                \
  }

namespace tadpole::test {

using std::abs;

inline Real truth(bool holds) { return holds ? 1 : 0; }
inline Real square(Real v) { return v * v; }
inline Real sigmoid(Real v) { return 1 / (1 + std::exp(-v)); }
/// 1 - tanh(v)^2.
inline Real sechSquared(Real v) { return 1 / square(std::cosh(v)); }

inline Terms sumOf(std::initializer_list<Real> terms) {
  Terms sum{0};
  for (const Real term : terms)
    sum = {sum.value + term, std::isfinite(term) ? std::max(sum.largest, abs(term)) : sum.largest};
  return sum;
}

/// The low bits of a product, which is all that wrapping keeps.
inline Whole times(Whole a, Whole b) { return static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b); }

}  // namespace tadpole::test
