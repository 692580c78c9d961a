// The descriptors and tables that callers rely on.
#include <tadpole/helpers/dispatch.hpp>
#include <tadpole/tadpole.hpp>

#include <set>

#include "support/backend.hpp"

namespace tadpole::test {
namespace {

TEST(ShapeInfo, IsWrittenAsLibnd4jDoes) {
  EXPECT_EQ(makeShapeInfo(FLOAT32, Extents{2, 3}), (Extents{2, 2, 3, 3, 1, 8192, 1, 99}));
  EXPECT_EQ(makeShapeInfo(DOUBLE, Extents{2, 3, 4}, Order::F), (Extents{3, 2, 3, 4, 1, 2, 6, 16384, 1, 102}));
  EXPECT_EQ(makeShapeInfo(INT32, Extents{4}, Extents{5}), (Extents{1, 4, 5, 131072, 5, 99}));
  EXPECT_EQ(makeShapeInfo(UINT8, Extents{2, 2}, Extents{5, 1}), (Extents{2, 2, 2, 5, 1, 8421376, 0, 99}));
  EXPECT_EQ(makeShapeInfo(INT64, Extents{}), (Extents{0, 262144, 1, 99}));
  for (const DataType type : kCommonTypes)
    EXPECT_EQ(ShapeView(makeShapeInfo(type, Extents{0, 2}).data()).dataType(), type);
}

TEST(ShapeInfo, MapsIndicesToOffsets) {
  const Extents extents{2, 3, 4};
  const Extents strides{1, 2, 6};
  Extents coords(3);
  std::int64_t offset = 0;
  INDEX2COORDS(17, 3, extents.data(), coords.data());
  COORDS2INDEX(3, strides.data(), coords.data(), offset);
  EXPECT_EQ(coords, (Extents{1, 1, 1}));
  EXPECT_EQ(offset, 9);
}

TEST(Tads, AreThoseOfLibnd4j) {
  const Extents array = makeShapeInfo(DOUBLE, Extents{2, 3, 4}, Order::F);
  const auto along = [&](const Extents& dimensions) { return makeTadPack(ShapeView(array.data()), dimensions); };
  EXPECT_EQ(along({1}).shapeInfo, (Extents{1, 3, 2, 16384, 2, 102}));
  EXPECT_EQ(along({1}).offsets, (Extents{0, 6, 12, 18, 1, 7, 13, 19}));
  EXPECT_EQ(along({2, 0, -1}).shapeInfo, (Extents{2, 2, 4, 1, 6, 16384, 0, 102}));
  EXPECT_EQ(along({2, 0}).offsets, (Extents{0, 2, 4}));
  for (const Extents& whole : {Extents{}, Extents{INT32_MAX}, Extents{0, 1, 2}}) {
    EXPECT_EQ(along(whole).shapeInfo, array);
    EXPECT_EQ(along(whole).offsets, Extents{0});
  }
  EXPECT_THROW(along({3}), Error);
}

template <class X, class Z>
void listPair(std::set<std::pair<DataType, DataType>>& pairs) {
  pairs.emplace(kDataTypeOf<X>, kDataTypeOf<Z>);
}

TEST(TypeMacros, ReachEveryType) {
  std::set<std::pair<DataType, DataType>> pairs;
  BUILD_DOUBLE_TEMPLATE(listPair, (pairs), TADPOLE_COMMON_TYPES, TADPOLE_COMMON_TYPES)
  EXPECT_EQ(pairs.size(), 13U * 13U);
  for (const DataType type : kCommonTypes) {
    int size = 0;
    BUILD_SINGLE_SELECTOR(type, T, TADPOLE_COMMON_TYPES, size = sizeof(T));
    EXPECT_EQ(size, sizeOf(type));
  }
}

TEST(Tables, NamesAndNumbersAgree) {
  EXPECT_EQ(tadpole_op_count(), 342);
  for (const OpRow& row : allRows()) EXPECT_EQ(findOp(row.familyName, row.name), row.opNum);
}

}  // namespace
}  // namespace tadpole::test
