// Ops at the ends of the float types' ranges, which random values seldom reach.
#include <cmath>

#include "support/requests.hpp"

namespace tadpole::test {
namespace {

TADPOLE_SUITE_ON_EACH_BACKEND(Edges);

TEST_P(Edges, EveryTwoOperandOpOnEveryPairOfEdges) {
  for (const DataType type : {FLOAT32, DOUBLE}) {
    const Real top = highestOf(type);
    Values edges{kNan};
    for (const Real size : {0.0L, ulpOf(type, 0), 4 / top, 0.5L, 1.0L, 2.0L, 3.0L, std::log(top), 3 * std::log(top),
                            2e4L, 0x1p63L, std::sqrt(top), top, kInf}) {
      edges.insert(edges.end(), {size, -size});
    }
    Values xs;
    Values ys;
    for (const Real x : edges) {
      xs.insert(xs.end(), edges.size(), x);
      ys.insert(ys.end(), edges.begin(), edges.end());
    }
    checkPairs(*this, type, xs, ys);
  }
}

TEST_P(Edges, IncompleteGammaInItsTails) {
  Rng rng(3);
  Values shapes{59};
  Values points{7};
  for (int k = 0; k < 2000 * effort(); ++k) {
    shapes.push_back(std::exp2(3 + (12 * unit(rng))));
    points.push_back(shapes.back() * std::exp(((2 * unit(rng)) - 1) * 40 / std::sqrt(shapes.back())));
  }
  checkPairs(*this, DOUBLE, shapes, points, "IGamma");
}

TEST_P(Edges, InfinitiesGiveWhatTheFormulasDo) {
  for (const DataType type : kFloatTypes) {
    const Tensor x(type, {6, 2}, {kInf, 1, 1, 2, kInf, 1, kInf, 1, kInf, -kInf, -kInf, 1});
    const Tensor y(type, {6, 2}, {2, 3, 3, kInf, kInf, 1, -kInf, 1, 1, 1, 1, 1});
    EXPECT_TRUE(
        agree(run({"reduce3", "JaccardDistance", {x, y}, {Tensor(type, {6})}, {1}}), {1, 1, kNan, kNan, kNan, kInf}));
    const std::vector operands{Tensor(type, {3}, {-2000, -3e4, -kInf}), Tensor(type, {}, Values{-kInf})};
    EXPECT_TRUE(agree(run({"scalar", "ELUDerivative", operands, {Tensor(type, {3})}}), {-kInf, -kInf, kNan}));
  }
}

TEST_P(Edges, WholeQuotientsAreRoundedOnce) {
  // The quotient lies 2^-54 of an ULP above a tie, where rounding first to long double would put it.
  const std::vector operands{Tensor(DOUBLE, {}, Values{0x1p400L}), Tensor(DOUBLE, {}, Values{1 - 0x1p-53L})};
  for (const char* op : {"FloorDiv", "TruncateDiv"}) {
    const Request request{"pairwise", op, operands, {Tensor(DOUBLE, {})}};
    EXPECT_EQ(run(request), Values{0x1p400L + 0x1p348L});
    EXPECT_TRUE(matchesReference(*this, request));
  }
}

TEST_P(Edges, AValueWithinItsBoundOfZeroMayBecomeFalse) {
  const Tensor x(FLOAT32, {4}, {50, 52, 52.5, 60});
  EXPECT_TRUE(matchesReference(*this, {"transform_strict", "TanhDerivative", {x}, {Tensor(BOOL, {4})}}));
}

TEST_P(Edges, SumsOfDoublesNeitherOverflowNorUnderflowOnTheWay) {
  const auto check = [&](const char* family, const char* op, const std::vector<Values>& patterns) {
    // Rows and columns, from a few elements to several parts.
    for (const std::int64_t length : {2, 6, 300, 120'000}) {
      for (const Layout layout : {Layout::Dense, Layout::FOrder}) {
        Request request{family, op, {}, {Tensor(DOUBLE, {3})}, {1}};
        for (const Values& values : patterns) request.inputs.emplace_back(DOUBLE, Extents{3, length}, values, layout);
        EXPECT_TRUE(matchesReference(*this, request));
      }
    }
  };
  const Real top = highestOf(DOUBLE);
  check("reduce_float", "Mean", {{1e308L}});
  check("reduce_float", "AMean", {{top, -top}});
  check("reduce_same", "Sum", {{1e308L, 1e308L, 1e-300L, -1e308L, -1e308L, 1}});
  check("reduce_float", "SquaredNorm", {{1e-162L, 0}});
  check("reduce3", "Dot", {{1e-162L, 1e300L}, {2e-162L, 0}});
  check("reduce3", "Dot", {{1e200L, 1e-200L}, {1e-200L, 1e200L}});
  check("reduce3", "Dot", {{1e200L, 1e200L}, {3e108L, -3e108L}});
  check("reduce3", "Dot", {{1e300L, kInf}, {1e300L, 1e-300L}});
  // A row is summed in pieces of 128, so these meet a state that has already been scaled.
  const auto runsOf = [](Real first, Real second) {
    Values values(128, first);
    values.resize(256, second);
    return values;
  };
  check("reduce_float", "Mean", {runsOf(1e300L, 1)});
  check("reduce_float", "Mean", {runsOf(1, 1e308L)});
  check("reduce3", "Dot", {runsOf(1e-275L, 1e-270L), {1}});
  check("reduce3", "Dot", {runsOf(1e300L, 1), {1}});
  check("reduce3", "ManhattanDistance", {{top / 64, 0x1p-1070L}, {0, -0x1p-1072L}});
  check("reduce3", "JaccardDistance", {{0x1p-1070L, 0x1p-1073L}, {0x1p-1072L, 0x1p-1071L}});
  check("reduce3", "JaccardDistance", {{top, top / 2}, {-top / 2, top}});
}

TEST_P(Edges, NormsOfAnyOrderStayInRange) {
  for (const DataType type : {FLOAT32, DOUBLE}) {
    const Real large = std::pow(highestOf(type), 0.65L);
    for (const double order : {-2.0, -0.5, 0.25, 3.0}) {
      for (const Values& values : {Values{large, 2 * large}, {1 / large, 2 / large}, {large, 1 / large}, {large, 0}}) {
        const Tensor x(type, {2}, values);
        EXPECT_TRUE(matchesReference(*this, {"reduce_float", "NormP", {x}, {Tensor(type, {})}, {}, {order}}));
      }
    }
  }
}

TEST_P(Edges, SoftSignReachesItsLimits) {
  for (const DataType type : kFloatTypes) {
    const Tensor x(type, {3}, {kInf, -kInf, kNan});
    EXPECT_TRUE(agree(run({"transform_strict", "SoftSign", {x}, {x}}), {1, -1, kNan}));
  }
}

TEST_P(Edges, DeviationsOfTheLargestValuesAreFinite) {
  for (const DataType type : {FLOAT32, DOUBLE}) {
    const Real top = highestOf(type);
    // A short TAD's pivot is an element, and a long one's a mean.
    for (const std::int64_t length : {6, 30'000}) {
      for (const Values& values : {Values{top, -top, top / 3}, Values{-top, -top / 2, -top}}) {
        const Tensor x(type, {length}, values);
        EXPECT_TRUE(matchesReference(
            *this, {"summary_stats", "SummaryStatsStandardDeviation", {x}, {Tensor(type, {})}, {}, {0}}));
      }
    }
  }
}

}  // namespace
}  // namespace tadpole::test
