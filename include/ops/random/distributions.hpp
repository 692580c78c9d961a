// The random ops. Each is a map whose first input the loops draw, from the seed and z's linear index i.
#pragma once

#include "../../helpers/convert.hpp"
#include "../op.hpp"
#include "samplers.hpp"

namespace tadpole::ops::random {

/// The lanes that pad a kernel's last block hold anything, so `index` may be out of range.
TADPOLE_OP Stream streamOf(const Constants& c, double index) {
  return {{c.words[kSeed], c.words[kPosition]}, convert<std::uint64_t>(index)};
}

struct UniformDistribution : Map<1> {
  static constexpr Spec kSpec{.formula = "p0 + u(i) * (p1 - p0), and below p1 also after rounding to z; operands: z",
                              .accuracy = Accuracy::Sampled,
                              .params = "p0 = lower bound, p1 = upper bound"};
  static constexpr RandomOperands kOperands{.first = Draw::Uniform};
  static void prepare(const Params& p) {
    const double limit = p.computeType() == DataType::DOUBLE ? math::kMaxFinite<double> : math::kMaxFinite<float>;
    const double scale = math::abs(p[1] - p[0]) > limit ? 2 : 1;
    p.store(0, p[0] / scale);
    p.store(1, (p[1] / scale) - (p[0] / scale));
    p.store(2, scale);
    p.store(3, p[1] > p[0] ? p.largestOutputBelow(p[1]) : math::kInfinity<double>);
  }
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T u) {
    return math::atMost((c.get<T>(0) + (u * c.get<T>(1))) * c.get<T>(2), c.get<T>(3));
  }
};

struct DropOut : Map<2> {
  static constexpr Spec kSpec{.formula = "if u(i) < p0 then x else 0; operands: x, z",
                              .accuracy = Accuracy::Sampled,
                              .params = "p0 = probability of keeping an element",
                              .requiredParams = 1};
  static constexpr RandomOperands kOperands{.first = Draw::Uniform, .arrays = 1};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T u, T x) {
    return u < c.get<T>(0) ? x : T{0};
  }
};

struct DropOutInverted : Map<2> {
  static constexpr Spec kSpec{.formula = "if u(i) < p0 then x / p0 else 0; operands: x, z",
                              .accuracy = Accuracy::Sampled,
                              .params = "p0 = probability of keeping an element",
                              .requiredParams = 1};
  static constexpr RandomOperands kOperands{.first = Draw::Uniform, .arrays = 1};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T u, T x) {
    return DropOut::op(c, u, x / c.get<T>(0));
  }
};

struct AlphaDropOut : Map<2> {
  static constexpr Spec kSpec{
      .formula = "if u(i) < p0 then p1 * x + p2 else p1 * p3 + p2; operands: x, z",
      .accuracy = Accuracy::Sampled,
      .params = "p0 = probability of keeping an element, p1 = scale, p2 = shift, p3 = stand-in for a dropped element",
      .requiredParams = 4};
  static constexpr RandomOperands kOperands{.first = Draw::Uniform, .arrays = 1};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T u, T x) {
    return (c.get<T>(1) * (u < c.get<T>(0) ? x : c.get<T>(3))) + c.get<T>(2);
  }
};

struct ProbablisticMerge : Map<3> {
  static constexpr Spec kSpec{.formula = "if u(i) < p0 then y else x; operands: x, y, z",
                              .accuracy = Accuracy::Sampled,
                              .params = "p0 = probability of taking y",
                              .requiredParams = 1};
  static constexpr RandomOperands kOperands{.first = Draw::Uniform, .arrays = 2};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T u, T x, T y) {
    return u < c.get<T>(0) ? y : x;
  }
};

struct BernoulliDistribution : Map<2> {
  static constexpr Spec kSpec{.formula = "if u(i) < p0 then 1 else 0, x replacing p0 if given; operands: z, or x, z",
                              .accuracy = Accuracy::Sampled,
                              .params = "p0 = probability of 1, unless x is given"};
  static constexpr RandomOperands kOperands{.first = Draw::Uniform, .optional = OptionalArray::ReplacesParam};
  template <std::floating_point T>
  TADPOLE_OP static T op(T u, T probability) {
    return u < probability ? T{1} : T{0};
  }
};

struct ExponentialDistributionInv : Map<1> {
  static constexpr Spec kSpec{.formula = "-ln(1 - u(i)) / p0, x replacing u(i) if given; operands: z, or x, z",
                              .accuracy = Accuracy::Sampled,
                              .params = "p0 = rate",
                              .requiredParams = 1};
  static constexpr RandomOperands kOperands{.first = Draw::Uniform, .optional = OptionalArray::ReplacesDraw};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T u) {
    return -math::log1p(-u) / c.get<T>(0);
  }
};

