// The random family: Philox's known answers, one stream everywhere, each op's formula, and each distribution.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "reference/reference.hpp"
#include "support/backend.hpp"

namespace tadpole::test {
namespace {

TADPOLE_SUITE_ON_EACH_BACKEND(Random);

using Block = std::array<std::uint32_t, 4>;

/// Philox4x32-10, from Salmon et al., "Parallel random numbers: as easy as 1, 2, 3" (2011).
Block philox(Block counter, std::array<std::uint32_t, 2> key) {
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * counter[0];
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * counter[2];
    counter = {static_cast<std::uint32_t>(second >> 32) ^ counter[1] ^ key[0], static_cast<std::uint32_t>(second),
               static_cast<std::uint32_t>(first >> 32) ^ counter[3] ^ key[1], static_cast<std::uint32_t>(first)};
    key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
  }
  return counter;
}

TEST(Philox, TheReferenceGivesTheKnownAnswers) {
  EXPECT_EQ(philox({0, 0, 0, 0}, {0, 0}), (Block{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(philox({~0U, ~0U, ~0U, ~0U}, {~0U, ~0U}), (Block{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
  EXPECT_EQ(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, {0xa4093822, 0x299f31d0}),
            (Block{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

constexpr std::uint64_t kSeed = 0x0123456789abcdef;
/// The counter's low word carries within the first few blocks.
constexpr std::uint64_t kPosition = 0x7fffffffd;

Block blockAt(std::uint64_t index) {
  const std::uint64_t count = kPosition + index;
  return philox({static_cast<std::uint32_t>(count), static_cast<std::uint32_t>(count >> 32), 0, 0},
                {kSeed & ~0U, kSeed >> 32});
}

Real uniformAt(DataType type, std::uint64_t i) {
  if (type != DOUBLE) return (blockAt(i / 4)[i % 4] >> 8) * 0x1p-24L;
  const Block block = blockAt(i / 2);
  return ((block[i % 2 * 2] >> 5) * 0x1p-27L) + ((block[(i % 2 * 2) + 1] >> 6) * 0x1p-53L);
}

Real normalAt(DataType type, std::uint64_t i) {
  const std::uint64_t first = i - (i % 2);
  const Real tail = type == DOUBLE ? 1 - uniformAt(type, first) : ((blockAt(i / 4)[first % 4] >> 1) + 0.5L) * 0x1p-31L;
  const Real angle = 2 * std::numbers::pi_v<Real> * (uniformAt(type, first + 1) - 0.5L);
  return std::sqrt(-2 * std::log(tail)) * (i % 2 == 0 ? std::cos(angle) : std::sin(angle));
}

Tensor generator(Real seed = kSeed, Real position = kPosition) {
  return Tensor(UINT64, {2}, {seed, position}).onHost();
}

struct Draw {
  Real u, g, i, x, y;
};

struct Formula {
  const char* name;
  int arrays;
  std::vector<double> params;
  /// Null for a sampler, whose method is its own. NaN leaves an element open.
  Real (*value)(const Draw&);
};

// clang-format off
const std::vector<Formula> kFormulas{
    {"UniformDistribution", 0, {-1, 3}, [](const Draw& d) { return -1 + (4 * d.u); }},
    {"DropOut", 1, {0.75}, [](const Draw& d) { return d.u < 0.75L ? d.x : 0; }},
    {"DropOutInverted", 1, {0.75}, [](const Draw& d) { return d.u < 0.75L ? d.x / 0.75L : 0; }},
    {"AlphaDropOut", 1, {0.5, 2, 1, -3}, [](const Draw& d) { return d.u < 0.5L ? (2 * d.x) + 1 : -5; }},
    {"ProbablisticMerge", 2, {0.25}, [](const Draw& d) { return d.u < 0.25L ? d.y : d.x; }},
    {"Linspace", 0, {1, 0, 0.5}, [](const Draw& d) { return 1 + (d.i / 2); }},
    {"Linspace", 0, {-2, 5, 0}, [](const Draw& d) { return -2 + (7 * d.i / 104); }},
    {"GaussianDistribution", 0, {1, 2}, [](const Draw& d) { return 1 + (2 * d.g); }},
    {"GaussianDistribution", 1, {1, 2}, [](const Draw& d) { return d.x + (2 * d.g); }},
    {"LogNormalDistribution", 0, {1, 0.5}, [](const Draw& d) { return std::exp(1 + (d.g / 2)); }},
    {"LogNormalDistribution", 1, {1, 0.5}, [](const Draw& d) { return std::exp(d.x + (d.g / 2)); }},
    {"TruncatedNormalDistribution", 0, {1, 2}, [](const Draw& d) { return std::abs(d.g) <= 2 ? 1 + (2 * d.g) : kNan; }},
    {"TruncatedNormalDistribution", 1, {1, 2}, [](const Draw& d) { return std::abs(d.g) <= 2 ? d.x + (2 * d.g) : kNan; }},
    {"BernoulliDistribution", 0, {0.25}, [](const Draw& d) { return d.u < 0.25L ? 1.0L : 0; }},
    {"BernoulliDistribution", 1, {}, [](const Draw& d) { return d.u < d.x ? 1.0L : 0; }},
    {"ExponentialDistribution", 0, {2}, [](const Draw& d) { return -std::log1p(-d.u) / 2; }},
    {"ExponentialDistribution", 1, {2}, [](const Draw& d) { return d.x / 2; }},
    {"ExponentialDistributionInv", 0, {2}, [](const Draw& d) { return -std::log1p(-d.u) / 2; }},
    {"ExponentialDistributionInv", 1, {2}, [](const Draw& d) { return -std::log1p(-d.x) / 2; }},
    {"PoissonDistribution", 1, {2}, [](const Draw& d) { return d.x < 1 ? 0 : std::exp(-2.0L); }},
    {"GammaDistribution", 1, {2, 3}, [](const Draw& d) { return regularisedGamma(2, 3 * d.x, false); }},
    {"PoissonDistribution", 0, {40}, nullptr},
    {"GammaDistribution", 0, {0.5, 3}, nullptr},
    {"BinomialDistribution", 0, {100, 0.25}, nullptr},
    {"BinomialDistribution", 1, {100, 0}, nullptr},
    {"BinomialDistributionEx", 0, {100, 0.25}, nullptr},
    {"BinomialDistributionEx", 1, {7, 0}, nullptr},
    {"Choice", 2, {}, nullptr},
};
// clang-format on

Request requestFor(const Formula& formula, DataType type, Layout layout) {
  const Extents extents{3, 5, 7};
  Request request{"random", formula.name, {}, {Tensor(type, extents, layout)}, {}, formula.params};
  if (formula.arrays > 0) request.inputs.emplace_back(type, extents, Values{0.125, 0, 0.5, 1, 0.75}, layout);
  if (formula.arrays > 1) request.inputs.emplace_back(type, extents, Values{0x1p-7, 0x1p-6, 0}, layout);
  request.inputs.push_back(generator());
  return request;
}

TEST(RandomTable, EveryRowHasAFormula) {
  for (const OpRow& row : allRows()) {
    if (row.family != TADPOLE_RANDOM) continue;
    EXPECT_TRUE(std::ranges::any_of(kFormulas, [&](const Formula& formula) {
      return std::string(formula.name) == row.name;
    })) << row.name;
  }
}

TEST_P(Random, EveryOpFollowsItsFormulaOnEveryTypeAndLayout) {
  for (const Formula& formula : kFormulas) {
    for (const DataType type : kFloatTypes) {
      const Request request = requestFor(formula, type, Layout::Dense);
      const Values dense = run(request);
      EXPECT_EQ(request.inputs.back().values(), (Values{kSeed, kPosition + 105}));
      for (const Layout layout : {Layout::FOrder, Layout::Sliced, Layout::Reversed, Layout::Misaligned}) {
        ASSERT_EQ(run(requestFor(formula, type, layout)), dense) << request.describe();
      }
      const Values x = request.inputs[0].values();
      const Values y = request.inputs[formula.arrays / 2].values();
      for (std::size_t i = 0; formula.value != nullptr && i < dense.size(); ++i) {
        const Real wanted = formula.value(
            {uniformAt(type, i), normalAt(type, i), static_cast<Real>(i), x[i % x.size()], y[i % y.size()]});
        if (std::isnan(wanted) || dense[i] == wanted) continue;
        ASSERT_LE(std::abs(dense[i] - wanted), ulpOf(type, wanted) + (type == DOUBLE ? 1e-13L : 2e-5L))
            << request.describe() << "\nelement " << i;
      }
    }
    expectRefusal(requestFor(formula, INT32, Layout::Dense), "float type");
  }
}

TEST_P(Random, UniformDrawsAreThePhiloxWords) {
  for (const DataType type : {FLOAT32, DOUBLE}) {
    const Values values =
        run({"random", "UniformDistribution", {generator()}, {Tensor(type, {300, 70}, Layout::FOrder)}, {}, {0, 1}});
    for (std::size_t i = 0; i < values.size(); ++i) ASSERT_EQ(values[i], uniformAt(type, i));
  }
}

TEST_P(Random, UniformStaysBelowItsUpperBound) {
  for (const DataType type : kFloatTypes) {
    for (const auto& [low, high] : {std::pair{0.0, 1.0},
                                    {-1.0, 0.0},
                                    {1.0, 1 + (4.0 * static_cast<double>(ulpOf(type, 1)))},
                                    {-static_cast<double>(highestOf(type)), static_cast<double>(highestOf(type))}}) {
      const auto [least, most] = std::ranges::minmax(
          run({"random", "UniformDistribution", {generator()}, {Tensor(type, {20'000})}, {}, {low, high}}));
      EXPECT_GE(least, low);
      EXPECT_LT(most, high);
      EXPECT_LT(least, most);
    }
  }
}

TEST_P(Random, OneSeedGivesOneStream) {
  const auto gaussian = [&](const Tensor& state, const Extents& extents) {
    return run({"random", "GaussianDistribution", {state}, {Tensor(FLOAT32, extents)}, {}, {0, 1}});
  };
  const Tensor state = generator();
  const Values first = gaussian(state, {1'000'003});
  Real sum = 0;
  Real squares = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    // Half the bound between two backends, from the one reference that they share.
    if (i % 16 < 4) {
      ASSERT_LE(std::abs(first[i] - normalAt(FLOAT32, i)), 5e-5L) << i;
    }
    sum += first[i];
    squares += first[i] * first[i];
  }
  EXPECT_LT(std::abs(sum / first.size()), 0.005L);
  EXPECT_LT(std::abs(std::sqrt(squares / first.size()) - 1), 0.005L);
  for (const int threads : {1, 2, 7}) {
    const ThreadCount count(threads);
    EXPECT_TRUE(gaussian(generator(), {1'000'003}) == first);
  }
  const Values start(first.begin(), first.begin() + 35);
  EXPECT_EQ(gaussian(generator(), {7, 5}), start);
  EXPECT_NE(gaussian(state, {7, 5}), start);
}

TEST_P(Random, SamplersAgreeWithTheDefaultBackend) {
  std::vector<Values> here;
  here.reserve(kFormulas.size());
  for (const Formula& formula : kFormulas) here.push_back(run(requestFor(formula, DOUBLE, Layout::Dense)));
  runOnDefaultCpu();
  for (std::size_t k = 0; k < here.size(); ++k) {
    EXPECT_TRUE(agree(here[k], run(requestFor(kFormulas[k], DOUBLE, Layout::Dense)), 1e-11L)) << kFormulas[k].name;
  }
}

/// The Kolmogorov-Smirnov statistic, times the root of the sample size. For a discrete law it errs on the low side.
Real distanceFromLaw(Values sample, const std::function<Real(Real)>& cumulative) {
  std::ranges::sort(sample);
  const auto size = static_cast<Real>(sample.size());
  Real largest = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    if (i + 1 < sample.size() && sample[i + 1] == sample[i]) continue;
    if (i % 16 == 0 || sample[i] == std::floor(sample[i]))
      largest = std::max(largest, std::abs((static_cast<Real>(i + 1) / size) - cumulative(sample[i])));
  }
  return largest * std::sqrt(size);
}

Real normalLaw(Real v) { return std::erfc(-v / std::numbers::sqrt2_v<Real>) / 2; }

std::function<Real(Real)> binomialLaw(int trials, Real p) {
  Values sums;
  for (int k = 0; k <= trials; ++k) {
    const Real ways = std::lgamma(trials + 1.0L) - std::lgamma(k + 1.0L) - std::lgamma(trials - k + 1.0L);
    sums.push_back((k == 0 ? 0 : sums.back()) + std::exp(ways + (k * std::log(p)) + ((trials - k) * std::log1p(-p))));
  }
  return [sums](Real k) { return sums.at(static_cast<std::size_t>(k)); };
}

TEST_P(Random, EachDistributionFollowsItsLaw) {
  struct Law {
    const char* name;
    std::vector<double> params;
    std::function<Real(Real)> cumulative;
    std::vector<Values> arrays = {};  // NOLINT(readability-redundant-member-init): lets rows leave it out.
  };
  std::vector<Law> laws{
      {"UniformDistribution", {-1, 3}, [](Real v) { return (v + 1) / 4; }},
      {"GaussianDistribution", {1, 2}, [](Real v) { return normalLaw((v - 1) / 2); }},
      {"LogNormalDistribution", {1, 0.5}, [](Real v) { return normalLaw((std::log(v) - 1) * 2); }},
      {"TruncatedNormalDistribution",
       {0, 1},
       [](Real v) { return (normalLaw(v) - normalLaw(-2)) / (normalLaw(2) - normalLaw(-2)); }},
      {"ExponentialDistribution", {3}, [](Real v) { return -std::expm1(-3 * v); }},
      {"ExponentialDistributionInv", {3}, [](Real v) { return -std::expm1(-3 * v); }},
      {"BernoulliDistribution", {0.3}, binomialLaw(1, 0.3L)},
      {"BinomialDistribution", {12.9, 0.3}, binomialLaw(12, 0.3L)},
      {"BinomialDistribution", {4, 0}, [law = binomialLaw(2, 0.5)](Real k) { return law(k - 1); }, {{0.5, 1, 0, 0.5}}},
      {"BinomialDistributionEx", {5000, 0.02}, binomialLaw(5000, 0.02L)},
      {"Choice", {}, [](Real v) { return std::min(v / 8, 1.0L); }, {{1, 2, 4, 9}, {0.5, 0.5, 1, 2}}}};
  for (const double mean : {0.7, 15.0, 40.0, 3000.0}) {
    laws.push_back({"PoissonDistribution", {mean}, [mean](Real k) { return regularisedGamma(k + 1, mean, true); }});
  }
  for (const double shape : {0.3, 1.0, 7.5}) {
    laws.push_back(
        {"GammaDistribution", {shape, 2}, [shape](Real v) { return regularisedGamma(shape, 2 * v, false); }});
  }
  int seed = 0;
  for (const Law& law : laws) {
    for (const DataType type : {FLOAT32, DOUBLE}) {
      Request request{"random", law.name, {}, {Tensor(type, {100'000})}, {}, law.params};
      for (const Values& values : law.arrays) request.inputs.emplace_back(type, Extents{std::ssize(values)}, values);
      request.inputs.push_back(generator(++seed, 0));
      // A right sampler exceeds 2.2 once in 8,000 times.
      EXPECT_LT(distanceFromLaw(run(request), law.cumulative), 2.2L) << request.describe();
    }
  }
}

}  // namespace
}  // namespace tadpole::test
