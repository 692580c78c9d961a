// Numbers that meet arrays, and the types of new results: what a user of NumPy would expect, written out.
#include <tadpole/tadpole.hpp>

#include <cmath>

#include "support/requests.hpp"

namespace tadpole::test {
namespace {

TADPOLE_SUITE_ON_EACH_BACKEND(Numbers);

using Doubles = std::vector<double>;

Tensor generator() { return Tensor(UINT64, {2}, {7, 0}).onHost(); }

TEST_P(Numbers, A16BitArrayEqualsTheNumberThatItWasFilledWith) {
  // The last lies just above a tie of HALF, which rounding it to FLOAT32 first would make an exact one.
  for (const double number : {0.3, -1.1, 1e-3, 1 + 0x1p-11 + 0x1p-40}) {
    for (const DataType type : {HALF, BFLOAT16}) {
      const Tensor x(type, {3}, Values{number});
      const Tensor flags(BOOL, {3});
      for (const Tensor& y : {Tensor(DOUBLE, {}, Values{number}), Tensor(DOUBLE, {}, Values{number}).onHost()}) {
        EXPECT_EQ(run({"scalar_bool", "EqualTo", {x, y}, {flags}}), Values(3, 1));
        for (const char* op : {"NotEqualTo", "GreaterThan", "LessThan"})
          EXPECT_EQ(run({"scalar_bool", op, {x, y}, {flags}}), Values(3, 0)) << op;
        EXPECT_EQ(run({"scalar", "Step", {x, y}, {Tensor(type, {3})}}), Values(3, 0));
      }
      constexpr double kEquals = 10;
      EXPECT_EQ(run({"reduce_long", "MatchCondition", {x}, {Tensor(INT64, {})}, {}, {number, 0, kEquals}}), Values{3});
      EXPECT_EQ(run({"index_reduce", "LastIndex", {x}, {Tensor(INT64, {})}, {}, {number, 0, kEquals}}), Values{2});
    }
  }
}

TEST_P(Numbers, StatisticsOfIntegersKeepTheirDigits) {
  const NDArray times = NDArray::of<int>({3}, {1'700'000'000, 1'700'000'010, 1'700'000'020}, {device()});
  const auto resultOf = [&](std::int32_t family, std::int32_t opNum, List<tadpole_array> inputs) {
    const NDArray z = newResult(family, opNum, inputs, {}, {device()});
    EXPECT_EQ(z.type(), DOUBLE);
    exec(family, opNum, inputs, {z});
    return z.toVector<double>().back();
  };
  EXPECT_EQ(resultOf(TADPOLE_SUMMARY_STATS, TADPOLE_SUMMARY_STATS_SummaryStatsStandardDeviation, {times}), 10);
  EXPECT_EQ(resultOf(TADPOLE_REDUCE_FLOAT, TADPOLE_REDUCE_FLOAT_Mean, {times}), 1'700'000'010);
  EXPECT_EQ(resultOf(TADPOLE_REDUCE3, TADPOLE_REDUCE3_ManhattanDistance, {times, times.slice(0, {}, {}, -1)}), 40);
  EXPECT_NEAR(resultOf(TADPOLE_TRANSFORM_STRICT, TADPOLE_TRANSFORM_STRICT_Sin, {times}), std::sin(1'700'000'020.0),
              1e-15);

  const Tensor x(INT32, {3}, {1'700'000'000, 1'700'000'010, 1'700'000'020});
  EXPECT_EQ(run({"summary_stats", "SummaryStatsStandardDeviation", {x}, {Tensor(FLOAT32, {})}}), Values{10});
  EXPECT_TRUE(agree({run({"softmax", "SoftMax", {x}, {Tensor(FLOAT32, {3})}}).back()}, {0.9999546L}, 1e-6));
}

TEST_P(Numbers, IntegersAndMasksPromoteInAChain) {
  const NDArray x = NDArray::of<int>({4}, {0, 1, 3, 9}, {device()});
  const auto resultOf = [&](const auto& formula) {
    ChainBuilder builder;
    const auto [input, output] = builder.arrays<2>();
    output.assign(formula(input));
    const NDArray z(DOUBLE, {4}, {device()});
    builder.build().run({x, z});
    return z.template toVector<double>();
  };
  EXPECT_EQ(resultOf([](const Expression& e) { return e.clip(0.5, 4.5); }), (Doubles{0.5, 1, 3, 4.5}));
  EXPECT_EQ(resultOf([](const Expression& e) { return e.clip(1, 4) / 2; }), (Doubles{0, 0, 1, 2}));
  EXPECT_EQ(resultOf([](const Expression& e) { return (e > 0) * (e < 9); }), (Doubles{0, 1, 1, 0}));
  EXPECT_EQ(resultOf([](const Expression& e) { return e * 0.1F; }), (Doubles{0, 0.1F, 3 * 0.1F, 9 * 0.1F}));
  EXPECT_EQ(resultOf([](const Expression& e) { return e * 0.1; }), (Doubles{0, 0.1, 3 * 0.1, 9 * 0.1}));
}

TEST_P(Numbers, LinspaceHitsEveryWholeStep) {
  for (std::int64_t steps = 1; steps < 120; ++steps) {
    for (const auto& [first, stepsPerUnit] : {std::pair{1, 1}, {-40, 1}, {0, 49}}) {
      const auto last = static_cast<double>(first + steps);
      const Tensor z(DOUBLE, {(steps * stepsPerUnit) + 1});
      const Values values = run({"random", "Linspace", {generator()}, {z}, {}, {static_cast<double>(first), last, 0}});
      for (std::int64_t k = 0; k <= steps; ++k) ASSERT_EQ(values[k * stepsPerUnit], first + k) << steps;
    }
  }
  EXPECT_EQ(run({"random", "Linspace", {generator()}, {Tensor(DOUBLE, {5})}, {}, {-0x1p1023, 0x1p1023, 0}}),
            (Values{-0x1p1023L, -0x1p1022L, 0, 0x1p1022L, 0x1p1023L}));
  EXPECT_EQ(run({"random", "Linspace", {generator()}, {Tensor(DOUBLE, {4})}, {}, {0.7, 0.1, 0}}).back(), 0.1);
}

TEST_P(Numbers, ChoiceTakesWeightsOfAnySum) {
  const auto draw = [&](const Values& weights) {
    const std::vector inputs{Tensor(DOUBLE, {4}, {1, 2, 3, 4}), Tensor(DOUBLE, {4}, weights), generator()};
    return run({"random", "Choice", inputs, {Tensor(DOUBLE, {4000})}});
  };
  for (const Real scale : {0.1L, 50.0L, 0x1p-1060L}) {
    const Values draws = draw({0, scale, 3 * scale, 0});
    const auto twos = std::ranges::count(draws, 2);
    EXPECT_EQ(twos + std::ranges::count(draws, 3), 4000);
    EXPECT_NEAR(static_cast<double>(twos), 1000, 120);  // over four deviations
  }
  for (const Values& unfit : {Values{0}, Values{2, -1}, Values{1, kNan}, Values{1, kInf}})
    EXPECT_TRUE(agree(draw(unfit), Values(4000, kNan)));
}

}  // namespace
}  // namespace tadpole::test