struct ExponentialDistribution : Map<1> {
  static constexpr Spec kSpec{
      .formula = "-ln(1 - u(i)) / p0; given x, if x <= 0 then 0 else x / p0; operands: z, or x, z",
      .accuracy = Accuracy::Sampled,
      .params = "p0 = rate",
      .requiredParams = 1};
  static constexpr RandomOperands kOperands{.first = Draw::Uniform, .optional = OptionalArray::ReplacesDraw};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T u) {
    const T sample = -math::log1p(-u);
    const T given = math::atLeast(u, T{0});
    return (c.get<T>(kGiven) != 0 ? given : sample) / c.get<T>(0);
  }
};

struct GaussianDistribution : Map<2> {
  static constexpr Spec kSpec{.formula = "p0 + p1 * g(i), y replacing p0 if given; operands: z, or y, z",
                              .accuracy = Accuracy::Sampled,
                              .params = "p0 = mean, p1 = standard deviation",
                              .requiredParams = 2};
  static constexpr RandomOperands kOperands{.first = Draw::Normal, .optional = OptionalArray::ReplacesParam};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T g, T mean) {
    return mean + (c.get<T>(1) * g);
  }
};

struct LogNormalDistribution : Map<2> {
  static constexpr Spec kSpec{.formula = "exp(p0 + p1 * g(i)), y replacing p0 if given; operands: z, or y, z",
                              .accuracy = Accuracy::Sampled,
                              .params = "p0 = mean of the logarithm, p1 = its standard deviation",
                              .requiredParams = 2};
  static constexpr RandomOperands kOperands{.first = Draw::Normal, .optional = OptionalArray::ReplacesParam};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T g, T mean) {
    return math::exp(GaussianDistribution::op(c, g, mean));
  }
};

struct TruncatedNormalDistribution : Map<3> {
  static constexpr Spec kSpec{
      .formula = "GaussianDistribution, with g(i) drawn again until abs(g(i)) <= 2; operands: z, or y, z",
      .accuracy = Accuracy::Sampled,
      .params = "p0 = mean, p1 = standard deviation before truncation",
      .requiredParams = 2,
      .outOfLine = true};
  static constexpr RandomOperands kOperands{
      .first = Draw::Normal, .optional = OptionalArray::ReplacesParam, .streams = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T g, T mean, T index) {
    Stream stream = streamOf(c, index);
    while (math::abs(g) > 2) g = static_cast<T>(stream.normal());
    return GaussianDistribution::op(c, g, mean);
  }
};

struct Linspace : Map<1> {
  static constexpr Spec kSpec{
      .formula = "if p2 != 0 then p0 + i * p2 else p0 + i * (p1 - p0) / max(n - 1, 1); operands: z",
      .accuracy = Accuracy::Compound,
      .params = "p0 = first value, p1 = last value, p2 = step or 0",
      .requiredParams = 3};
  static constexpr RandomOperands kOperands{.first = Draw::Position, .counts = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T index) {
    const T first = c.get<T>(0);
    const T last = c.get<T>(1);
    const T steps = math::atLeast(c.get<T>(kLength) - 1, T{1});
    // Dividing last makes every whole value exact. Huge ends are scaled, so that the product does not overflow.
    constexpr T kRoom = 0x1p64;
    const T unit = math::atLeast(math::abs(first), math::abs(last)) > math::kMaxFinite<T> / kRoom ? kRoom : T{1};
    const T between = ((first / unit) + (index * ((last / unit) - (first / unit)) / steps)) * unit;
    const T unlessFirst = index == steps ? last : between;
    const T byEnds = index == 0 ? first : unlessFirst;
    return c.get<T>(2) != 0 ? first + (index * c.get<T>(2)) : byEnds;
  }
};

