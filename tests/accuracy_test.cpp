// Rule 5 of docs/calls.md: the error of every float map over its whole domain, and of reductions on hard data.
#include <algorithm>
#include <array>
#include <cmath>

#include "support/requests.hpp"

namespace tadpole::test {
namespace {

TADPOLE_SUITE_ON_EACH_BACKEND(Accuracy);

/// Every value of a 16-bit type. Of a wider one: every magnitude, the range where functions bend, the places where they
/// overflow or underflow, and the neighbourhood of 1.
Values sweepOf(DataType type, std::int64_t count, Rng& rng) {
  Values values;
  for (std::int64_t k = 0; k < count; ++k) {
    const std::uint64_t bits = sizeOf(type) == 2 && count == 1 << 16 ? k : rng();
    const Real any = decode(type, reinterpret_cast<const std::byte*>(&bits));
    const Real sign = rng() % 2 == 0 ? 1 : -1;
    const Real edge = -std::log(ulpOf(type, 0));
    const std::array choices{any,
                             sign * std::exp2((12 * unit(rng)) - 8),
                             sign * 12 * unit(rng),
                             sign * edge * (0.8L + (0.25L * unit(rng))),
                             sign * (1 + (std::exp2(-30 * unit(rng)) * ((2 * unit(rng)) - 1))),
                             drawValue(type, true, rng)};
    values.push_back(sizeOf(type) == 2 ? any : oneOf(rng, choices));
  }
  return values;
}

TEST_P(Accuracy, EveryOneOperandOpOverItsWholeDomain) {
  Rng rng(1);
  for (const DataType type : kFloatTypes) {
    const std::int64_t count = sizeOf(type) == 2 ? 1 << 16 : 10'000 * effort();
    const Tensor x(type, {count}, sweepOf(type, count, rng));
    for (const OpRow& row : allRows()) {
      if (row.family < TADPOLE_TRANSFORM_SAME || row.family > TADPOLE_TRANSFORM_STRICT) continue;
      EXPECT_TRUE(matchesReference(
          *this, {row.familyName, row.name, {x}, {Tensor(type, {count})}, {}, mapReferenceOf(row)->params}));
    }
  }
}

TEST_P(Accuracy, EveryTwoOperandOpOverItsWholeDomain) {
  Rng rng(2);
  for (const DataType type : kFloatTypes) {
    const Values xs = sweepOf(type, 4000 * effort(), rng);
    checkPairs(*this, type, xs, sweepOf(type, std::ssize(xs), rng));
  }
}

TEST_P(Accuracy, IncompleteGammaNearItsStep) {
  Rng rng(3);
  Values shapes;
  Values points;
  for (int k = 0; k < 2000; ++k) {
    shapes.push_back(std::exp2((30 * unit(rng)) - 4));
    points.push_back(std::abs(shapes.back() + (std::sqrt(shapes.back()) * ((16 * unit(rng)) - 8))));
  }
  checkPairs(*this, DOUBLE, shapes, points, "IGamma");
}

TEST_P(Accuracy, WholePowersAreExact) {
  const Tensor x(FLOAT32, {6}, {3, 10, 2, -5, 7, 16});
  const Tensor y(FLOAT32, {6}, {2, 2, 20, 2, 0, 2});
  EXPECT_EQ(run({"pairwise", "Pow", {x, y}, {Tensor(FLOAT32, {6})}}), (Values{9, 100, 1 << 20, 25, 1, 256}));

  Values bases;
  Values exponents;
  Values powers;
  for (int base = 2; base < 4096; ++base) {
    Real exponent = 1;
    for (Real power = base; power < 0x1p24L; power *= base, ++exponent) {
      bases.push_back(base);
      exponents.push_back(exponent);
      powers.push_back(power);
    }
  }
  const Extents extents{std::ssize(powers)};
  EXPECT_EQ(run({"pairwise",
                 "Pow",
                 {Tensor(FLOAT32, extents, bases), Tensor(FLOAT32, extents, exponents)},
                 {Tensor(FLOAT32, extents)}}),
            powers);
}

/// Each op with a name of the form XDerivative or XBackward, against central differences of X.
TEST_P(Accuracy, DerivativesMatchTheirFunctions) {
  constexpr Real kStep = 0x1p-20L;
  int checked = 0;
  for (const OpRow& row : allRows()) {
    std::string name = row.name;
    const bool backward = name.ends_with("Backward");
    if ((!backward && !name.ends_with("Derivative")) || row.family == TADPOLE_BROADCAST) continue;
    name.resize(name.size() - (backward ? 8 : 10));
    // SpecialDerivative is the sigmoid's, given the sigmoid's value; it has no function of its own.
    if (name == "Special") continue;
    const std::string family = name == "Cube" ? "transform_same" : row.familyName;
    Values points{-2.7L, -1.2L, -0.3L, 0.2L, 0.9L, 1.4L, 3.1L};
    if (backward) points = {0.05L, 0.3L, 0.5L, 0.8L, 0.95L};
    if (name == "ACosh" || name == "Pow") points = {1.1L, 1.4L, 3.1L};
    const Extents extents{std::ssize(points)};
    const auto at = [&](const std::string& opFamily, const std::string& op, Real shift) {
      Values moved = points;
      for (Real& point : moved) point += shift;
      std::vector inputs{Tensor(DOUBLE, extents, moved)};
      if (row.family <= TADPOLE_PAIRWISE) inputs.emplace_back(DOUBLE, Extents{}, Values{0.7L});
      if (op.ends_with("Backward")) inputs.insert(inputs.begin(), Tensor(DOUBLE, extents, Values{1}));
      return run({opFamily, op, inputs, {Tensor(DOUBLE, extents)}, {}, mapReferenceOf(row)->params});
    };
    const Values slopes = at(row.familyName, row.name, 0);
    const Values above = at(family, name, kStep);
    const Values below = at(family, name, -kStep);
    for (std::size_t k = 0; k < points.size(); ++k) {
      EXPECT_LT(std::abs(((above[k] - below[k]) / (2 * kStep)) - slopes[k]), 1e-7L * (1 + std::abs(slopes[k])))
          << row.name << " at " << points[k];
    }
    ++checked;
  }
  EXPECT_EQ(checked, 27);
}

TEST_P(Accuracy, RampHasItsPublishedValues) {
  const Tensor x(DOUBLE, {3}, {0, 0.5, 1});
  const Tensor g(DOUBLE, {3}, Values{1});
  const auto ramp = [&](const char* op, const std::vector<Tensor>& inputs) {
    return run({"field", op, inputs, {Tensor(DOUBLE, {3})}, {}, {0, 1000, 3}});
  };
  EXPECT_TRUE(agree(ramp("RampConvexDown", {x}), {0, 200, 1000}, 1e-15));
  EXPECT_TRUE(agree(ramp("RampConvexDownBackward", {g, x}), {250, 640, 4000}, 1e-15));
  EXPECT_TRUE(agree(ramp("RampConvexUp", {x}), {0, 4000.0L / 7, 1000}, 1e-15));
  EXPECT_TRUE(agree(ramp("RampConvexUpBackward", {g, x}), {4000.0L / 3, 48000.0L / 49, 750}, 1e-15));
}

/// Runs a reduction of these values as one TAD, as rows and as columns. y is x, a little changed.
void checkInEveryDirection(const BackendTest& backend, const std::string& family, const std::string& op, DataType type,
                           const Values& values) {
  const std::int64_t length = std::ssize(values);
  Values nudged = values;
  for (std::size_t k = 0; k < nudged.size(); k += 3) nudged[k] += ulpOf(type, nudged[k]) * 4;
  for (const auto& [tads, order] :
       {std::pair{1, Layout::Dense}, {3, Layout::FOrder}, {length < 5000 ? 40 : 2, Layout::FOrder}}) {
    Request request{family, op,  {Tensor(type, {tads, length}, values, order)},
                    {},     {1}, reduceReferenceOf(findRow(family, op))->params};
    if (family == "reduce3") request.inputs.emplace_back(type, Extents{tads, length}, nudged, order);
    request.outputs.emplace_back(type, op.ends_with("SoftMax") ? Extents{tads, length} : Extents{tads});
    EXPECT_TRUE(matchesReference(backend, request));
  }
}

Values noise(std::int64_t count, Real centre, Real spread) {
  Rng rng(4);
  Values values(count);
  for (Real& value : values) value = centre + (spread * (unit(rng) - 0.5L));
  return values;
}

TEST_P(Accuracy, NormsNeitherOverflowNorUnderflow) {
  for (const auto& [type, scale] :
       {std::pair{FLOAT32, 1e30L}, {FLOAT32, 1e-30L}, {DOUBLE, 1e300L}, {DOUBLE, 1e-300L}}) {
    Values values = noise(1000, 0, scale);
    values[0] *= 1e-7L;
    values[777] *= 100;
    for (const auto& [family, op] : {std::pair{"reduce_float", "Norm2"},
                                     {"reduce_float", "NormP"},
                                     {"reduce3", "CosineSimilarity"},
                                     {"summary_stats", "SummaryStatsStandardDeviation"}}) {
      checkInEveryDirection(*this, family, op, type, values);
    }
  }
}

TEST_P(Accuracy, FloatSumsNeitherOverflowNorUnderflowOnTheWay) {
  constexpr std::int64_t kLength = 1 << 16;
  for (const Layout layout : {Layout::Dense, Layout::FOrder}) {
    // However a loop deals out a row, some of its sums are beyond FLOAT32 before the second half cancels them.
    Values huge(kLength, 0x1p127L);
    std::fill(huge.begin() + (kLength / 2), huge.end(), -0x1p127L);
    huge.back() = 0;
    const Tensor x(FLOAT32, {16, kLength}, huge, layout);
    EXPECT_TRUE(agree(run({"reduce_same", "Sum", {x}, {Tensor(FLOAT32, {16})}, {1}}), Values(16, 0x1p127L)));
    // Each product is an eighth of the least FLOAT32.
    x.assign({0x1p-76L});
    EXPECT_TRUE(agree(run({"reduce3", "Dot", {x, x}, {Tensor(FLOAT32, {16})}, {1}}), Values(16, 0x1p-136L)));
    EXPECT_TRUE(agree(run({"reduce_float", "Norm2", {x}, {Tensor(FLOAT32, {16})}, {1}}), Values(16, 0x1p-68L)));
  }
}

TEST_P(Accuracy, VarianceAndDistancesSurviveCancellation) {
  for (const DataType type : {FLOAT32, DOUBLE}) {
    for (const std::int64_t length : {1000, 16'000, 400'000}) {
      const Values offset = noise(length, type == DOUBLE ? 1e12L : 1e5L, 1);
      Values outlier(length, 0.1L);
      outlier[0] = 1e6;
      checkInEveryDirection(*this, "summary_stats", "SummaryStatsVariance", type, offset);
      checkInEveryDirection(*this, "summary_stats", "SummaryStatsVariance", type, outlier);
      checkInEveryDirection(*this, "reduce3", "EuclideanDistance", type, offset);
      checkInEveryDirection(*this, "reduce_same", "Sum", type, outlier);
    }
  }
}

TEST_P(Accuracy, ProductsDoNotOverflowOnTheWay) {
  for (const DataType type : {FLOAT32, DOUBLE}) {
    const Real large = type == DOUBLE ? 0x1p1000L : 0x1p100L;
    EXPECT_EQ(run({"reduce_same", "Prod", {Tensor(type, {100'000}, {large, 1 / large})}, {Tensor(type, {})}}),
              Values{1});
  }
}

TEST_P(Accuracy, SoftmaxFarFromZero) {
  for (const char* op : {"SoftMax", "LogSoftMax", "LogSumExp"}) {
    for (const Values& values :
         {Values{-1000, -1001}, Values{0, -1000, -kInf}, noise(3000, 5000, 30), noise(40'000, -300, 10)}) {
      checkInEveryDirection(*this, "softmax", op, FLOAT32, values);
    }
  }
}

}  // namespace
}  // namespace tadpole::test
