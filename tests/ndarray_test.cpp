// The C++ interface: NDArray, the named entry points and the field functions, on the real digits too.
#include <tadpole/tadpole.hpp>

#include <numeric>

#include "support/backend.hpp"

namespace tadpole::test {
namespace {

TADPOLE_SUITE_ON_EACH_BACKEND(Arrays);

using Ints = std::vector<int>;

NDArray counting(const Extents& extents, Place place) {
  Ints values(lengthOf(extents));
  std::iota(values.begin(), values.end(), 0);
  return NDArray::of<int>(extents, values, place);
}

TEST_P(Arrays, ViewsShareMemoryAndKeepItAlive) {
  std::optional<NDArray> matrix = counting({3, 4}, {device()});
  const NDArray column = matrix->select(1, -1);
  column.assign(NDArray::full(DOUBLE, {3}, -1.5, {device()}));
  EXPECT_EQ(matrix->transpose().toVector<int>(), (Ints{0, 4, 8, 1, 5, 9, 2, 6, 10, -1, -1, -1}));
  EXPECT_EQ(matrix->at<double>({2, -2}), 10);
  matrix.reset();
  EXPECT_EQ(column.to({}).toVector<int>(), Ints(3, -1));
}

TEST_P(Arrays, SlicesAreThoseOfNumPy) {
  const NDArray x = counting({6}, {device()});
  EXPECT_EQ(x.slice(0, 1, {}, 2).toVector<int>(), (Ints{1, 3, 5}));
  EXPECT_EQ(x.slice(0, {}, {}, -1).toVector<int>(), (Ints{5, 4, 3, 2, 1, 0}));
  EXPECT_EQ(x.slice(-1, -2, 0, -3).toVector<int>(), (Ints{4, 1}));
  EXPECT_EQ(x.slice(0, -100, 100, INT64_MAX).toVector<int>(), Ints{0});
  EXPECT_EQ(x.slice(0, 4, 2).length(), 0);
  EXPECT_THROW(std::ignore = x.slice(0, 0, 1, 0), Error);
  EXPECT_THROW(std::ignore = x.slice(1, 0, 1), Error);
  EXPECT_THROW(std::ignore = x.select(0, 6), Error);
}

TEST_P(Arrays, ReshapeCopiesOnlyWhereItMust) {
  const NDArray x = counting({2, 3, 4}, {device()});
  const NDArray window = x.slice(2, 0, 4, 2).slice(1, 0, 2);
  for (const auto& [source, extents, isView] :
       std::vector<std::tuple<NDArray, Extents, bool>>{{x, {4, -1}, true},
                                                       {x, {3, 1, 8}, true},
                                                       {window, {2, 4}, true},
                                                       {window, {4, 2}, false},
                                                       {x.transpose(), {2, 2, 3, 2}, true},
                                                       {x.transpose(), {24}, false},
                                                       {x.permute({1, 0, -1}), {3, 8}, false}}) {
    const NDArray reshaped = source.reshape(extents);
    EXPECT_EQ(reshaped.toVector<int>(), source.toVector<int>());
    EXPECT_EQ(reshaped.data() == source.data(), isView) << formatExtents(extents);
  }
  EXPECT_EQ(counting({3}, {device()}).broadcastTo({2, 3}).toVector<int>(), (Ints{0, 1, 2, 0, 1, 2}));
  EXPECT_THROW(std::ignore = x.reshape({5, -1}), Error);
  EXPECT_THROW(std::ignore = x.slice(0, 0, 0).reshape({0, -1}), Error);
  EXPECT_EQ(formatExtents(x.slice(0, 0, 0).reshape({-1, 6}).extents()), "[0,6]");
  EXPECT_THROW(std::ignore = x.permute({0, 1, 1}), Error);
  EXPECT_THROW(std::ignore = x.broadcastTo({2, 6, 4}), Error);
  EXPECT_THROW(NDArray(FLOAT32, {1LL << 40, 1LL << 40}), Error);
}

TEST_P(Arrays, TheDigitsHaveTheirKnownMaxima) {
  const NDArray digits = NDArray::load("data/digits.npy").to({device()});
  const NDArray x(FLOAT32, digits.extents(), digits.place());
  execScalar(TADPOLE_SCALAR_Divide, digits, Scalar(16), x);
  const auto indexSum = [&](std::int64_t tads, const Options& options) {
    const NDArray indices(INT64, {tads}, x.place());
    execIndexReduce(TADPOLE_INDEX_REDUCE_IndexMax, x, indices, options);
    const Ints values = indices.toVector<int>();
    return std::reduce(values.begin(), values.end());
  };
  EXPECT_EQ(indexSum(1797, {.dimensions = {1}}), 23582);
  EXPECT_EQ(indexSum(64, {.dimensions = {0}}), 19729);
  EXPECT_EQ(indexSum(1, {}), 76);

  const NDArray marks(BOOL, x.extents(), x.place());
  const NDArray perColumn(INT32, {64}, x.place());
  execIsMax(TADPOLE_IS_MAX_IndexMax, x, marks, {.dimensions = {1}});
  execReduceSame(TADPOLE_REDUCE_SAME_Sum, marks, perColumn, {.dimensions = {0}});
  EXPECT_EQ(perColumn.slice(0, 0, 6).toVector<int>(), (Ints{0, 0, 32, 366, 268, 40}));
}

TEST_P(Arrays, FieldFunctionsTakePlainPointers) {
  const Place place{device()};
  const NDArray arrays = counting({8, 2}, place).astype(DOUBLE);
  const auto at = [&](std::int64_t row) { return static_cast<double*>(arrays.select(0, row).data()); };
  const auto rows = [&](std::int64_t first, std::int64_t end) {
    return arrays.slice(0, first, end).toVector<double>();
  };
  using Doubles = std::vector<double>;

  field::opchsign(at(0), at(1), nullptr, 2, 2, place);
  EXPECT_EQ(rows(0, 3), (Doubles{0, -1, -2, -3, 4, 5}));
  field::opcolv(at(0), at(1), at(2), at(3), 3, 2, place);
  EXPECT_EQ(rows(0, 3), (Doubles{0, -7, -12, -21, 24, 35}));
  field::opcolv3c(at(0), at(1), at(2), at(3), at(4), at(5), at(6), 0.5, 2, 2, place);
  EXPECT_EQ(rows(0, 3), (Doubles{36, 45.5, 48, 58.5, 24, 35}));
  field::opadd2cm(at(0), at(1), at(2), at(3), at(4), at(5), -2, 3, 2, place);
  EXPECT_EQ(rows(0, 3), (Doubles{24, 31.5, 32, 40.5, 4, 13}));
  field::opadd2col(at(0), at(1), nullptr, at(3), at(4), nullptr, at(2), 2, 2, place);
  EXPECT_EQ(rows(0, 3), (Doubles{48, 122.5, 64, 157.5, 4, 13}));
  EXPECT_THROW(field::opchsign(at(0), at(1), at(2), 4, 2, place), Error);

  field::plus(at(3), at(3), at(4), 2, place);
  field::subtract(at(4), at(3), at(4), 2, place);
  field::multiply(at(5), at(5), at(5), 2, place);
  field::divide(at(6), at(5), at(2), 1, place);
  field::saxpy(at(7), at(2), at(7), 0.5, 2, place);
  EXPECT_EQ(rows(3, 8), (Doubles{14, 16, 6, 7, 100, 121, 25, 13, 16, 21.5}));

  // At x = 1/2 with g = 2.
  arrays.slice(0, 0, 2).assign(NDArray::of<double>({2, 2}, {0.5, 0.5, 2, 2}, place));
  field::rampConvexDown(0, 1000, 3, at(2), at(0), 1, place);
  field::rampConvexDownBackward(0, 1000, 3, at(2) + 1, at(1), at(0), 1, place);
  field::rampConvexUp(0, 7, 3, at(3), at(0), 1, place);
  field::rampConvexUpBackward(0, 49, 3, at(3) + 1, at(1), at(0), 1, place);
  field::simp(1, 9, 3, at(4), at(0), 1, place);
  field::simpBackward(1, 9, 3, at(4) + 1, at(1), at(0), 1, place);
  field::heaviside(8, 0.5, at(5), at(0), 1, place);
  field::heavisideBackward(8, 0.5, at(5) + 1, at(1), at(0), 1, place);
  const Doubles mapped = rows(2, 6);
  EXPECT_TRUE(agree({mapped.begin(), mapped.end()}, {200, 1280, 4, 96, 2, 12, 0.5, 8 / std::tanh(4.0L)}, 1e-14));
}

// `a.select(0, 0) = b` would change only a temporary handle.
static_assert(!std::is_assignable_v<NDArray, NDArray> && std::is_assignable_v<NDArray&, NDArray>);
static_assert(!std::is_assignable_v<Expression, Expression> && std::is_assignable_v<Expression&, Expression>);

[[gnu::noinline]] Options boundsOf(double low, double high) { return {.params = {low, high}}; }

TEST(Lists, ThoseOfNumbersCanBeKept) {
  std::vector<Options> kept{boundsOf(1, 2), boundsOf(-5, 3)};
  kept.push_back({.params = std::vector<double>(20, 4)});
  kept.push_back(kept.front());
  const std::vector<Ints> wanted{{1, 1, 2, 2, 2}, {0, 1, 2, 3, 3}, {4, 4, 4, 4, 4}, {1, 1, 2, 2, 2}};
  for (std::size_t k = 0; k < kept.size(); ++k) {
    const NDArray x = counting({5}, {});
    execTransformSame(TADPOLE_TRANSFORM_SAME_ClipByValue, x, x, kept[k]);
    EXPECT_EQ(x.toVector<int>(), wanted[k]);
  }
}

TEST(HostMemory, LargeBlocksAreReusedUntilTrimmed) {
  const auto addressOfNew = [] { return NDArray(FLOAT32, {1 << 20}).data(); };
  const void* first = addressOfNew();
  EXPECT_EQ(addressOfNew(), first);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(first) % 64, 0U);
  EXPECT_EQ(tadpole_trim_memory(), TADPOLE_OK);
}

}  // namespace
}  // namespace tadpole::test
