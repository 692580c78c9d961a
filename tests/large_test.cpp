// Arrays too large to spell out, built and checked through views.
#include <tadpole/tadpole.hpp>

#include "support/backend.hpp"

namespace tadpole::test {
namespace {

/// The ISAs share the code that counts and addresses, so the default one stands for all.
class Large : public BackendTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override { use(GetParam() == "cpu" ? tadpole_get_isa() : GetParam()); }
  void TearDown() override { tadpole_trim_memory(); }

  [[nodiscard]] Place place() const { return {device()}; }

  [[nodiscard]] std::int64_t reduceToInteger(std::int32_t family, std::int32_t op, const NDArray& x) const {
    const NDArray z(INT64, {}, place());
    exec(family, op, {x}, {z});
    return z.at<std::int64_t>({});
  }
  void set(const NDArray& view, int value) const { view.assign(NDArray::full(INT32, view.extents(), value, place())); }
};
INSTANTIATE_TEST_SUITE_P(On, Large, testing::Values("cpu", "cuda"), [](const auto& test) { return test.param; });

TEST_P(Large, BeyondTwoToThe32) {
  for (const std::int64_t rows : {2'200'000, 4'400'000}) {
    const NDArray x = NDArray::zeros(UINT8, {rows, 1000}, place());
    set(x.select(0, -2).select(0, 7), 9);
    execScalar(TADPOLE_SCALAR_Add, x.select(0, -1), Scalar(1), x.select(0, -1));
    EXPECT_EQ(reduceToInteger(TADPOLE_INDEX_REDUCE, TADPOLE_INDEX_REDUCE_IndexMax, x), ((rows - 2) * 1000) + 7);
    EXPECT_EQ(reduceToInteger(TADPOLE_REDUCE_LONG, TADPOLE_REDUCE_LONG_CountZero, x), (rows * 1000) - 1001);

    execScalar(TADPOLE_SCALAR_Add, x, Scalar(2), x);
    const NDArray maxima(UINT8, {rows}, place());
    execReduceSame(TADPOLE_REDUCE_SAME_Max, x, maxima, {.dimensions = {1}});
    std::vector<std::uint8_t> wanted(rows, 2);
    wanted[rows - 2] = 11;
    wanted[rows - 1] = 3;
    EXPECT_TRUE(maxima.toVector<std::uint8_t>() == wanted);
  }
}

TEST_P(Large, VeryManyShortRows) {
  for (const std::int64_t rows : {70'001, 17'000'000}) {
    std::vector<float> values(2 * rows);
    for (std::int64_t k = 0; k < 2 * rows; ++k) values[k] = static_cast<float>(k / 2 % 100);
    const NDArray x = NDArray::of<float>({rows, 2}, values, place());
    const NDArray sums(FLOAT32, {rows}, place());
    const NDArray z(FLOAT32, {rows, 2}, place());
    execReduceSame(TADPOLE_REDUCE_SAME_Sum, x, sums, {.dimensions = {1}});
    execBroadcast(TADPOLE_BROADCAST_Add, x, NDArray::of<float>({2}, {0.5, -0.25}, place()), z, {.dimensions = {1}});
    std::vector<float> wantedSums(rows);
    for (std::int64_t row = 0; row < rows; ++row) {
      wantedSums[row] = 2 * values[2 * row];
      values[2 * row] += 0.5F;
      values[(2 * row) + 1] -= 0.25F;
    }
    EXPECT_TRUE(sums.toVector<float>() == wantedSums);
    EXPECT_TRUE(z.toVector<float>() == values);
  }
}

/// Large enough that the CPU streams its stores, with rows that start anywhere in a cache line.
TEST_P(Large, StreamedOutputsOfAnyAlignment) {
  constexpr std::int64_t kRows = 2503;
  constexpr std::int64_t kColumns = 4099;
  const NDArray x(DOUBLE, {kRows, kColumns}, place());
  Generator generator(0);
  execRandom(TADPOLE_RANDOM_Linspace, generator, {}, x, {.params = {0, 0, 1}});
  for (const DataType type : {UINT8, INT16, FLOAT32, INT64}) {
    const NDArray source = x.astype(INT32).astype(type);
    const std::vector<std::int64_t> values = source.toVector<std::int64_t>();
    const NDArray frame = NDArray::zeros(type, {kColumns, kRows + 3}, place());
    frame.slice(1, 1, -2).assign(source.transpose());
    std::vector<std::int64_t> wanted(frame.length());
    for (std::int64_t k = 0; k < std::ssize(values); ++k)
      wanted[(k % kColumns * (kRows + 3)) + 1 + (k / kColumns)] = values[k];
    EXPECT_TRUE(frame.toVector<std::int64_t>() == wanted) << nameOf(type);
  }
  const NDArray shifted = NDArray::zeros(FLOAT32, {(kRows * kColumns) + 2}, place());
  execScalar(TADPOLE_SCALAR_Add, x.reshape({-1}), Scalar(1), shifted.slice(0, 1, -1));
  const std::vector<float> values = shifted.toVector<float>();
  std::int64_t wrong = values.back() == 0 ? 0 : 1;
  for (std::int64_t k = 0; k + 1 < std::ssize(values); ++k) wrong += values[k] == static_cast<float>(k) ? 0 : 1;
  EXPECT_EQ(wrong, 0);
}

}  // namespace
}  // namespace tadpole::test
