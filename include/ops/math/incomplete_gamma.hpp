// The regularised incomplete gamma functions, in double. They iterate, so loops over them stay scalar.
#pragma once

#include "basic.hpp"

namespace tadpole::math {

struct GammaTails {
  double lower;  ///< P(a, x)
  double upper;  ///< Q(a, x) = 1 - P(a, x)
};

namespace detail {

/// x / a - 1 - ln(x / a), without cancellation near x = a.
TADPOLE_OP double logDeficit(double a, double x) {
  const double mu = (x - a) / a;
  if (abs(mu) > 0.5) return mu - std::log(x / a);
  const double s = mu / (2 + mu);
  double series = 0;
  for (int k = 37; k >= 3; k -= 2) series = (series + (2.0 / k)) * s * s;
  return s * (mu - series);
}

/// (x / a)^a exp(a - x).
TADPOLE_OP double shareOfPeak(double a, double x) {
  const double gap = a - x;
  const double exponent = a * logDeficit(a, x);
  if (abs(gap) <= 0.25 * a || exponent > 800) return std::exp(-exponent);
  // Far from a, the exponent is too large to round. The factors are taken as roots, which stay in range, and what
  // rounding took from their arguments is put back.
  const int squarings = abs(gap) < 256 ? 1 : 4;
  const double degree = 1 << squarings;
  const double ratio = x / a;
  const double product = ratio * a;
  const double lost = (((x - product) - productError(ratio, a, product)) / ratio) + sumError(a, -x, gap);
  double power = std::pow(ratio, a / degree) * std::exp(gap / degree);
  for (int k = 0; k < squarings; ++k) power *= power;
  return power + (power * lost);
}

/// x^a exp(-x) / Gamma(a + 1).
TADPOLE_OP double gammaKernel(double a, double x) {
  if (a < 15) {
    const double root = std::exp(-0.5 * x);
    return root == 0 ? 0 : std::pow(x, a) * root * root / std::tgamma(a + 1);
  }
  const double stirling =
      polynomial(1 / (a * a), -691.0 / 360360, 1.0 / 1188, -1.0 / 1680, 1.0 / 1260, -1.0 / 360, 1.0 / 12) / a;
  return shareOfPeak(a, x) * (std::exp(-stirling) / sqrt(2 * kPi * a));
}

TADPOLE_OP double lowerBySeries(double a, double x) {
  double term = 1;
  double sum = 1;
  for (int n = 1; term > sum * 0x1p-56; ++n) {
    term *= x / (a + n);
    sum += term;
  }
  return atMost(sum * gammaKernel(a, x), 1.0);
}

/// Legendre's continued fraction, from the bottom up, which does not accumulate rounding errors. For x >= a + 1.
TADPOLE_OP double upperByFraction(double a, double x) {
  double tail = 0;
  for (auto n = static_cast<int>(16 + (110 / x) + (5 * sqrt(a))); n > 0; --n) {
    tail = n * (a - n) / ((x - a) + (2.0 * n) + 1 + tail);
  }
  return a * gammaKernel(a, x) / ((x - a) + 1 + tail);
}

/// Temme's uniform expansion, for an a so large that the iterations would be long and two terms are enough.
TADPOLE_OP GammaTails tailsByExpansion(double a, double x) {
  const double deficit = logDeficit(a, x);
  const double eta = copysign(sqrt(2 * deficit), x - a);
  // The Gaussian factor has underflowed long before eta leaves the range of these series.
  const double e = clamp(eta, -0.25, 0.25);
  const double c0 = polynomial(e, -571.0 / 261273600, 1.0 / 25515, -139.0 / 777600, 1.0 / 2835, 1.0 / 864, -2.0 / 135,
                               1.0 / 12, -1.0 / 3);
  const double c1 = polynomial(e, 1.0 / 4860, -77.0 / 77760, 1.0 / 378, -1.0 / 288, -1.0 / 540);
  const double rest = std::exp(-a * deficit) / sqrt(2 * kPi * a) * (c0 + (c1 / a));
  const double z = eta * sqrt(0.5 * a);
  return {(0.5 * std::erfc(-z)) - rest, (0.5 * std::erfc(z)) + rest};
}

}  // namespace detail

/// NaN unless a > 0 and x >= 0.
TADPOLE_CALLED GammaTails incompleteGamma(double a, double x) {
  if (!(a > 0 && x >= 0) || (isInf(a) && isInf(x))) return {kNan<double>, kNan<double>};
  if (x == 0 || isInf(a)) return {0, 1};
  if (isInf(x)) return {1, 0};
  if (a > 2e5) return detail::tailsByExpansion(a, x);
  if (x < a + 1) {
    const double lower = detail::lowerBySeries(a, x);
    return {lower, 1 - lower};
  }
  const double upper = detail::upperByFraction(a, x);
  return {1 - upper, upper};
}

}  // namespace tadpole::math
