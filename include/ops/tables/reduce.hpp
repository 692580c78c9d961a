// The tables of the reductions. Columns: opNum, struct, accepted compute types.
// An opNum is ABI and is never reused.
#pragma once

#include "../families.hpp"
#include "../reduce/distances.hpp"
#include "../reduce/extremes.hpp"
#include "../reduce/index.hpp"
#include "../reduce/logic.hpp"
#include "../reduce/softmax.hpp"
#include "../reduce/statistics.hpp"
#include "../reduce/sums.hpp"

// clang-format off
// libnd4j uses reduce_float 12 and reduce_same 7 for benchmarks: leave them free.

#define TADPOLE_REDUCE_FLOAT_OPS \
  ((0, reduce::Mean, FloatTypes)) \
  ((1, reduce::AMean, FloatTypes)) \
  ((2, reduce::Norm1, FloatTypes)) \
  ((3, reduce::Norm2, FloatTypes)) \
  ((4, reduce::NormMax, FloatTypes)) \
  ((5, reduce::NormFrobenius, FloatTypes)) \
  ((6, reduce::NormP, FloatTypes)) \
  ((7, reduce::SquaredNorm, FloatTypes)) \
  ((8, reduce::Entropy, FloatTypes)) \
  ((9, reduce::LogEntropy, FloatTypes)) \
  ((10, reduce::ShannonEntropy, FloatTypes))

#define TADPOLE_REDUCE_SAME_OPS \
  ((0, reduce::Sum, NumericTypes)) \
  ((1, reduce::Max, AllTypes)) \
  ((2, reduce::Min, AllTypes)) \
  ((3, reduce::Prod, NumericTypes)) \
  ((4, reduce::ASum, NumericTypes)) \
  ((5, reduce::AMax, NumericTypes)) \
  ((6, reduce::AMin, NumericTypes))

#define TADPOLE_REDUCE_BOOL_OPS \
  ((0, reduce::Any, AllTypes)) \
  ((1, reduce::All, AllTypes)) \
  ((2, reduce::IsFinite, FloatTypes)) \
  ((3, reduce::IsInfOrNan, FloatTypes)) \
  ((4, reduce::IsNan, FloatTypes)) \
  ((5, reduce::IsInf, FloatTypes)) \
  ((6, reduce::IsPositive, NumericTypes)) \
  ((7, reduce::IsNegative, NumericTypes))

#define TADPOLE_REDUCE_LONG_OPS \
  ((0, reduce::CountNonZero, AllTypes)) \
  ((1, reduce::CountZero, AllTypes)) \
  ((2, reduce::MatchCondition, AllTypes))

#define TADPOLE_REDUCE3_OPS \
  ((0, reduce::ManhattanDistance, FloatTypes)) \
  ((1, reduce::EuclideanDistance, FloatTypes)) \
  ((2, reduce::CosineSimilarity, FloatTypes)) \
  ((3, reduce::Dot, FloatTypes)) \
  ((4, reduce::EqualsWithEps, FloatTypes)) \
  ((5, reduce::CosineDistance, FloatTypes)) \
  ((6, reduce::JaccardDistance, FloatTypes)) \
  ((7, reduce::SimpleHammingDistance, FloatTypes))

#define TADPOLE_SUMMARY_STATS_OPS \
  ((0, reduce::SummaryStatsVariance, FloatTypes)) \
  ((1, reduce::SummaryStatsStandardDeviation, FloatTypes))

#define TADPOLE_SOFTMAX_OPS \
  ((0, reduce::SoftMax, FloatTypes)) \
  ((1, reduce::LogSoftMax, FloatTypes)) \
  ((2, reduce::LogSumExp, FloatTypes))

// The is_max family numbers its ops alike.
#define TADPOLE_INDEX_REDUCE_OPS \
  ((0, reduce::IndexMax, AllTypes)) \
  ((1, reduce::IndexMin, AllTypes)) \
  ((2, reduce::IndexAbsoluteMax, NumericTypes)) \
  ((3, reduce::IndexAbsoluteMin, NumericTypes)) \
  ((4, reduce::FirstIndex, AllTypes)) \
  ((5, reduce::LastIndex, AllTypes))
// clang-format on

/// These tables, for TADPOLE_DISPATCH.
#define TADPOLE_REDUCTION_CASES(op, ...)                                        \
  TADPOLE_FAMILY_CASE(ReduceFloat, TADPOLE_REDUCE_FLOAT_OPS, op, __VA_ARGS__)   \
  TADPOLE_FAMILY_CASE(ReduceSame, TADPOLE_REDUCE_SAME_OPS, op, __VA_ARGS__)     \
  TADPOLE_FAMILY_CASE(ReduceBool, TADPOLE_REDUCE_BOOL_OPS, op, __VA_ARGS__)     \
  TADPOLE_FAMILY_CASE(ReduceLong, TADPOLE_REDUCE_LONG_OPS, op, __VA_ARGS__)     \
  TADPOLE_FAMILY_CASE(IndexReduce, TADPOLE_INDEX_REDUCE_OPS, op, __VA_ARGS__)   \
  TADPOLE_FAMILY_CASE(Reduce3, TADPOLE_REDUCE3_OPS, op, __VA_ARGS__)            \
  TADPOLE_FAMILY_CASE(SummaryStats, TADPOLE_SUMMARY_STATS_OPS, op, __VA_ARGS__) \
  TADPOLE_FAMILY_CASE(Softmax, TADPOLE_SOFTMAX_OPS, op, __VA_ARGS__)
