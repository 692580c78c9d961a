// The 13 common types: libnd4j's codes for them, and the lists that the macros of dispatch.hpp walk.
#pragma once

#include <concepts>
#include <cstdint>

#include "float16.hpp"
#include "preprocessor.hpp"

// Columns: enumerator, C++ type, libnd4j's code, the type's bits in a shapeInfo's options word.
// clang-format off
#define TADPOLE_BOOL_TYPES ((BOOL, bool, 1, 524288))
#define TADPOLE_HALF_TYPES ((HALF, tadpole::float16, 3, 4096)) ((BFLOAT16, tadpole::bfloat16, 17, 2048))
#define TADPOLE_REAL_TYPES ((FLOAT32, float, 5, 8192)) ((DOUBLE, double, 6, 16384))
#define TADPOLE_NARROW_INTEGER_TYPES                                        \
  ((INT8, std::int8_t, 7, 32768))   ((UINT8, std::uint8_t, 11, 8421376))    \
  ((INT16, std::int16_t, 8, 65536)) ((UINT16, std::uint16_t, 12, 8454144))
#define TADPOLE_WIDE_INTEGER_TYPES                                            \
  ((INT32, std::int32_t, 9, 131072))  ((UINT32, std::uint32_t, 13, 8519680))  \
  ((INT64, std::int64_t, 10, 262144)) ((UINT64, std::uint64_t, 14, 8650752))
// clang-format on
#define TADPOLE_INTEGER_TYPES TADPOLE_NARROW_INTEGER_TYPES TADPOLE_WIDE_INTEGER_TYPES
/// The types that kernels compute in: BOOL computes as UINT8, and the 16-bit floats as FLOAT32.
#define TADPOLE_KERNEL_TYPES TADPOLE_REAL_TYPES TADPOLE_INTEGER_TYPES
#define TADPOLE_COMMON_TYPES TADPOLE_BOOL_TYPES TADPOLE_HALF_TYPES TADPOLE_KERNEL_TYPES

#define TADPOLE_TYPE_ENUM(row) tadpole::DataType::BOOST_PP_TUPLE_ELEM(0, row)
#define TADPOLE_TYPE_OF(row) BOOST_PP_TUPLE_ELEM(1, row)

namespace tadpole {

#define TADPOLE_ROW(r, _, row) BOOST_PP_TUPLE_ELEM(0, row) = BOOST_PP_TUPLE_ELEM(2, row),
enum class DataType : std::uint8_t { BOOST_PP_SEQ_FOR_EACH(TADPOLE_ROW, _, TADPOLE_COMMON_TYPES) };
#undef TADPOLE_ROW

#define TADPOLE_ROW(r, _, row) TADPOLE_TYPE_ENUM(row),
inline constexpr DataType kCommonTypes[] = {BOOST_PP_SEQ_FOR_EACH(TADPOLE_ROW, _, TADPOLE_COMMON_TYPES)};
#undef TADPOLE_ROW

template <class T>
struct DataTypeOf;
#define TADPOLE_ROW(r, _, row)                                 \
  template <>                                                  \
  struct DataTypeOf<TADPOLE_TYPE_OF(row)> {                    \
    static constexpr DataType kValue = TADPOLE_TYPE_ENUM(row); \
  };
BOOST_PP_SEQ_FOR_EACH(TADPOLE_ROW, _, TADPOLE_COMMON_TYPES)
#undef TADPOLE_ROW

template <class T>
inline constexpr DataType kDataTypeOf = DataTypeOf<T>::kValue;

template <class T>
concept HalfFloat = std::same_as<T, float16> || std::same_as<T, bfloat16>;

/// The size of an element in bytes.
TADPOLE_OP constexpr int sizeOf(DataType type) {
#define TADPOLE_ROW(r, _, row) | (std::uint64_t{sizeof(TADPOLE_TYPE_OF(row)) - 1} << (3 * BOOST_PP_TUPLE_ELEM(2, row)))
  constexpr std::uint64_t kPackedSizes = 0 BOOST_PP_SEQ_FOR_EACH(TADPOLE_ROW, _, TADPOLE_COMMON_TYPES);
#undef TADPOLE_ROW
  return static_cast<int>((kPackedSizes >> (3 * static_cast<int>(type))) & 7) + 1;
}

constexpr const char* nameOf(DataType type) {
#define TADPOLE_ROW(r, _, row) \
  if (type == TADPOLE_TYPE_ENUM(row)) return BOOST_PP_STRINGIZE(BOOST_PP_TUPLE_ELEM(0, row));
  BOOST_PP_SEQ_FOR_EACH(TADPOLE_ROW, _, TADPOLE_COMMON_TYPES)
#undef TADPOLE_ROW
  return "unknown";
}

/// The bits that name a type in a shapeInfo's options word.
constexpr std::int64_t optionsOf(DataType type) {
#define TADPOLE_ROW(r, _, row) \
  if (type == TADPOLE_TYPE_ENUM(row)) return BOOST_PP_TUPLE_ELEM(3, row);
  BOOST_PP_SEQ_FOR_EACH(TADPOLE_ROW, _, TADPOLE_COMMON_TYPES)
#undef TADPOLE_ROW
  return 0;
}

constexpr bool isHalf(DataType type) { return type == DataType::HALF || type == DataType::BFLOAT16; }
constexpr bool isFloat(DataType type) { return isHalf(type) || type == DataType::FLOAT32 || type == DataType::DOUBLE; }
constexpr bool isSignedInteger(DataType type) { return type >= DataType::INT8 && type <= DataType::INT64; }
constexpr bool isUnsignedInteger(DataType type) { return type >= DataType::UINT8 && type <= DataType::UINT64; }
constexpr bool isInteger(DataType type) { return isSignedInteger(type) || isUnsignedInteger(type); }

/// The member of TADPOLE_KERNEL_TYPES in which `type` computes.
constexpr DataType kernelTypeOf(DataType type) {
  if (type == DataType::BOOL) return DataType::UINT8;
  return isHalf(type) ? DataType::FLOAT32 : type;
}

/// The type that two operands compute in. Integers promote as in NumPy, an integer with a float gives that float, and
/// HALF with BFLOAT16 gives FLOAT32.
constexpr DataType promote(DataType a, DataType b) {
  if (a == b || b == DataType::BOOL) return a;
  if (a == DataType::BOOL) return b;
  if (isFloat(a) != isFloat(b)) return isFloat(a) ? a : b;
  if (isHalf(a) && isHalf(b)) return DataType::FLOAT32;
  if (isSignedInteger(a) == isSignedInteger(b)) return sizeOf(a) > sizeOf(b) ? a : b;
  const DataType withSign = isSignedInteger(a) ? a : b;
  const int unsignedSize = sizeOf(isSignedInteger(a) ? b : a);
  if (sizeOf(withSign) > unsignedSize) return withSign;
  if (unsignedSize == 1) return DataType::INT16;
  if (unsignedSize == 2) return DataType::INT32;
  return unsignedSize == 4 ? DataType::INT64 : DataType::DOUBLE;
}

}  // namespace tadpole
