// What docs/chains.md promises: results against plain references, how chains are split, and errors.
#include <gmock/gmock.h>
#include <tadpole/tadpole.hpp>

#include <cmath>
#include <thread>

#include "support/backend.hpp"

namespace tadpole::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Chains : public OnEachBackend {
 protected:
  /// In (0, 1), and exact in every float type.
  [[nodiscard]] NDArray draw(DataType type, const Extents& extents) {
    std::vector<double> values(lengthOf(extents));
    for (double& value : values) value = static_cast<double>(between(rng_, 1, 255)) / 256;
    return NDArray::of<double>(extents, values, {device()}).astype(type);
  }
  [[nodiscard]] NDArray empty(DataType type, const Extents& extents) const { return {type, extents, {device()}}; }
  [[nodiscard]] NDArray of(const Extents& extents, const List<float>& values) const {
    return NDArray::of<float>(extents, values, {device()});
  }

 private:
  Rng rng_{1};
};
INSTANTIATE_TEST_SUITE_P(On, Chains, testing::ValuesIn(kBackends), [](const auto& test) { return test.param; });

Values valuesOf(const NDArray& array) {
  const std::vector<double> values = array.toVector<double>();
  return {values.begin(), values.end()};
}

template <class Body>
std::string errorOf(Body body) {
  try {
    body();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

void execChain(List<tadpole_call> calls) { check(tadpole_exec_chain(calls.data(), calls.count())); }

TEST_P(Chains, AdamUpdatesThreeArraysInOnePass) {
  ChainBuilder builder;
  const auto [w, g, m, v] = builder.arrays<4>();
  const Expression rate = builder.number();
  const Expression beta = builder.number();
  m.assign((beta * m) + ((1 - beta) * g));
  v.assign((0.75 * v) + (0.25 * g.square()));
  w.assign(w - (rate * m / (v.sqrt() + 0.125)));
  const Chain adam = builder.build();

  for (const std::int64_t length : {1, 37, 100'003}) {
    const std::array arrays{draw(FLOAT32, {length}), draw(FLOAT32, {length}), draw(FLOAT32, {length}),
                            draw(FLOAT32, {length})};
    Values weights = valuesOf(arrays[0]);
    const Values gradients = valuesOf(arrays[1]);
    Values means = valuesOf(arrays[2]);
    Values squares = valuesOf(arrays[3]);
    const double step = -1.0 / static_cast<double>(1 + (length % 4));
    for (std::int64_t i = 0; i < length; ++i) {
      means[i] = (means[i] + gradients[i]) / 2;
      squares[i] = (0.75L * squares[i]) + (0.25L * gradients[i] * gradients[i]);
      weights[i] -= step * means[i] / (std::sqrt(squares[i]) + 0.125L);
    }
    const Scalar given(step);
    const Scalar half(0.5);
    const std::array<tadpole_array, 6> arguments{arrays[0], arrays[1], arrays[2], arrays[3], given, half};
    EXPECT_EQ(adam.passes(arguments).count, 1);
    adam.run(arguments);
    EXPECT_TRUE(agree(valuesOf(arrays[0]), weights, 1e-6));
    EXPECT_TRUE(agree(valuesOf(arrays[2]), means));
    EXPECT_TRUE(agree(valuesOf(arrays[3]), squares, 1e-7));
  }
}

TEST_P(Chains, ImagesAreTransposedCastAndScaledInOnePass) {
  ChainBuilder builder;
  const auto [x, offset, z] = builder.arrays<3>();
  z.assign((x.astype(FLOAT32) / 256) - offset);
  const Chain chain = builder.build();

  for (const auto& [channels, pixels] : {std::pair{3, 5000}, {4, 77}, {2, 4098}, {33, 300}}) {
    std::vector<std::uint8_t> bytes(std::size_t{2} * pixels * channels);
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<std::uint8_t>(i * i % 251);
    const NDArray planes = NDArray::of<std::uint8_t>({2, pixels, channels}, bytes, {device()}).permute({0, 2, 1});
    const NDArray offsets = draw(FLOAT32, {channels, 1});
    const NDArray result = empty(FLOAT32, {2, channels, pixels});
    EXPECT_EQ(chain.passes({planes, offsets, result}).count, 1);
    chain.run({planes, offsets, result});
    Values wanted = valuesOf(planes);
    const Values subtracted = valuesOf(offsets);
    for (std::size_t i = 0; i < wanted.size(); ++i) wanted[i] = (wanted[i] / 256) - subtracted[i / pixels % channels];
    EXPECT_TRUE(agree(valuesOf(result), wanted));
  }
}

TEST_P(Chains, TheVarianceOfEqualHugeValuesIsZero) {
  ChainBuilder builder;
  const auto [x, z] = builder.arrays<2>();
  z.assign((-x).variance({1}));
  const NDArray variances = empty(DOUBLE, {2, 1});
  builder.build().run({NDArray::full(DOUBLE, {2, 77}, 1.1e308, {device()}), variances});
  EXPECT_THAT(valuesOf(variances), ElementsAre(0, 0));
}

TEST_P(Chains, ReduceThenMapTakesOnePassWhereTheTadsFit) {
  ChainBuilder builder;
  const auto [x, z] = builder.arrays<2>();
  z.assign(((x - x.mean({1})) / x.deviation({1})) + 4);
  const Chain standardise = builder.build();

  const std::pair<Extents, int> cases[] = {
      {{300, 7, 1}, 1}, {{9, 1000, 1}, 1}, {{5, 20, 70}, 1}, {{2, 70'000, 1}, 3}, {{1, 9000, 40}, 2}};
  for (const auto& [extents, passes] : cases) {
    const NDArray input = draw(DOUBLE, extents);
    const NDArray output = empty(DOUBLE, extents);
    EXPECT_EQ(standardise.passes({input, output}).count, passes) << formatExtents(extents);
    standardise.run({input, output});
    Values wanted = valuesOf(input);
    const auto [length, columns] = std::pair(extents[1], extents[2]);
    for (std::int64_t tad = 0; tad < extents[0] * columns; ++tad) {
      Real* first = &wanted[(tad / columns * length * columns) + (tad % columns)];
      Real mean = 0;
      Real variance = 0;
      for (std::int64_t k = 0; k < length; ++k) mean += first[k * columns] / length;
      for (std::int64_t k = 0; k < length; ++k) variance += std::pow(first[k * columns] - mean, 2) / (length - 1);
      for (std::int64_t k = 0; k < length; ++k)
        first[k * columns] = ((first[k * columns] - mean) / std::sqrt(variance)) + 4;
    }
    EXPECT_TRUE(agree(valuesOf(output), wanted, 1e-13)) << formatExtents(extents);
  }
}

TEST_P(Chains, SoftmaxAndItsLossShareAPass) {
  ChainBuilder builder;
  const auto [x, labels, loss] = builder.arrays<3>();
  loss.assign((x.softmax({1}).clip(1e-7, 1).log() * labels).sum({1}));
  const Chain chain = builder.build();
  constexpr std::int64_t kRows = 50;
  constexpr std::int64_t kClasses = 333;
  const std::array arrays{draw(FLOAT32, {kRows, kClasses}), draw(HALF, {kRows, kClasses}), empty(FLOAT32, {kRows})};
  EXPECT_EQ(chain.passes({arrays[0], arrays[1], arrays[2]}).count, 1);
  chain.run({arrays[0], arrays[1], arrays[2]});

  const Values scores = valuesOf(arrays[0]);
  const Values weights = valuesOf(arrays[1]);
  Values wanted(kRows);
  for (std::int64_t row = 0; row < kRows; ++row) {
    Real total = 0;
    for (std::int64_t k = row * kClasses; k < (row + 1) * kClasses; ++k) total += std::exp(scores[k]);
    for (std::int64_t k = row * kClasses; k < (row + 1) * kClasses; ++k)
      wanted[row] += (scores[k] - std::log(total)) * weights[k];
  }
  EXPECT_TRUE(agree(valuesOf(arrays[2]), wanted, 1e-6));
}

TEST_P(Chains, MapsFeedLongReductionsAndFinishTheirResults) {
  ChainBuilder builder;
  const auto [x, y, length, largest] = builder.arrays<4>();
  x.assign(x - y);
  length.assign(x.square().sum().sqrt());
  largest.assign(x.abs().argMax());
  const Chain chain = builder.build();
  const std::array arrays{draw(FLOAT32, {500, 401}), draw(FLOAT32, {401}), empty(FLOAT32, {}), empty(INT64, {})};
  Values differences = valuesOf(arrays[0]);
  const Values subtracted = valuesOf(arrays[1]);
  Real squares = 0;
  for (std::size_t i = 0; i < differences.size(); ++i) squares += std::pow(differences[i] -= subtracted[i % 401], 2);

  EXPECT_EQ(chain.passes({arrays[0], arrays[1], arrays[2], arrays[3]}).count, 1);
  chain.run({arrays[0], arrays[1], arrays[2], arrays[3]});
  EXPECT_TRUE(agree(valuesOf(arrays[0]), differences));
  EXPECT_TRUE(agree(valuesOf(arrays[2]), {std::sqrt(squares)}, 1e-6));
  const auto farthest = std::ranges::max_element(differences, {}, [](Real value) { return std::abs(value); });
  EXPECT_EQ(arrays[3].at<std::int64_t>({}), farthest - differences.begin());
}

TEST_P(Chains, SumsOfProductsAndNormsOfDifferences) {
  ChainBuilder builder;
  const auto [x, y, sums, norms, magnitudes] = builder.arrays<5>();
  sums.assign((x * y).sum({2}));
  norms.assign((x - y).norm2({2}));
  magnitudes.assign((y - x).apply(TADPOLE_REDUCE_FLOAT, TADPOLE_REDUCE_FLOAT_Norm1, {}, {.dimensions = {2}}));
  const Chain chain = builder.build();
  for (const auto& [rows, length] : {std::pair{3, 5}, {300, 200}, {2, 30'000}}) {
    const std::array inputs{draw(FLOAT32, {2, rows, length}), draw(FLOAT32, {2, 1, length})};
    const NDArray results = empty(FLOAT32, {3, 2, rows});
    const std::array each{results.select(0, 0), results.select(0, 1), results.select(0, 2)};
    EXPECT_THAT(chain.passes({inputs[0], inputs[1], each[0], each[1], each[2]}).ofCall, testing::Each(0));
    chain.run({inputs[0], inputs[1], each[0], each[1], each[2]});
    const Values xs = valuesOf(inputs[0]);
    const Values ys = valuesOf(inputs[1].broadcastTo(inputs[0].extents()));
    const std::size_t tads = xs.size() / length;
    Values wanted(3 * tads);
    for (std::size_t i = 0; i < xs.size(); ++i) {
      wanted[i / length] += xs[i] * ys[i];
      wanted[tads + (i / length)] = std::hypot(wanted[tads + (i / length)], xs[i] - ys[i]);
      wanted[(2 * tads) + (i / length)] += std::abs(xs[i] - ys[i]);
    }
    EXPECT_TRUE(agree(valuesOf(results), wanted, 1e-6));

    ChainBuilder alone;
    const auto [a, b, z] = alone.arrays<3>();
    z.assign((a * b).sum({2}));
    alone.build().run({inputs[1], inputs[0], each[1]});
    EXPECT_TRUE(agree(valuesOf(each[1]), Values(wanted.begin(), wanted.begin() + tads), 1e-6));
  }
}

TEST_P(Chains, TheSplitNamesEachCallsPass) {
  ChainBuilder builder;
  const auto [x, mirrored, z] = builder.arrays<3>();
  x.assign(x + 1);
  static_cast<void>(x.exp());
  z.assign(mirrored * 2);
  const NDArray values = of({4}, {1, 2, 3, 4});
  const NDArray result = empty(FLOAT32, {4});
  const NDArray backwards = values.slice(0, {}, {}, -1);
  const Chain chain = builder.build();
  EXPECT_THAT(chain.passes({values, backwards, result}).ofCall, ElementsAre(0, 0, -1, 1, 1));
  EXPECT_THAT(chain.passes({values, values, result}).ofCall, ElementsAre(0, 0, -1, 0, 0));
  chain.run({values, backwards, result});
  EXPECT_THAT(result.toVector<int>(), ElementsAre(10, 8, 6, 4));
}

TEST_P(Chains, AnOutputThatNothingReadsNeedsNoMemory) {
  const NDArray x = of({2}, {1, 2});
  const tadpole_array unread = tadpole_temporary(1, 0);
  const tadpole_array read = tadpole_temporary(2, 0);
  execChain({callOf(TADPOLE_FIELD, TADPOLE_FIELD_OpChSign, {x, x}, {unread, read}),
             callOf(TADPOLE_PAIRWISE, TADPOLE_PAIRWISE_Multiply, {x, read}, {x})});
  EXPECT_THAT(x.toVector<int>(), ElementsAre(-1, -4));
}

TEST_P(Chains, ArraysCanBeExchanged) {
  ChainBuilder builder;
  const auto [a, b] = builder.arrays<2>();
  const Expression old = a.astype(FLOAT32);
  a.assign(b);
  b.assign(old);
  const std::array arrays{draw(FLOAT32, {5000}), draw(FLOAT32, {5000})};
  const std::array before{valuesOf(arrays[0]), valuesOf(arrays[1])};
  builder.build().run({arrays[0], arrays[1]});
  EXPECT_TRUE(agree(valuesOf(arrays[0]), before[1]));
  EXPECT_TRUE(agree(valuesOf(arrays[1]), before[0]));
}

TEST_P(Chains, ACallSeesANumberAsOfItsPlaceInTheList) {
  const NDArray x = of({3}, {1, 2, 3});
  const NDArray s = NDArray::of<float>({}, {10});
  const NDArray reversed = x.slice(0, {}, {}, -1);
  const tadpole_array t = tadpole_temporary(0, 0);
  execChain({callOf(TADPOLE_SCALAR, TADPOLE_SCALAR_Multiply, {x, s}, {t}),
             callOf(TADPOLE_SCALAR, TADPOLE_SCALAR_Add, {s, Scalar(1)}, {s}),
             callOf(TADPOLE_TRANSFORM_ANY, TADPOLE_TRANSFORM_ANY_Assign, {t}, {reversed})});
  EXPECT_THAT(valuesOf(x), ElementsAre(30, 20, 10));
  EXPECT_EQ(s.at<int>({}), 11);
}

TEST_P(Chains, ADotBroadcastsAsAProductDoes) {
  const NDArray a = of({3, 3}, {1, 2, 3, 4, 5, 6, 7, 8, 9});
  const NDArray dots = empty(FLOAT32, {3});
  const NDArray sums = empty(FLOAT32, {3});
  const auto run = [&](const NDArray& w, std::int64_t axis) {
    ChainBuilder builder;
    const auto [x, y, dot, sum] = builder.arrays<4>();
    dot.assign(x.dot(y, {axis}));
    sum.assign((x * y).sum({axis}));
    builder.build().run({a, w, dots, sums});
    EXPECT_EQ(valuesOf(dots), valuesOf(sums));
    return valuesOf(dots);
  };
  EXPECT_THAT(run(of({3, 1}, {1, 2, 3}), 1), ElementsAre(6, 30, 72));
  EXPECT_THAT(run(of({1, 3}, {1, 2, 3}), 1), ElementsAre(14, 32, 50));
  EXPECT_THAT(run(of({3}, {1, 2, 3}), 0), ElementsAre(12, 30, 54));
  EXPECT_THAT(run(of({}, {2}), 0), ElementsAre(24, 30, 36));
  EXPECT_THAT(errorOf([&] { run(of({2}, {1, 2}), 0); }), HasSubstr("do not broadcast"));
}

TEST_P(Chains, OnlyACastRoundsA16BitTemporary) {
  ChainBuilder builder;
  const auto [x, kept, rounded] = builder.arrays<3>();
  const Expression sum = x + 2048;
  kept.assign(sum - 2048);
  rounded.assign(sum.astype(HALF) - 2048);
  const NDArray results = empty(HALF, {2, 1});
  builder.build().run({of({1}, {0.5}).astype(HALF).broadcastTo({1}), results.select(0, 0), results.select(0, 1)});
  // On the host, one known element is a number, whose arithmetic rounds as single calls do.
  EXPECT_THAT(results.toVector<float>(), ElementsAre(device() == 0 ? 0 : 0.5, 0));
  const NDArray more = empty(HALF, {2, 2});
  builder.build().run({of({2}, {0.5, 3}).astype(HALF), more.select(0, 0), more.select(0, 1)});
  EXPECT_THAT(more.toVector<float>(), ElementsAre(0.5, 3, 0, 4));
}

TEST_P(Chains, RandomCallsDrawAsTheyDoAlone) {
  const NDArray alone = empty(FLOAT32, {2, 100});
  Generator generator(7);
  for (const int row : {0, 1})
    execRandom(TADPOLE_RANDOM_UniformDistribution, generator, {}, alone.select(0, row), {.params = {0, 1}});
  execPairwiseTransform(TADPOLE_PAIRWISE_Subtract, alone.select(0, 0), alone.select(0, 1), alone.select(0, 0));

  const NDArray state = NDArray::of<std::uint64_t>({2}, {7, 0});
  const NDArray z = empty(FLOAT32, {100});
  const tadpole_array first{nullptr, z.shape().words().data(), TADPOLE_TEMPORARY};
  const tadpole_array second{&generator, first.shapeInfo, TADPOLE_TEMPORARY};
  execChain({callOf(TADPOLE_RANDOM, TADPOLE_RANDOM_UniformDistribution, {state}, {first}, {.params = {0, 1}}),
             callOf(TADPOLE_RANDOM, TADPOLE_RANDOM_UniformDistribution, {state}, {second}, {.params = {0, 1}}),
             callOf(TADPOLE_PAIRWISE, TADPOLE_PAIRWISE_Subtract, {first, second}, {z})});
  EXPECT_EQ(z.toVector<float>(), alone.select(0, 0).toVector<float>());
  EXPECT_EQ(state.at<std::uint64_t>({1}), generator.state[1]);
}

TEST_P(Chains, EmptyArraysReduceToTheResultOfNothing) {
  ChainBuilder builder;
  const auto [x, z] = builder.arrays<2>();
  z.assign(x.exp().sum({1}) + 1);
  const NDArray result = empty(FLOAT32, {2});
  builder.build().run({empty(FLOAT32, {2, 0}), result});
  EXPECT_THAT(result.toVector<int>(), ElementsAre(1, 1));
  EXPECT_EQ(tadpole_exec_chain(nullptr, 0), TADPOLE_OK);
}

TEST_P(Chains, ThreadsRunOneChainOnTheirOwnShapesAndParams) {
  ChainBuilder builder;
  const auto [x, z] = builder.arrays<2>();
  z.assign(x.clip(0, 0).sum());
  const Chain chain = builder.build();
  std::vector<double> totals(6);
  {
    std::vector<std::jthread> threads;
    threads.reserve(totals.size());
    for (int k = 0; k < std::ssize(totals); ++k) {
      threads.emplace_back([&, k] {
        const NDArray input = NDArray::full(DOUBLE, {k + 1, 9000}, 100, {device()});
        const NDArray total = empty(DOUBLE, {});
        for (int round = 0; round < 20; ++round) chain.run({input, total}, {.params = {0, 1.0 + k}});
        totals[k] = total.at<double>({}) / 9000;
      });
    }
  }
  EXPECT_THAT(totals, ElementsAre(1, 4, 9, 16, 25, 36));
}

TEST_P(Chains, TheThreadCountChangesNoBits) {
  ChainBuilder builder;
  const auto [x, z] = builder.arrays<2>();
  z.assign(x.tanh().variance({0}));
  const NDArray input = draw(DOUBLE, {100'000, 5});
  std::vector<std::vector<double>> results;
  for (const int count : {1, 2, 7}) {
    const ThreadCount threads(count);
    const NDArray result = empty(DOUBLE, {5});
    builder.build().run({input, result});
    results.push_back(result.toVector<double>());
  }
  EXPECT_THAT(results, testing::Each(results[0]));
}

TEST_P(Chains, AFaultAnywhereRunsNothing) {
  const NDArray x = of({3}, {1, 2, 3});
  const NDArray pair = of({2}, {1, 2});
  const NDArray whole = x.astype(INT32);
  const tadpole_array name = tadpole_temporary(1, 0);
  const auto described = [&](const NDArray& as) {
    return tadpole_array{name.data, as.shape().words().data(), TADPOLE_TEMPORARY};
  };
  const auto errorWith = [&](const tadpole_call& last) {
    return errorOf([&] {
      execChain({callOf(TADPOLE_SCALAR, TADPOLE_SCALAR_Add, {x, Scalar(1)}, {x}),
                 callOf(TADPOLE_TRANSFORM_SAME, TADPOLE_TRANSFORM_SAME_Neg, {x}, {name}), last});
    });
  };
  const auto negating = [&](const tadpole_array& input, const tadpole_array& output) {
    return errorWith(callOf(TADPOLE_TRANSFORM_SAME, TADPOLE_TRANSFORM_SAME_Neg, {input}, {output}));
  };
  EXPECT_EQ(negating(name, pair), "tadpole_exec_chain: call 2, transform_same Neg: z [2] must have extents [3]");
  EXPECT_THAT(negating(tadpole_temporary(2, 0), x), HasSubstr("x is a temporary that no earlier call writes"));
  EXPECT_THAT(negating(described(pair), pair), HasSubstr("x [2] is a temporary that was written as [3]"));
  EXPECT_THAT(negating(described(whole), x), HasSubstr("written as FLOAT32, not INT32"));
  EXPECT_THAT(negating(x, tadpole_temporary(2, 99)), HasSubstr("z has a null shapeInfo"));
  EXPECT_THAT(negating(tadpole_argument(0), x), HasSubstr("takes 1 argument(s), not 0"));
  EXPECT_THAT(negating(tadpole_argument(-1), x), HasSubstr("x is argument -1"));
  EXPECT_THAT(negating(name, x.slice(0, 0, 1).broadcastTo({3})), HasSubstr("overlap itself"));
  EXPECT_THAT(errorWith(callOf(TADPOLE_SCALAR, 63, {x, x}, {x})), HasSubstr("call 2: family scalar has no opNum 63"));
  EXPECT_THAT(errorWith(callOf(TADPOLE_PAIRWISE, TADPOLE_PAIRWISE_Axpy, {x, name}, {x})), HasSubstr("needs param p0"));
  EXPECT_THAT(errorWith(callOf(TADPOLE_PAIRWISE, TADPOLE_PAIRWISE_Add, {}, {name})), HasSubstr("do not follow"));
  EXPECT_THAT(errorWith(callOf(TADPOLE_PAIRWISE, TADPOLE_PAIRWISE_Add, {x, empty(FLOAT32, {0})}, {described(x)})),
              HasSubstr("x [3] and y [0] do not broadcast"));
  EXPECT_THAT(x.toVector<int>(), ElementsAre(1, 2, 3));

  EXPECT_THAT(errorOf([&] { execTransformSame(TADPOLE_TRANSFORM_SAME_Neg, described(x), x); }),
              HasSubstr("the device of x is -1"));
  EXPECT_EQ(tadpole_exec_chain(nullptr, 1), TADPOLE_INVALID_ARGUMENT);
  EXPECT_EQ(tadpole_chain_run(nullptr, nullptr), TADPOLE_INVALID_ARGUMENT);
  ChainBuilder one;
  ChainBuilder other;
  EXPECT_THAT(errorOf([&] { one.array().assign(other.array()); }), HasSubstr("different chains"));
}

}  // namespace
}  // namespace tadpole::test
