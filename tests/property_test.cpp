// Seeded random calls over all families, types, layouts, overlaps and dimension lists, against the reference.
#include <tadpole/helpers/shape_info.hpp>

#include <algorithm>
#include <array>

#include "support/requests.hpp"

namespace tadpole::test {
namespace {

TADPOLE_SUITE_ON_EACH_BACKEND(Property);

Request drawRequest(const std::vector<OpRow>& rows, std::int64_t mostElements, Rng& rng) {
  const OpRow row = oneOf(rng, rows);
  const DataType type = rng() % 2 == 0 ? oneOf(rng, kFloatTypes) : oneOf(rng, kCommonTypes);
  const bool mixed = rng() % 4 == 0;
  const auto make = [&](int index, const Extents& extents) {
    const DataType usual = index < 0 ? usualOutputType(row, type) : type;
    return Tensor::scrambled(mixed ? oneOf(rng, kCommonTypes) : usual, extents, rng, index >= 0);
  };
  const Extents extents = drawExtents(mostElements, rng);
  return makeRequest(row, extents, drawDimensions(std::ssize(extents), rng), make, rng);
}

std::vector<OpRow> rowsWhere(const std::function<bool(const OpRow&)>& wanted) {
  std::vector<OpRow> rows = allRows();
  std::erase_if(rows, [&](const OpRow& row) { return row.family == TADPOLE_RANDOM || !wanted(row); });
  return rows;
}

/// One op of each arity and kind of result: the large cases are about the loops, and the reference is slow.
bool standsForItsKind(const OpRow& row) {
  const std::array<std::string, 7> names{"Subtract", "LessThan", "Assign", "Neg", "Where", "OpAdd2Col", "ShiftLeft"};
  return std::ranges::count(names, row.name) > 0;
}

void checkRandomCalls(const BackendTest& backend, const std::vector<OpRow>& rows, std::int64_t mostElements,
                      int calls) {
  const ThreadCount threads(3);
  int failuresLeft = 10;  // a long run goes on after a rare fault, and stops at a common one
  for (int seed = firstSeed(); seed < firstSeed() + (calls * effort()) && failuresLeft > 0; ++seed) {
    Rng rng(seed + mostElements);
    const testing::AssertionResult result = matchesReference(backend, drawRequest(rows, mostElements, rng));
    EXPECT_TRUE(result) << "seed " << seed;
    failuresLeft -= result ? 0 : 1;
  }
}

TEST_P(Property, SmallCallsOfEveryOp) {
  checkRandomCalls(*this, rowsWhere([](const OpRow&) { return true; }), 400, 4000);
}

TEST_P(Property, MapsOverManyTiles) { checkRandomCalls(*this, rowsWhere(standsForItsKind), 100'000, 150); }

TEST_P(Property, ReductionsOverManyTiles) { checkRandomCalls(*this, rowsWhere(std::not_fn(isMap)), 200'000, 300); }

TEST_P(Property, CallsWithAWrongExtentAreRefused) {
  const std::vector<OpRow> rows = rowsWhere([](const OpRow&) { return true; });
  for (int seed = firstSeed(); seed < firstSeed() + (1500 * effort()); ++seed) {
    Rng rng(seed);
    Request request = drawRequest(rows, 60, rng);
    if (!tryBreakingShape(request, rng)) continue;
    ASSERT_NO_FATAL_FAILURE(expectRefusal(request, "")) << "seed " << seed;
  }
}

TEST_P(Property, EmptyMapsAreTaken) {
  const std::vector<OpRow> rows = rowsWhere(isMap);
  for (int seed = firstSeed(); seed < firstSeed() + (500 * effort()); ++seed) {
    Rng rng(seed);
    const OpRow row = oneOf(rng, rows);
    Extents extents = drawExtents(60, rng);
    extents[rng() % extents.size()] = 0;
    const auto make = [&](int index, const Extents& own) {
      return Tensor::scrambled(index < 0 ? usualOutputType(row, FLOAT32) : FLOAT32, own, rng, false);
    };
    ASSERT_TRUE(matchesReference(*this, makeRequest(row, extents, drawDimensions(std::ssize(extents), rng), make, rng)))
        << "seed " << seed;
  }
}

TEST_P(Property, AllPairsOfManyShortTads) {
  const std::vector<OpRow> rows = rowsWhere([](const OpRow& row) { return row.family == TADPOLE_REDUCE3; });
  for (int seed = firstSeed(); seed < firstSeed() + (60 * effort()); ++seed) {
    Rng rng(seed);
    const OpRow row = oneOf(rng, rows);
    const DataType type = oneOf(rng, kFloatTypes);
    const std::int64_t length = between(rng, 2, 140);
    const Extents pairs{between(rng, 2, 90), between(rng, 2, 90)};
    Request request{row.familyName, row.name, {}, {}, {1}, reduceReferenceOf(row)->params};
    for (const std::int64_t tads : pairs) {
      Values values(tads * length);
      std::ranges::generate(values, [&] { return drawValue(type, false, rng); });
      const Layout layout = oneOf(rng, std::array{Layout::Dense, Layout::Dense, Layout::FOrder, Layout::Sliced});
      request.inputs.emplace_back(type, Extents{tads, length}, values, layout);
    }
    request.outputs.push_back(Tensor::scrambled(type, pairs, rng, false));
    ASSERT_TRUE(matchesReference(*this, request)) << "seed " << seed;
  }
}

TEST_P(Property, OverlappingViewsOfOneBuffer) {
  const std::vector<OpRow> rows = rowsWhere([](const OpRow& row) { return standsForItsKind(row) || !isMap(row); });
  for (int seed = firstSeed(); seed < firstSeed() + (600 * effort()); ++seed) {
    Rng rng(seed);
    const OpRow row = oneOf(rng, rows);
    const Extents extents = drawExtents(seed % 10 == 0 ? 20'000 : 200, rng);
    const Tensor buffer(oneOf(rng, std::array{FLOAT32, DOUBLE, HALF}), {(4 * lengthOf(extents)) + 64},
                        Values{1, -2, 0.5, 3, 0});
    int outputs = 0;
    const auto make = [&](int index, const Extents& own) {
      const std::int64_t length = lengthOf(own);
      if (length > lengthOf(extents) || (index < 0 && outputs++ > 0)) return Tensor(buffer.type(), own);
      Extents strides = denseStrides(own, rng() % 3 == 0 ? Order::F : Order::C);
      const std::int64_t step = oneOf(rng, std::array{1, 1, 1, 2, -1});
      for (std::int64_t& stride : strides) stride *= step;
      return buffer.view(own, strides,
                         (step < 0 ? length - 1 : 0) + oneOf(rng, std::array<std::int64_t, 4>{0, 0, 1, length}));
    };
    Request request = makeRequest(row, extents, drawDimensions(std::ssize(extents), rng), make, rng);
    // A buffer is on one device.
    if (request.inputs.back().staysOnHost()) request.inputs.back() = Tensor(buffer.type(), {}, Values{2}).onHost();
    ASSERT_TRUE(matchesReference(*this, request)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace tadpole::test
