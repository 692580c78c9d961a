// The tables of the two-operand maps. Columns: opNum, struct, accepted compute types.
// An opNum is ABI and is never reused.
#pragma once

#include "../binary/arithmetic.hpp"
#include "../binary/bitwise.hpp"
#include "../binary/learning.hpp"
#include "../binary/logic.hpp"
#include "../binary/selection.hpp"
#include "../binary/transcendental.hpp"
#include "../families.hpp"

// clang-format off
// libnd4j has since taken scalar 50-52, pairwise 41-43 and broadcast 35-37: leave them free.

#define TADPOLE_SCALAR_OPS \
  ((0, binary::Add, NumericTypes)) \
  ((1, binary::Subtract, NumericTypes)) \
  ((2, binary::Multiply, AllTypes)) \
  ((3, binary::Divide, NumericTypes)) \
  ((4, binary::ReverseDivide, NumericTypes)) \
  ((5, binary::ReverseSubtract, NumericTypes)) \
  ((6, binary::MaxPairwise, AllTypes)) \
  ((7, binary::ELU, FloatTypes)) \
  ((8, binary::ELUDerivative, FloatTypes)) \
  ((13, binary::MinPairwise, AllTypes)) \
  ((14, binary::CopyPws, AllTypes)) \
  ((15, binary::Mod, NumericTypes)) \
  ((16, binary::ReverseMod, NumericTypes)) \
  ((17, binary::Remainder, NumericTypes)) \
  ((18, binary::FMod, NumericTypes)) \
  ((19, binary::TruncateDiv, NumericTypes)) \
  ((20, binary::FloorDiv, NumericTypes)) \
  ((21, binary::FloorMod, NumericTypes)) \
  ((22, binary::SquaredSubtract, NumericTypes)) \
  ((23, binary::SafeDivide, NumericTypes)) \
  ((24, binary::AMaxPairwise, NumericTypes)) \
  ((25, binary::AMinPairwise, NumericTypes)) \
  ((26, binary::Atan2, FloatTypes)) \
  ((27, binary::LogicalOr, AllTypes)) \
  ((28, binary::LogicalXor, AllTypes)) \
  ((29, binary::LogicalNot, AllTypes)) \
  ((30, binary::LogicalAnd, AllTypes)) \
  ((31, binary::Pow, NumericTypes)) \
  ((32, binary::PowDerivative, FloatTypes)) \
  ((33, binary::CompareAndSet, AllTypes)) \
  ((34, binary::SXELogitsSmoother, FloatTypes)) \
  ((35, binary::LeakyRELU, FloatTypes)) \
  ((36, binary::LeakyRELUDerivative, FloatTypes)) \
  ((37, binary::ReplaceNans, FloatTypes)) \
  ((38, binary::LogX, FloatTypes)) \
  ((39, binary::RELU, NumericTypes)) \
  ((40, binary::RELU6, NumericTypes)) \
  ((41, binary::Step, NumericTypes)) \
  ((42, binary::LstmClip, NumericTypes)) \
  ((43, binary::TruncateMod, NumericTypes)) \
  ((44, binary::SquaredReverseSubtract, NumericTypes)) \
  ((45, binary::ReversePow, NumericTypes)) \
  ((46, binary::DivideNoNan, NumericTypes)) \
  ((47, binary::IGamma, FloatTypes)) \
  ((48, binary::IGammac, FloatTypes)) \
  ((49, binary::RELUDerivative, NumericTypes))

#define TADPOLE_PAIRWISE_OPS \
  ((0, binary::Add, NumericTypes)) \
  ((1, binary::CopyPws, AllTypes)) \
  ((2, binary::Divide, NumericTypes)) \
  ((3, binary::Multiply, AllTypes)) \
  ((4, binary::Pow, NumericTypes)) \
  ((5, binary::ReverseSubtract, NumericTypes)) \
  ((6, binary::Subtract, NumericTypes)) \
  ((7, binary::MaxPairwise, AllTypes)) \
  ((8, binary::MinPairwise, AllTypes)) \
  ((9, binary::Copy2, AllTypes)) \
  ((10, binary::Axpy, NumericTypes)) \
  ((11, binary::ReverseDivide, NumericTypes)) \
  ((12, binary::CompareAndSet, AllTypes)) \
  ((13, binary::CompareAndReplace, AllTypes)) \
  ((14, binary::Remainder, NumericTypes)) \
  ((15, binary::FMod, NumericTypes)) \
  ((16, binary::Atan2, FloatTypes)) \
  ((17, binary::TruncateDiv, NumericTypes)) \
  ((18, binary::FloorDiv, NumericTypes)) \
  ((19, binary::FloorMod, NumericTypes)) \
  ((20, binary::SquaredSubtract, NumericTypes)) \
  ((21, binary::ReverseMod, NumericTypes)) \
  ((22, binary::SafeDivide, NumericTypes)) \
  ((23, binary::Mod, NumericTypes)) \
  ((24, binary::RelativeError, FloatTypes)) \
  ((25, binary::BinaryRelativeError, FloatTypes)) \
  ((26, binary::BinaryMinimumAbsoluteRelativeError, FloatTypes)) \
  ((27, binary::LogicalOr, AllTypes)) \
  ((28, binary::LogicalXor, AllTypes)) \
  ((29, binary::LogicalNot, AllTypes)) \
  ((30, binary::LogicalAnd, AllTypes)) \
  ((31, binary::PowDerivative, FloatTypes)) \
  ((32, binary::LogPoissonLoss, FloatTypes)) \
  ((33, binary::LogPoissonLossFull, FloatTypes)) \
  ((34, binary::AMaxPairwise, NumericTypes)) \
  ((35, binary::AMinPairwise, NumericTypes)) \
  ((36, binary::TruncateMod, NumericTypes)) \
  ((37, binary::ReplaceNans, FloatTypes)) \
  ((38, binary::DivideNoNan, NumericTypes)) \
  ((39, binary::IGamma, FloatTypes)) \
  ((40, binary::IGammac, FloatTypes))

