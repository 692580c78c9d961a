// The typed matrix: every row of the tables x every type x every layout x every backend, against the reference.
// The random family has a matrix of its own, in random_test.cpp.
#include <tadpole/helpers/shape_info.hpp>

#include "support/requests.hpp"

namespace tadpole::test {
namespace {

struct Arrangement {
  Extents extents;
  Extents dimensions;
  Layout x = Layout::Dense;
  Layout y = Layout::Dense;
  Layout z = Layout::Dense;
};

std::vector<Arrangement> arrangements() {
  using enum Layout;
  std::vector<Arrangement> list{{{3, 50}, {1}},
                                {{5, 19}, {0}, FOrder, Dense, Dense},
                                {{2, 3, 7}, {0, 2}, FOrder, FOrder, FOrder},
                                {{4, 3, 5}, {-2}, Sliced, Sliced, Sliced},
                                {{37}, {}, Sliced, Dense, Reversed},
                                {{6, 9}, {1}, Reversed, FOrder, Dense},
                                {{3, 4, 5}, {1, 2}, Broadcast, Broadcast, Dense},
                                {{2, 35}, {}, Misaligned, Misaligned, Misaligned},
                                {{}, {}},
                                {{0, 3}, {1}},
                                {{2, 0}, {1}}};
  for (const std::int64_t length : {1, 31, 32, 33, 64, 65}) list.push_back({{length}, {}});
  return list;
}

class Matrix : public BackendTest, public testing::WithParamInterface<std::tuple<std::string, OpRow>> {
 protected:
  void SetUp() override { use(std::get<0>(GetParam())); }
};

TEST_P(Matrix, AgreesWithTheReference) {
  const OpRow row = std::get<1>(GetParam());
  ASSERT_TRUE(isMap(row) ? mapReferenceOf(row) != nullptr : reduceReferenceOf(row) != nullptr)
      << "the row has no reference";
  Rng rng((row.family * 64) + row.opNum);
  int accepted = 0;
  for (const DataType type : kCommonTypes) {
    for (const Arrangement& arrangement : arrangements()) {
      const auto make = [&](int index, const Extents& extents) {
        if (index < 0) return Tensor(usualOutputType(row, type), extents, arrangement.z);
        return Tensor(type, extents, index == 0 ? arrangement.x : arrangement.y);
      };
      const Request request = makeRequest(row, arrangement.extents, arrangement.dimensions, make, rng);
      if (!computeTypeOf(request)) {
        expectRefusal(request, nameOf(type));
        break;
      }
      ++accepted;
      if (std::string(row.name).starts_with("Index") && request.inputs[0].length() == 0 &&
          request.outputs[0].length() > 0) {
        expectRefusal(request, "no elements");
      } else {
        ASSERT_TRUE(matchesReference(*this, request));
      }
    }
  }
  EXPECT_GT(accepted, 0);
}

std::vector<OpRow> deterministicRows() {
  std::vector<OpRow> rows = allRows();
  std::erase_if(rows, [](const OpRow& row) { return row.family == TADPOLE_RANDOM; });
  return rows;
}

INSTANTIATE_TEST_SUITE_P(On, Matrix,
                         testing::Combine(testing::ValuesIn(kBackends), testing::ValuesIn(deterministicRows())),
                         [](const auto& test) {
                           const OpRow& row = std::get<1>(test.param);
                           return std::get<0>(test.param) + "_" + row.familyName + "_" + row.name;
                         });

TADPOLE_SUITE_ON_EACH_BACKEND(Conversions);

TEST_P(Conversions, AssignBetweenEveryTwoTypes) {
  Rng rng(1);
  for (const DataType from : kCommonTypes) {
    for (const DataType to : kCommonTypes) {
      Values values;
      for (int k = 0; k < 300; ++k) values.push_back(drawValue(k % 2 == 0 ? from : to, k % 3 != 0, rng));
      // Just beside the halfway points of the float types, where rounding twice goes wrong.
      for (const int exponent : {0, 25, 31, 54, 62, 63}) {
        for (const int bits : {8, 11, 24, 53}) {
          for (const Real nudge : {-std::ldexp(1.0L, std::max(exponent - 52, exponent == 0 ? -30 : 0)), 0.0L,
                                   exponent == 0 ? 0x1p-30L : 1.0L}) {
            for (const Real sign : {-1, 1})
              values.push_back(sign * (std::ldexp(1 + std::ldexp(1.0L, -bits), exponent) + nudge));
          }
        }
      }
      const Extents extents{std::ssize(values)};
      ASSERT_TRUE(
          matchesReference(*this, {"transform_any", "Assign", {Tensor(from, extents, values)}, {Tensor(to, extents)}}));
    }
  }
}

TEST_P(Conversions, EveryConditionModeOnEveryType) {
  Rng rng(2);
  const std::vector<double> limits{0, 1, -3, 2.5, -0.5, 300, 0x1p63, -0x1p63, 1e30, 1e300, HUGE_VAL, -HUGE_VAL, NAN};
  for (const DataType type : kCommonTypes) {
    Values values(96);
    for (Real& value : values) value = drawValue(type, rng() % 2 == 0, rng);
    const Tensor x(type, {96}, values);
    std::ranges::shuffle(values, rng);
    const Tensor y(type, {96}, values);
    const Tensor z(BOOL, {96});
    for (int mode = 0; mode < 16; ++mode) {
      const auto modeParam = static_cast<double>(mode);
      for (const double eps : mode < 2 ? std::vector<double>{0, 1.1, 2.3, -1, HUGE_VAL, NAN} : std::vector<double>{0}) {
        ASSERT_TRUE(matchesReference(*this, {"pairwise_bool", "MatchCondition", {x, y}, {z}, {}, {0, eps, modeParam}}));
        for (const double c : limits) {
          ASSERT_TRUE(
              matchesReference(*this, {"transform_bool", "MatchConditionBool", {x}, {z}, {}, {c, eps, modeParam}}));
        }
      }
    }
  }
}

}  // namespace
}  // namespace tadpole::test
