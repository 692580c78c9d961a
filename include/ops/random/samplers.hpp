// Exact samplers that take as many draws as they need.
#pragma once

#include "draws.hpp"

namespace tadpole::ops::random {

/// Rate 1, by Marsaglia and Tsang's rejection method. `shape` is positive and finite.
TADPOLE_CALLED double gamma(Stream& stream, double shape) {
  const double d = (shape < 1 ? shape + 1 : shape) - (1.0 / 3);
  const double spread = 1 / math::sqrt(9 * d);
  for (;;) {
    const double g = stream.normal();
    const double t = spread * g;
    if (t <= -1) continue;
    const double growth = t * (3 + (t * (3 + t)));  // (1 + t)^3 - 1
    const double u = 1 - stream.uniform();
    if (u < 1 - (0.0331 * g * g * g * g) || math::log(u) < (0.5 * g * g) + (d * (math::log1p(growth) - growth))) {
      const double sample = d * (1 + t) * (1 + t) * (1 + t);
      return shape < 1 ? sample * math::exp(math::log(1 - stream.uniform()) / shape) : sample;
    }
  }
}

/// Up to this many trials or arrivals are cheaper to draw one by one than to split.
inline constexpr double kFewEvents = 16;

/// The median of the trials' uniform draws is beta distributed. Drawing it settles half of the trials at once.
TADPOLE_CALLED double binomial(Stream& stream, double trials, double probability) {
  if (math::isNan(probability)) return probability;
  double successes = 0;
  while (trials > kFewEvents) {
    const double rank = math::floor((trials + 1) / 2);
    const double below = gamma(stream, rank);
    const double median = below / (below + gamma(stream, trials + 1 - rank));
    if (median < probability) {
      successes += rank;
      trials -= rank;
      probability = (probability - median) / (1 - median);
    } else {
      trials = rank - 1;
      probability /= median;
    }
  }
  for (int trial = 0; trial < static_cast<int>(trials); ++trial) successes += stream.uniform() < probability ? 1 : 0;
  return successes;
}

/// Counts the arrivals of a unit-rate process within `time`. The time of the k-th arrival is gamma distributed.
TADPOLE_CALLED double poisson(Stream& stream, double time) {
  double arrivals = 0;
  while (time > kFewEvents) {
    const double k = math::floor(math::atLeast(0.875 * time, time - (3 * math::sqrt(time))));
    const double taken = gamma(stream, k);
    if (taken >= time) return arrivals + binomial(stream, k - 1, time / taken);
    arrivals += k;
    time -= taken;
  }
  const double threshold = math::exp(-time);
  double product = stream.uniform();
  while (product > threshold) {
    product *= stream.uniform();
    ++arrivals;
  }
  return arrivals;
}

}  // namespace tadpole::ops::random
