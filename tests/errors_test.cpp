// Rules 7 and 8 of docs/calls.md: bad calls are refused with their cause, before anything is written.
#include <gmock/gmock.h>
#include <tadpole/tadpole.hpp>

#include <algorithm>
#include <set>

#include "support/backend.hpp"

namespace tadpole::test {
namespace {

using testing::HasSubstr;

TADPOLE_SUITE_ON_EACH_BACKEND(Refusals);

Tensor ones(const Extents& extents, DataType type = FLOAT32) { return {type, extents, Values{1}}; }

TEST_P(Refusals, ShapesThatDoNotFit) {
  const Tensor x = ones({2, 3});
  expectRefusal({"pairwise", "Add", {x, ones({3, 2})}, {x}}, "x [2,3] and y [3,2] do not broadcast");
  expectRefusal({"pairwise", "Add", {ones({3}), ones({3})}, {x}}, "z [2,3] must have extents [3]");
  expectRefusal({"transform_same", "Abs", {x}, {ones({6})}}, "z [6] must have extents [2,3]");
  expectRefusal({"scalar", "Add", {x, ones({3})}, {x}, {1}}, "each of the 2 TADs");
  expectRefusal({"reduce_same", "Sum", {x}, {ones({})}, {1}}, "z [] must have extents [2]");
  expectRefusal({"reduce_same", "Sum", {x}, {ones({2})}, {-3}}, "dimension -3");
  expectRefusal({"is_max", "IndexMax", {x}, {ones({2})}, {1}}, "z [2] must have extents [2,3]");
  expectRefusal({"reduce3", "Dot", {x, ones({4, 3})}, {ones({4, 2})}, {1}}, "cannot be paired along dimensions [1]");
  expectRefusal({"pairwise", "Add", {x}, {x}}, "takes 2 input(s)");
  expectRefusal({"field", "OpChSign", {x}, {x}}, "takes 3 input(s)");
}

TEST_P(Refusals, EmptyOperandsMustFitToo) {
  const Tensor x = ones({2, 3});
  const Tensor none(FLOAT32, {0, 3});
  const Tensor generator = ones({2}, UINT64).onHost();
  expectRefusal({"pairwise", "Add", {x, none}, {x}}, "x [2,3] and y [0,3] do not broadcast");
  expectRefusal({"scalar", "Add", {x, Tensor(FLOAT32, {0})}, {x}}, "each of the 1 TADs");
  expectRefusal({"transform_any", "Assign", {none}, {x}}, "z [2,3] must have extents [0,3]");
  expectRefusal({"transform_any", "Assign", {x}, {none}}, "z [0,3] must have extents [2,3]");
  expectRefusal({"random", "DropOut", {x, generator}, {none}, {}, {0.5}}, "must have extents [0,3]");
  EXPECT_EQ(run({"pairwise", "Add", {ones({1, 3}), none}, {none}}), Values{});
}

TEST_P(Refusals, ParamsThatDoNotFit) {
  const Tensor x = ones({4});
  const Tensor bytes = ones({4}, UINT8);
  const Tensor generator = ones({2}, UINT64).onHost();
  expectRefusal({"pairwise", "Axpy", {x, x}, {x}}, "needs param p0");
  expectRefusal({"pairwise", "Axpy", {bytes, bytes}, {bytes}, {}, {0.5}}, "p0 is 0.5, which UINT8 cannot hold");
  expectRefusal({"transform_same", "ClipByValue", {bytes}, {bytes}, {}, {0, 2.5}}, "p1 is 2.5");
  EXPECT_EQ(run({"transform_same", "ClipByValue", {bytes}, {ones({4}, UINT8)}, {}, {-HUGE_VAL, 1000}}), Values(4, 1));
  expectRefusal({"transform_bool", "MatchConditionBool", {x}, {ones({4}, BOOL)}, {}, {0, 0, 16}}, "mode is 16");
  expectRefusal({"random", "PoissonDistribution", {generator}, {x}, {}, {-1}}, "p0 is -1");
  expectRefusal({"random", "GammaDistribution", {generator}, {x}, {}, {1, NAN}}, "p1 is nan");
  expectRefusal({"random", "BinomialDistribution", {x, generator}, {x}, {}, {5, 0}}, "each of the 5 trials");
  expectRefusal({"random", "Choice", {x, ones({3}), generator}, {x}}, "equally many");
  expectRefusal({"random", "UniformDistribution", {ones({2}, INT64).onHost()}, {x}, {}, {0, 1}}, "generator");
}

TEST_P(Refusals, OutputsThatOverlap) {
  const Tensor matrix(FLOAT32, {50, 3}, {1, 2, 3});
  const auto column = [&](std::int64_t k) { return matrix.view({50}, {3}, k); };
  expectRefusal({"field", "OpChSign", {column(0), column(1)}, {column(0), column(0)}}, "output 1 overlaps output 0");
  expectRefusal({"reduce_same", "Sum", {matrix}, {ones({1}).view({3}, {0})}, {0}}, "overlap itself");
  // Interleaved outputs are disjoint, and every input is read before any is written.
  run({"field", "OpChSign", {column(0), column(1), column(2)}, {column(1), column(2), column(0)}});
  EXPECT_EQ(matrix.values(), Tensor(FLOAT32, {50, 3}, {-3, -1, -2}).values());
}

TEST_P(Refusals, SelfOverlapIsDecidedExactly) {
  Rng rng(5);
  const Tensor buffer(FLOAT32, {1000});
  for (int round = 0; round < 1000; ++round) {
    Extents extents(between(rng, 1, 4));
    Extents strides(extents.size());
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
      extents[axis] = between(rng, 1, 5);
      strides[axis] = between(rng, -30, 30);
    }
    const Extents offsets = offsetsOf(extents, strides);
    const bool distinct = std::set(offsets.begin(), offsets.end()).size() == offsets.size();
    const Request request{"transform_same", "Neg", {ones(extents)}, {buffer.view(extents, strides, 500)}};
    ASSERT_EQ(tryRun(request) == TADPOLE_OK, distinct) << request.describe();
  }
}

/// The message for an Abs of one float with this descriptor and address.
std::string messageFor(const Extents& shapeInfo, void* data, std::int32_t device = 0) {
  const tadpole_array array{data, shapeInfo.data(), device};
  return tadpole_execTransformSame(TADPOLE_TRANSFORM_SAME_Abs, &array, &array, nullptr) == TADPOLE_OK
             ? ""
             : tadpole_last_error();
}

TEST(Descriptors, BadOnesAreRefusedWithTheirCause) {
  std::array<float, 2> values{-1, -1};
  float* data = values.data();
  EXPECT_THAT(messageFor({33}, data), HasSubstr("rank of x is 33"));
  EXPECT_THAT(messageFor({-1}, data), HasSubstr("rank of x is -1"));
  EXPECT_THAT(messageFor({1, -4, 1, 8192, 1, 99}, data), HasSubstr("extent 0 of x is -4"));
  EXPECT_THAT(messageFor({2, 1LL << 40, 1LL << 40, 0, 0, 8192, 1, 99}, data), HasSubstr("more than 2^57 elements"));
  EXPECT_THAT(messageFor({1, 4, INT64_MIN, 8192, 1, 99}, data), HasSubstr("beyond any memory"));
  for (const std::int64_t options : {0, 8192 + 2, 8192 + 512, 8192 + 16384, 1 << 20}) {
    EXPECT_THAT(messageFor({1, 1, 1, options, 1, 99}, data),
                HasSubstr("options word of x is " + std::to_string(options)));
  }
  EXPECT_THAT(messageFor({0, 8192, 1, 99}, nullptr), HasSubstr("null data pointer"));
  EXPECT_THAT(messageFor({0, 8192, 1, 99}, reinterpret_cast<char*>(data) + 1), HasSubstr("element size"));
  EXPECT_THAT(messageFor({0, 8192, 1, 99}, data, -1), HasSubstr("device of x is -1"));
  EXPECT_NE(messageFor({0, 8192, 1, 99}, data, 1), "");
  EXPECT_NE(messageFor({0, 8192, 1, 99}, data, 99), "");
  EXPECT_EQ(values[0], -1);
}

TEST(Descriptors, EveryGoodFormIsTaken) {
  const std::vector<Extents> oneElement{
      {0, 8192, 1, 99}, {0, 0, 1, 8192, 1, 99}, {1, 1, INT64_MIN, 8192 + (1 << 21) + (1LL << 37), -7, 0}};
  for (const Extents& shapeInfo : oneElement) {
    float value = -2;
    EXPECT_EQ(messageFor(shapeInfo, &value), "");
    EXPECT_EQ(value, 2);
  }
  for (const Extents& empty :
       {Extents{0, 8200, 1, 99}, Extents{0, 0, 1, 8200, 1, 99}, Extents{2, 0, 3, 0, 0, 8192, 0, 99}}) {
    EXPECT_EQ(messageFor(empty, nullptr), "");
  }
}

TEST(Calls, BadOnesAreRefusedWithTheirCause) {
  const NDArray x = NDArray::zeros(FLOAT32, {2});
  const tadpole_array array = x;
  const auto messageOf = [](const tadpole_call& call) {
    return tadpole_exec(&call) == TADPOLE_OK ? "" : std::string(tadpole_last_error());
  };
  EXPECT_EQ(tadpole_exec(nullptr), TADPOLE_INVALID_ARGUMENT);
  EXPECT_THAT(messageOf({25, 0, 1, 1, 0, 0, &array, &array, nullptr, nullptr, nullptr}), HasSubstr("no family 25"));
  EXPECT_THAT(messageOf({0, 9, 1, 1, 0, 0, &array, &array, nullptr, nullptr, nullptr}),
              HasSubstr("scalar has no opNum 9"));
  EXPECT_THAT(messageOf({9, 0, 99, 1, 0, 0, &array, &array, nullptr, nullptr, nullptr}), HasSubstr("inputs is 99"));
  EXPECT_THAT(messageOf({9, 0, 1, 1, 0, 2, &array, &array, nullptr, nullptr, nullptr}), HasSubstr("2 params"));
  EXPECT_EQ(tadpole_execScalar(0, &array, nullptr, &array, nullptr), TADPOLE_INVALID_ARGUMENT);
  EXPECT_THROW(findOp("scalar", "Sum"), Error);
  EXPECT_THROW(execScalar(-1, x, Scalar(1), x), Error);
  EXPECT_EQ(tadpole_set_threads(-1), TADPOLE_INVALID_ARGUMENT);
  EXPECT_EQ(tadpole_set_isa("mmx"), TADPOLE_INVALID_ARGUMENT);
  void* memory = nullptr;
  EXPECT_EQ(tadpole_allocate(std::int64_t{1} << 60, 0, nullptr, &memory), TADPOLE_OUT_OF_MEMORY);
}

}  // namespace
}  // namespace tadpole::test
