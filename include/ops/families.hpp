// The families, and which table numbers the ops of each.
#pragma once

#include <cstdint>

#include "../helpers/dispatch.hpp"

// Columns: enumerator, name, table. The order is that of tadpole_family, and is ABI.
// clang-format off
#define TADPOLE_FAMILIES                                                \
  ((Scalar, "scalar", TADPOLE_SCALAR_OPS))                              \
  ((ScalarBool, "scalar_bool", TADPOLE_BINARY_BOOL_OPS))                \
  ((ScalarInt, "scalar_int", TADPOLE_BINARY_INT_OPS))                   \
  ((Pairwise, "pairwise", TADPOLE_PAIRWISE_OPS))                        \
  ((PairwiseBool, "pairwise_bool", TADPOLE_BINARY_BOOL_OPS))            \
  ((PairwiseInt, "pairwise_int", TADPOLE_BINARY_INT_OPS))               \
  ((Broadcast, "broadcast", TADPOLE_BROADCAST_OPS))                     \
  ((BroadcastBool, "broadcast_bool", TADPOLE_BINARY_BOOL_OPS))          \
  ((BroadcastInt, "broadcast_int", TADPOLE_BINARY_INT_OPS))             \
  ((TransformSame, "transform_same", TADPOLE_TRANSFORM_SAME_OPS))       \
  ((TransformFloat, "transform_float", TADPOLE_TRANSFORM_FLOAT_OPS))    \
  ((TransformStrict, "transform_strict", TADPOLE_TRANSFORM_STRICT_OPS)) \
  ((TransformBool, "transform_bool", TADPOLE_TRANSFORM_BOOL_OPS))       \
  ((TransformAny, "transform_any", TADPOLE_TRANSFORM_ANY_OPS))          \
  ((ReduceFloat, "reduce_float", TADPOLE_REDUCE_FLOAT_OPS))             \
  ((ReduceSame, "reduce_same", TADPOLE_REDUCE_SAME_OPS))                \
  ((ReduceBool, "reduce_bool", TADPOLE_REDUCE_BOOL_OPS))                \
  ((ReduceLong, "reduce_long", TADPOLE_REDUCE_LONG_OPS))                \
  ((IndexReduce, "index_reduce", TADPOLE_INDEX_REDUCE_OPS))             \
  ((Reduce3, "reduce3", TADPOLE_REDUCE3_OPS))                           \
  ((SummaryStats, "summary_stats", TADPOLE_SUMMARY_STATS_OPS))          \
  ((Random, "random", TADPOLE_RANDOM_OPS))                              \
  ((IsMax, "is_max", TADPOLE_INDEX_REDUCE_OPS))                         \
  ((Field, "field", TADPOLE_FIELD_OPS))                                 \
  ((Softmax, "softmax", TADPOLE_SOFTMAX_OPS))                           \
  ((Epilogue, "", TADPOLE_EPILOGUE_OPS))
// clang-format on

/// DISPATCH_BY_OPNUM for an OpId, over the tables that CASES lists. The statement also sees `kFamily`.
#define TADPOLE_DISPATCH(op, CASES, ...) \
  switch ((op).family) {                 \
    CASES(op, __VA_ARGS__)               \
    default:                             \
      break;                             \
  }
#define TADPOLE_FAMILY_CASE(FAMILY, TABLE, op, ...)                         \
  case tadpole::ops::Family::FAMILY: {                                      \
    [[maybe_unused]] constexpr auto kFamily = tadpole::ops::Family::FAMILY; \
    DISPATCH_BY_OPNUM((op).opNum, TABLE, __VA_ARGS__)                       \
  } break;

namespace tadpole::ops {

#define TADPOLE_ROW(r, _, family) BOOST_PP_TUPLE_ELEM(0, family),
enum class Family : std::uint8_t { BOOST_PP_SEQ_FOR_EACH(TADPOLE_ROW, _, TADPOLE_FAMILIES) };
#undef TADPOLE_ROW

/// The families that callers can name: all before Epilogue.
inline constexpr int kPublicFamilies = static_cast<int>(Family::Epilogue);

struct OpId {
  Family family;
  std::uint8_t opNum;

  friend constexpr bool operator==(OpId, OpId) = default;
};

}  // namespace tadpole::ops
