// Hard cases, where array engines tend to go wrong, with their results written out.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/backend.hpp"

namespace tadpole::test {
namespace {

TADPOLE_SUITE_ON_EACH_BACKEND(Cases);

constexpr Layout kOrders[] = {Layout::Dense, Layout::FOrder};

Tensor scalar(DataType type, Real value) { return {type, {}, Values{value}}; }

template <class Formula>
Values tabulate(std::int64_t count, Formula formula) {
  Values values(count);
  for (std::int64_t k = 0; k < count; ++k) values[k] = static_cast<Real>(formula(k));
  return values;
}
Values counting(std::int64_t count, std::int64_t first = 0) {
  return tabulate(count, [first](std::int64_t k) { return first + k; });
}
Values repeated(const Values& values, std::int64_t times) {
  return tabulate(std::ssize(values) * times, [&](std::int64_t k) { return values[k % values.size()]; });
}
Values oneHot(std::int64_t count, std::int64_t index) {
  return tabulate(count, [index](std::int64_t k) { return k == index; });
}

TEST_P(Cases, IdentityComputesInThePromotedTypeButAssignDoesNot) {
  for (const Layout layout : {Layout::Dense, Layout::Sliced}) {
    const Tensor x(INT64, {2}, Values{-8, 0x1p60L + 1}, layout);
    EXPECT_TRUE(agree(run({"transform_same", "Identity", {x}, {Tensor(UINT64, {2})}}), {0, 0x1p60L}));
    EXPECT_TRUE(agree(run({"transform_any", "Assign", {x}, {Tensor(UINT64, {2})}}), {0x1p64L - 8, 0x1p60L + 1}));
  }
}

TEST_P(Cases, ScalarOnColumnView) {
  const Tensor buffer(FLOAT32, {20}, counting(20, 10));
  const Tensor x = buffer.view({4, 2}, {5, 1}, 2);
  const Values tripled{36, 39, 51, 54, 66, 69, 81, 84};
  EXPECT_EQ(run({"scalar", "Multiply", {x, scalar(FLOAT32, 3)}, {Tensor(FLOAT32, {4, 2})}}), tripled);
  EXPECT_EQ(buffer.values(), counting(20, 10));
  run({"scalar", "Multiply", {x, scalar(FLOAT32, 3)}, {x}});
  EXPECT_EQ(buffer.values(), (Values{10, 11, 36, 39, 14, 15, 16, 51, 54, 19, 20, 21, 66, 69, 24, 25, 26, 81, 84, 29}));
}

TEST_P(Cases, BroadcastPermutedInput) {
  const Tensor x = Tensor(FLOAT32, {24}, counting(24)).view({4, 2, 3}, {1, 12, 4});
  const Values wanted =
      tabulate(24, [](std::int64_t n) { return (n / 6) + (n / 3 % 2 * (12 - 100)) + (n % 3 * 4) - 100; });
  for (const Extents& strides : {Extents{6, 3, 1}, Extents{1, 4, 8}, Extents{1, 12, 4}}) {
    const Tensor z = Tensor(FLOAT32, {24}).view({4, 2, 3}, strides);
    EXPECT_EQ(run({"broadcast", "Subtract", {x, Tensor(FLOAT32, {2}, {100, 200})}, {z}, {1}}), wanted);
  }
}

TEST_P(Cases, SumWithUnitAxes) {
  const Values primes{2, 3, 5, 7, 11, 13};
  for (const Extents& strides : {Extents{6, 2, 2, 1}, Extents{1, 1, 3, 3}, Extents{99, 2, 99, 1}}) {
    const Tensor x = Tensor(DOUBLE, {6}).view({1, 3, 1, 2}, strides);
    x.assign(primes);
    const auto sum = [&](const Extents& dimensions, const Extents& kept) {
      return run({"reduce_same", "Sum", {x}, {Tensor(DOUBLE, kept)}, dimensions});
    };
    EXPECT_EQ(sum({0}, {3, 1, 2}), primes);
    EXPECT_EQ(sum({0, 2}, {3, 2}), primes);
    EXPECT_EQ(sum({1}, {1, 1, 2}), (Values{18, 23}));
    EXPECT_EQ(sum({1, 2}, {1, 2}), (Values{18, 23}));
    EXPECT_EQ(sum({0, 3}, {3, 1}), (Values{5, 12, 24}));
    EXPECT_EQ(sum({}, {}), Values{41});
    EXPECT_EQ(sum({INT32_MAX}, {}), Values{41});
  }
}

TEST_P(Cases, IsMaxOverTwoDimensions) {
  const std::vector<std::pair<Extents, Values>> results{{{0, 2}, {0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}},
                                                        {{1, 2}, {0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0}}};
  for (const Layout order : kOrders) {
    for (const auto& [dimensions, wanted] : results) {
      const Tensor x(FLOAT32, {2, 3, 2}, {4, 9, 1, 0, 7, 7, 8, 2, 6, 3, 5, -1}, order);
      EXPECT_EQ(run({"is_max", "IndexMax", {x}, {Tensor(FLOAT32, {2, 3, 2}, Values{-7})}, dimensions}), wanted);
      EXPECT_EQ(run({"is_max", "IndexMax", {x}, {x}, dimensions}), wanted);
    }
  }
}

TEST_P(Cases, TiesGoToTheLowestLinearIndex) {
  for (const Layout order : kOrders) {
    const Tensor x(FLOAT32, {2, 3}, {1, 2, 8, 8, 0, 8}, order);
    const Tensor z(FLOAT32, {2, 3});
    EXPECT_EQ(run({"is_max", "IndexMax", {x}, {z}}), oneHot(6, 2));
    EXPECT_EQ(run({"is_max", "IndexMax", {x}, {z}, {1}}), (Values{0, 0, 1, 1, 0, 0}));
    EXPECT_EQ(run({"is_max", "IndexMax", {x}, {z}, {0}}), (Values{0, 1, 1, 1, 0, 0}));
    EXPECT_EQ(run({"index_reduce", "IndexMax", {x}, {Tensor(INT64, {})}}), Values{2});
  }
}

TEST_P(Cases, NanInMaxAndArgmax) {
  for (const DataType type : kFloatTypes) {
    const Tensor x(type, {4, 4},
                   {2, kNan, 9, kNan, kNan, kNan, kNan, kNan, -kInf, -kInf, -kInf, -kInf, kInf, 5, 1, kNan});
    for (const char* op : {"Max", "Min"}) {
      EXPECT_TRUE(agree(run({"reduce_same", op, {x}, {Tensor(type, {4})}, {1}}), {kNan, kNan, -kInf, kNan}));
    }
    EXPECT_EQ(run({"index_reduce", "IndexMax", {x}, {Tensor(INT64, {4})}, {1}}), (Values{1, 0, 0, 3}));
    EXPECT_EQ(run({"is_max", "IndexMax", {x}, {x}, {1}}), (Values{0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1}));
    for (const std::int64_t at : {0, 500, 1002}) {
      const Tensor row(type, {1003}, tabulate(1003, [at](std::int64_t k) { return k == at ? kNan : k % 17; }));
      for (const char* op : {"Max", "Min"})
        EXPECT_TRUE(agree(run({"reduce_same", op, {row}, {Tensor(type, {})}}), {kNan}));
      EXPECT_EQ(run({"index_reduce", "IndexMax", {row}, {Tensor(INT64, {})}})[0], at);
      EXPECT_EQ(run({"is_max", "IndexMax", {row}, {Tensor(BOOL, {1003})}}), oneHot(1003, at));
    }
  }
}

TEST_P(Cases, SubtractOwnColumn) {
  for (const std::int64_t width : {19, 3, 16, 50'001}) {
    const Tensor x(FLOAT32, {3, width},
                   tabulate(3 * width, [width](std::int64_t n) { return (10 * ((n / width) + 1)) + (n % width); }));
    EXPECT_EQ(run({"broadcast", "Subtract", {x, x.view({3}, {width})}, {x}, {0}}), repeated(counting(width), 3));
  }
}

TEST_P(Cases, OutputWithStrideZero) {
  const Tensor buffer(FLOAT32, {2}, {5, 6});
  const Tensor v = buffer.view({2, 3}, {1, 0});
  const Tensor w = buffer.view({2, 1}, {1, 0});
  expectRefusal({"scalar", "Add", {v, scalar(FLOAT32, 1)}, {v}}, "overlap itself");
  EXPECT_EQ(run({"scalar", "Add", {v, scalar(FLOAT32, 1)}, {Tensor(FLOAT32, {2, 3})}}), (Values{6, 6, 6, 7, 7, 7}));
  EXPECT_EQ(run({"scalar", "Add", {w, scalar(FLOAT32, 1)}, {w}}), (Values{6, 7}));
}

TEST_P(Cases, SumLongStridedAxis) {
  for (const Layout order : kOrders) {
    const Tensor x(FLOAT32, {3'000'000, 3}, {0.1L, 200.7L, -33.3L}, order);
    EXPECT_TRUE(agree(run({"reduce_same", "Sum", {x}, {Tensor(FLOAT32, {3})}, {0}}),
                      {300000.004L, 602099991, -99899998}, 1e-6));
    EXPECT_TRUE(agree(run({"reduce_float", "Mean", {x}, {Tensor(FLOAT32, {3})}, {0}}), {0.1L, 200.7L, -33.3L}, 1e-6));
  }
}

TEST_P(Cases, HalfMeanAndSum) {
  const Tensor threes(HALF, {70'000}, Values{3});
  EXPECT_EQ(run({"reduce_float", "Mean", {threes}, {Tensor(HALF, {})}}), Values{3});
  EXPECT_EQ(run({"reduce_same", "Sum", {threes}, {Tensor(HALF, {})}}), Values{kInf});
  for (const auto& [type, rows] : {std::pair{HALF, 5000}, std::pair{BFLOAT16, 1000}}) {
    const Tensor ones(type, {rows, 2}, Values{1});
    EXPECT_EQ(run({"reduce_float", "Mean", {ones}, {Tensor(type, {2})}, {0}}), Values(2, 1));
    EXPECT_EQ(run({"reduce_same", "Sum", {ones}, {Tensor(type, {2})}, {0}}), Values(2, rows));
  }
}

TEST_P(Cases, BroadcastWrongShape) {
  const Tensor x(FLOAT32, {2, 3, 8}, Values{1});
  const Tensor z(FLOAT32, {2, 3, 8}, Values{-7});
  const auto times = [&](const Extents& y, const Extents& dimensions) {
    return Request{"broadcast", "Multiply", {x, Tensor(FLOAT32, y, Values{2})}, {z}, dimensions};
  };
  expectRefusal(times({2, 4}, {0, 2}), "y [2,4] must have extents [2,8]");
  expectRefusal(times({8, 2}, {0, 2}), "y [8,2] must have extents [2,8]");
  expectRefusal(times({8}, {3}), "dimension 3");
  EXPECT_EQ(run(times({2, 8}, {0, 2})), Values(48, 2));
}

TEST_P(Cases, ReduceEmpty) {
  const Tensor x(FLOAT32, {0, 3});
  EXPECT_EQ(run({"reduce_same", "Sum", {x}, {Tensor(FLOAT32, {})}}), Values{0});
  EXPECT_EQ(run({"reduce_same", "Sum", {x}, {Tensor(FLOAT32, {3})}, {0}}), Values(3, 0));
  EXPECT_EQ(run({"reduce_same", "Sum", {x}, {Tensor(FLOAT32, {0})}, {1}}), Values{});
  EXPECT_TRUE(agree(run({"reduce_float", "Mean", {x}, {Tensor(FLOAT32, {3})}, {0}}), Values(3, kNan)));
  expectRefusal({"index_reduce", "IndexMax", {x}, {Tensor(INT64, {3})}, {0}}, "no elements");
  EXPECT_EQ(run({"scalar", "Add", {x, scalar(FLOAT32, 1)}, {x}}), Values{});
}

TEST_P(Cases, IntegerDivideByZero) {
  for (const DataType type : {INT8, INT16, INT32, INT64}) {
    for (const std::int64_t times : {1, 41}) {
      const Tensor x(type, {5 * times}, {14, -9, 0, 27, 6});
      const Tensor y(type, {5 * times}, {0, 0, 0, 5, -3});
      const Tensor z(type, {5 * times});
      EXPECT_EQ(run({"pairwise", "Divide", {x, y}, {z}}), repeated({0, 0, 0, 5, -2}, times));
      EXPECT_EQ(run({"pairwise", "Mod", {x, y}, {z}}), repeated({0, 0, 0, 2, 0}, times));
      for (const char* op : {"Divide", "Mod"})
        EXPECT_EQ(run({"scalar", op, {x, scalar(type, 0)}, {z}}), Values(5 * times, 0));
    }
    const Tensor lowest = scalar(type, lowestOf(type));
    EXPECT_EQ(run({"pairwise", "Divide", {lowest, scalar(type, -1)}, {Tensor(type, {})}}), lowest.values());
  }
}

TEST_P(Cases, CastSaturates) {
  constexpr Real kTop = INT32_MAX;
  const std::vector<std::pair<DataType, Values>> results{
      {UINT8, {0, 0, 2, 255, 255, 255, 0, 255, 0, 0}},
      {INT8, {-3, 0, 2, 127, 127, 127, -128, 127, -128, 0}},
      {INT32, {-3, 0, 2, 255, 300, kTop, -kTop - 1, kTop, -kTop - 1, 0}}};
  for (const DataType from : {FLOAT32, DOUBLE}) {
    for (const std::int64_t times : {1, 21}) {
      const Tensor x(from, {10 * times}, {-3.7L, -0.9L, 2.9L, 255.5L, 300, kTop + 1, -3e9L, kInf, -kInf, kNan});
      for (const auto& [to, wanted] : results) {
        EXPECT_EQ(run({"transform_any", "Assign", {x}, {Tensor(to, {10 * times})}}), repeated(wanted, times));
      }
    }
  }
}

TEST_P(Cases, ShiftPastWidth) {
  struct Shift {
    DataType type;
    Values x, counts, left, right;
  };
  for (const Shift& shift :
       {Shift{
            INT32, {80, 80, 80, -16, -16, -16}, {4, 32, 35, 2, 32, 70}, {1280, 0, 0, -64, 0, 0}, {5, 0, 0, -4, -1, -1}},
        Shift{UINT8, {200, 200, 200}, {1, 8, 33}, {144, 0, 0}, {100, 0, 0}}}) {
    for (const std::int64_t times : {1, 23}) {
      for (const Layout layout : {Layout::Dense, Layout::Sliced}) {
        const Extents extents{times * std::ssize(shift.x)};
        const std::vector inputs{Tensor(shift.type, extents, shift.x, layout),
                                 Tensor(shift.type, extents, shift.counts, layout)};
        EXPECT_EQ(run({"pairwise_int", "ShiftLeft", inputs, {Tensor(shift.type, extents, layout)}}),
                  repeated(shift.left, times));
        EXPECT_EQ(run({"pairwise_int", "ShiftRight", inputs, {Tensor(shift.type, extents, layout)}}),
                  repeated(shift.right, times));
      }
    }
  }
}

TEST_P(Cases, SameValueAtAnyPosition) {
  const Tensor input(FLOAT32, {256}, Values{0.7316L});
  const Tensor output(FLOAT32, {256});
  for (const auto& [op, wanted] :
       {std::pair{"Exp", 2.0784034L}, {"Tanh", 0.6240432L}, {"Sigmoid", 0.6751563L}, {"Sin", 0.6680610L}}) {
    const Values first = run({"transform_strict", op, {input.view({}, {})}, {output.view({}, {})}});
    EXPECT_TRUE(agree(first, {wanted}, 1e-6));
    for (std::int64_t length = 1; length <= 70; ++length) {
      for (std::int64_t start = 0; start < 32; ++start) {
        const Extents stride{start < 16 ? 1 : 3};
        ASSERT_EQ(run({"transform_strict",
                       op,
                       {input.view({length}, stride, start % 16)},
                       {output.view({length}, stride, start % 16)}}),
                  repeated(first, length));
      }
    }
  }
}

TEST_P(Cases, SameValueBesideAnyNeighbour) {
  constexpr std::int64_t kCount = 8192;
  const Values values = tabulate(kCount, [](std::int64_t k) { return static_cast<Real>(k + 1) / 411; });
  for (const DataType type : {FLOAT32, DOUBLE}) {
    const Tensor pairs(type, {kCount, 2}, Values{std::numeric_limits<Real>::quiet_NaN()});
    pairs.view({kCount}, {2}).assign(values);
    for (const std::string op : {"Exp", "Log", "Mish", "Pow"}) {
      const auto map = [&](const Tensor& x) {
        const Tensor z(type, x.extents());
        run(op == "Pow" ? Request{"scalar", op, {x, Tensor(type, {}, Values{-2.4L})}, {z}}
                        : Request{"transform_strict", op, {x}, {z}});
        return z.view({kCount}, {x.length() / kCount}).values();
      };
      EXPECT_EQ(map(pairs), map(Tensor(type, {kCount}, values))) << op;
    }
  }
}

TEST_P(Cases, SumIsTheSameAfterAnyCall) {
  const Values values = tabulate(4000, [](std::int64_t k) { return static_cast<Real>((37 * k) % 1001) / 7; });
  const auto sumColumns = [&](std::int64_t columns, const Values& elements) {
    const Tensor x(FLOAT32, {64, 2 * columns}, elements);
    return run({"reduce_same", "Sum", {x.view({64, columns}, {2 * columns, 2})}, {Tensor(FLOAT32, {columns})}, {0}});
  };
  sumColumns(16, {1});
  const Values first = sumColumns(13, values);
  sumColumns(16, {std::numeric_limits<Real>::infinity()});
  EXPECT_EQ(sumColumns(13, values), first);
}

TEST_P(Cases, SumIsTheSameForAnyThreadCount) {
  const Values values = tabulate(2'000'003, [](std::int64_t k) { return static_cast<Real>((37 * k) % 1001) / 7; });
  for (const DataType type : {FLOAT32, DOUBLE}) {
    const Tensor x(type, {2'000'003}, values);
    const std::vector<Request> requests{
        {"reduce_same", "Sum", {x}, {Tensor(type, {})}},
        {"summary_stats", "SummaryStatsVariance", {x.view({666'667, 3}, {3, 1})}, {Tensor(type, {3})}, {0}},
        {"softmax", "LogSumExp", {x.view({9, 200'000}, {200'000, 1})}, {Tensor(type, {9})}, {1}}};
    EXPECT_TRUE(agree(run(requests[0]), {142'857'053}, 1e-6));
    for (const Request& request : requests) {
      const Values first = run(request);
      for (const int threads : {1, 2, 3, 7, 16}) {
        const ThreadCount count(threads);
        for (int round = 0; round < 5; ++round) ASSERT_EQ(run(request), first) << threads << " threads";
      }
    }
  }
}

TEST_P(Cases, TypesPromote) {
  const Tensor bytes(UINT8, {2}, {200, 7});
  EXPECT_EQ(run({"pairwise", "Add", {bytes, bytes}, {Tensor(INT32, {2})}}), (Values{400, 14}));
  EXPECT_EQ(run({"pairwise", "Add", {bytes, bytes}, {Tensor(UINT8, {2})}}), (Values{144, 14}));
  EXPECT_EQ(run({"scalar", "Divide", {bytes, scalar(INT32, 2).onHost()}, {Tensor(FLOAT32, {2})}}), (Values{100, 3.5}));
  EXPECT_EQ(run({"scalar_bool", "GreaterThan", {bytes, scalar(INT32, 300)}, {Tensor(BOOL, {2})}}), (Values{0, 0}));
  EXPECT_EQ(run({"scalar_bool", "GreaterThan", {bytes, scalar(DOUBLE, 6.5).onHost()}, {Tensor(BOOL, {2})}}),
            (Values{1, 1}));
  EXPECT_EQ(run({"scalar_int", "ShiftLeft", {bytes, scalar(INT32, 257)}, {Tensor(INT32, {2})}}), (Values{0, 0}));
  // A scalar does not widen a float x, and in arithmetic is not rounded to a 16-bit one's type.
  EXPECT_EQ(run({"scalar_bool", "EqualTo", {scalar(FLOAT32, 0.1L), scalar(DOUBLE, 0.1L)}, {Tensor(BOOL, {})}}),
            Values{1});
  EXPECT_EQ(run({"scalar", "Multiply", {scalar(HALF, 0x1p-10L), scalar(DOUBLE, 0x1p20L)}, {Tensor(HALF, {})}}),
            Values{1024});
}

TEST_P(Cases, FillDimensionalIsMax) {
  for (const DataType type : kCommonTypes) {
    const Tensor indices(INT64, {4}, {5, -1, 0, 6}, Layout::Sliced);
    const Tensor z(type, {2, 4, 3}, Layout::FOrder);
    const std::vector arrays{indices.upload(device()), z.upload(device())};
    const Extents dimensions{0, 2};
    const tadpole_options options{dimensions.data(), nullptr, 2, 0, nullptr};
    ASSERT_EQ(tadpole_fillDimensionalIsMax(arrays.data(), &arrays[1], &options), TADPOLE_OK) << tadpole_last_error();
    z.download();
    EXPECT_EQ(z.values(), tabulate(24, [](std::int64_t n) { return n == 6 || n == 14; }));
    EXPECT_EQ(tadpole_fillDimensionalIsMax(arrays.data(), &arrays[1], nullptr), TADPOLE_INVALID_ARGUMENT);
  }
}

}  // namespace
}  // namespace tadpole::test