struct Choice : Map<1> {
  static constexpr Spec kSpec{.formula =
                                  "x[k] for the lowest k with u(i) * sum(y) < y[0] + ... + y[k]; NaN if a weight is "
                                  "negative or sum(y) is not positive and finite; z has any length; operands: x, y, z",
                              .accuracy = Accuracy::Sampled,
                              .outOfLine = true};
  static constexpr RandomOperands kOperands{.first = Draw::Uniform, .choice = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T u) {
    const auto* runningSum = c.get<const double*>(kSecondTable);
    std::int64_t low = 0;
    auto high = static_cast<std::int64_t>(c.get<T>(kLength)) - 1;
    const double total = runningSum[high];
    if (!(total > 0 && math::isFinite(total))) return math::kNan<T>;
    while (low < high) {
      const std::int64_t middle = (low + high) / 2;
      // The product rounds up to a subnormal total, which must not pick a last weight of 0.
      if (u * total < runningSum[middle] || runningSum[middle] == total) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return static_cast<T>(c.get<const double*>(kTable)[low]);
  }
};

struct BinomialDistributionEx : Map<2> {
  static constexpr Spec kSpec{
      .formula = "the successes in trunc(p0) trials of probability p1, y replacing p1 if given; operands: z, or y, z",
      .accuracy = Accuracy::Sampled,
      .params = "p0 = number of trials, p1 = probability of success",
      .outOfLine = true};
  static constexpr RandomOperands kOperands{
      .first = Draw::Position, .optional = OptionalArray::ReplacesParam, .param = 1};
  static void prepare(const Params& p) {
    p.require(p[0] >= 0 && p[0] <= 0x1p53, 0, "a number of trials from 0 to 2^53");
    p.store(0, math::trunc(p[0]));
  }
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T index, T probability) {
    Stream stream = streamOf(c, index);
    return static_cast<T>(binomial(stream, c.get<T>(0), probability));
  }
};

struct BinomialDistribution : Map<1> {
  static constexpr Spec kSpec{.formula =
                                  "the successes in trunc(p0) trials of probability p1, y[t] replacing p1 in trial t "
                                  "if given; operands: z, or y, z",
                              .accuracy = Accuracy::Sampled,
                              .params = "p0 = number of trials, p1 = probability of success",
                              .outOfLine = true};
  static constexpr RandomOperands kOperands{.first = Draw::Position, .optional = OptionalArray::PerTrial};
  static void prepare(const Params& p) {
    BinomialDistributionEx::prepare(p);
    p.copy(1, 1);
  }
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T index) {
    const auto* probabilities = c.get<const double*>(kTable);
    if (probabilities == nullptr) return BinomialDistributionEx::op(c, index, c.get<T>(1));
    Stream stream = streamOf(c, index);
    T successes = 0;
    for (std::int64_t trial = 0; trial < static_cast<std::int64_t>(c.get<T>(0)); ++trial) {
      successes += stream.uniform() < probabilities[trial] ? 1 : 0;
    }
    return successes;
  }
};

struct PoissonDistribution : Map<1> {
  static constexpr Spec kSpec{
      .formula =
          "a Poisson sample with mean p0; given x, the probability of a count below floor(x); operands: z, or x, z",
      .accuracy = Accuracy::Sampled,
      .params = "p0 = mean",
      .outOfLine = true};
  static constexpr RandomOperands kOperands{.first = Draw::Position, .optional = OptionalArray::ReplacesDraw};
  static void prepare(const Params& p) {
    p.require(p[0] >= 0 && p[0] <= 0x1p53, 0, "a mean from 0 to 2^53");
    p.copy(0, 0);
  }
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T x) {
    if (c.get<T>(kGiven) != 0) {
      return x < 1 ? T{0} : static_cast<T>(math::incompleteGamma(math::floor(x), c.get<T>(0)).upper);
    }
    Stream stream = streamOf(c, x);
    return static_cast<T>(poisson(stream, c.get<T>(0)));
  }
};

struct GammaDistribution : Map<1> {
  static constexpr Spec kSpec{
      .formula =
          "a gamma sample with shape p0 and rate p1; given x, the distribution function at x; operands: z, or x, z",
      .accuracy = Accuracy::Sampled,
      .params = "p0 = shape, p1 = rate",
      .outOfLine = true};
  static constexpr RandomOperands kOperands{.first = Draw::Position, .optional = OptionalArray::ReplacesDraw};
  static void prepare(const Params& p) {
    for (const int index : {0, 1}) {
      p.require(p[index] > 0 && math::isFinite(p[index]), index, "positive and finite");
      p.copy(index, index);
    }
  }
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T x) {
    if (c.get<T>(kGiven) != 0) {
      return x <= 0 ? T{0} : static_cast<T>(math::incompleteGamma(c.get<T>(0), c.get<T>(1) * x).lower);
    }
    Stream stream = streamOf(c, x);
    return static_cast<T>(gamma(stream, c.get<T>(0))) / c.get<T>(1);
  }
};

}  // namespace tadpole::ops::random