#define TADPOLE_BROADCAST_OPS \
  ((0, binary::Add, NumericTypes)) \
  ((1, binary::Subtract, NumericTypes)) \
  ((2, binary::Multiply, AllTypes)) \
  ((3, binary::Divide, NumericTypes)) \
  ((4, binary::ReverseDivide, NumericTypes)) \
  ((5, binary::ReverseSubtract, NumericTypes)) \
  ((6, binary::CopyPws, AllTypes)) \
  ((7, binary::Pow, NumericTypes)) \
  ((13, binary::MinPairwise, AllTypes)) \
  ((14, binary::MaxPairwise, AllTypes)) \
  ((15, binary::AMinPairwise, NumericTypes)) \
  ((16, binary::AMaxPairwise, NumericTypes)) \
  ((17, binary::SquaredSubtract, NumericTypes)) \
  ((18, binary::FloorMod, NumericTypes)) \
  ((19, binary::FloorDiv, NumericTypes)) \
  ((20, binary::ReverseMod, NumericTypes)) \
  ((21, binary::SafeDivide, NumericTypes)) \
  ((22, binary::Mod, NumericTypes)) \
  ((23, binary::TruncateDiv, NumericTypes)) \
  ((26, binary::Atan2, FloatTypes)) \
  ((27, binary::LogicalOr, AllTypes)) \
  ((28, binary::LogicalXor, AllTypes)) \
  ((29, binary::LogicalNot, AllTypes)) \
  ((30, binary::LogicalAnd, AllTypes)) \
  ((31, binary::DivideNoNan, NumericTypes)) \
  ((32, binary::IGamma, FloatTypes)) \
  ((33, binary::IGammac, FloatTypes)) \
  ((34, binary::PowDerivative, FloatTypes))

// The scalar, pairwise and broadcast families number these two tables alike.
#define TADPOLE_BINARY_BOOL_OPS \
  ((0, binary::EqualTo, AllTypes)) \
  ((1, binary::GreaterThan, AllTypes)) \
  ((2, binary::LessThan, AllTypes)) \
  ((3, binary::Epsilon, NumericTypes)) \
  ((4, binary::GreaterThanOrEqual, AllTypes)) \
  ((5, binary::MatchCondition, AllTypes)) \
  ((6, binary::NotEqualTo, AllTypes)) \
  ((7, binary::And, AllTypes)) \
  ((8, binary::Or, AllTypes)) \
  ((9, binary::Xor, AllTypes)) \
  ((10, binary::Not, AllTypes)) \
  ((11, binary::LessThanOrEqual, AllTypes))

#define TADPOLE_BINARY_INT_OPS \
  ((0, binary::ShiftLeft, IntTypes)) \
  ((1, binary::ShiftRight, IntTypes)) \
  ((2, binary::CyclicShiftLeft, IntTypes)) \
  ((3, binary::CyclicShiftRight, IntTypes)) \
  ((4, binary::IntAnd, IntTypes)) \
  ((5, binary::IntOr, IntTypes)) \
  ((6, binary::IntXor, IntTypes))
// clang-format on

/// These tables, for TADPOLE_DISPATCH.
#define TADPOLE_BINARY_CASES(op, ...)                                       \
  TADPOLE_FAMILY_CASE(Scalar, TADPOLE_SCALAR_OPS, op, __VA_ARGS__)          \
  TADPOLE_FAMILY_CASE(ScalarBool, TADPOLE_BINARY_BOOL_OPS, op, __VA_ARGS__) \
  TADPOLE_FAMILY_CASE(ScalarInt, TADPOLE_BINARY_INT_OPS, op, __VA_ARGS__)   \
  TADPOLE_FAMILY_CASE(Pairwise, TADPOLE_PAIRWISE_OPS, op, __VA_ARGS__)      \
  TADPOLE_FAMILY_CASE(Broadcast, TADPOLE_BROADCAST_OPS, op, __VA_ARGS__)
