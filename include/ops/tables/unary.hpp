// The tables of the one-operand maps. Columns: opNum, struct, accepted compute types.
// An opNum is ABI and is never reused.
#pragma once

#include "../families.hpp"
#include "../unary/activations.hpp"
#include "../unary/arithmetic.hpp"
#include "../unary/elementary.hpp"
#include "../unary/predicates.hpp"

// clang-format off
#define TADPOLE_TRANSFORM_SAME_OPS \
  ((0, unary::Abs, NumericTypes)) \
  ((1, unary::Sign, NumericTypes)) \
  ((2, unary::Ones, AllTypes)) \
  ((3, unary::Neg, NumericTypes)) \
  ((4, unary::Round, NumericTypes)) \
  ((5, unary::TimesOneMinus, NumericTypes)) \
  ((6, unary::Cube, NumericTypes)) \
  ((7, unary::OneMinus, NumericTypes)) \
  ((11, unary::Reciprocal, FloatTypes)) \
  ((12, unary::Square, NumericTypes)) \
  ((13, unary::CompareAndSetTransform, AllTypes)) \
  ((15, unary::Identity, AllTypes)) \
  ((17, unary::Ceiling, NumericTypes)) \
  ((18, unary::Floor, NumericTypes)) \
  ((19, unary::ClipByValue, NumericTypes)) \
  ((21, unary::Copy, AllTypes))

#define TADPOLE_TRANSFORM_FLOAT_OPS \
  ((1, unary::Sqrt, FloatTypes)) \
  ((3, unary::RSqrt, FloatTypes))

#define TADPOLE_TRANSFORM_STRICT_OPS \
  ((2, unary::ScaledTanh, FloatTypes)) \
  ((3, unary::Affine, FloatTypes)) \
  ((4, unary::TanhDerivative, FloatTypes)) \
  ((5, unary::HardTanhDerivative, FloatTypes)) \
  ((6, unary::SigmoidDerivative, FloatTypes)) \
  ((7, unary::SoftSignDerivative, FloatTypes)) \
  ((8, unary::TanDerivative, FloatTypes)) \
  ((9, unary::SELUDerivative, FloatTypes)) \
  ((10, unary::HardSigmoidDerivative, FloatTypes)) \
  ((11, unary::RationalTanhDerivative, FloatTypes)) \
  ((12, unary::RectifiedTanhDerivative, FloatTypes)) \
  ((13, unary::SwishDerivative, FloatTypes)) \
  ((14, unary::ACoshDerivative, FloatTypes)) \
  ((15, unary::ASinhDerivative, FloatTypes)) \
  ((16, unary::SinhDerivative, FloatTypes)) \
  ((17, unary::LogSigmoidDerivative, FloatTypes)) \
  ((18, unary::SpecialDerivative, FloatTypes)) \
  ((19, unary::Stabilize, FloatTypes)) \
  ((20, unary::StabilizeFP16, FloatTypes)) \
  ((21, unary::CubeDerivative, FloatTypes)) \
  ((22, unary::Cosine, FloatTypes)) \
  ((23, unary::Exp, FloatTypes)) \
  ((24, unary::Log, FloatTypes)) \
  ((25, unary::SetRange, FloatTypes)) \
  ((26, unary::Sigmoid, FloatTypes)) \
  ((27, unary::Sin, FloatTypes)) \
  ((28, unary::SoftPlus, FloatTypes)) \
  ((29, unary::Tanh, FloatTypes)) \
  ((30, unary::ACos, FloatTypes)) \
  ((31, unary::ASin, FloatTypes)) \
  ((32, unary::ATan, FloatTypes)) \
  ((33, unary::HardTanh, FloatTypes)) \
  ((34, unary::SoftSign, FloatTypes)) \
  ((36, unary::HardSigmoid, FloatTypes)) \
  ((37, unary::RationalTanh, FloatTypes)) \
  ((38, unary::RectifiedTanh, FloatTypes)) \
  ((39, unary::Sinh, FloatTypes)) \
  ((40, unary::Cosh, FloatTypes)) \
  ((41, unary::Tan, FloatTypes)) \
  ((42, unary::SELU, FloatTypes)) \
  ((43, unary::Swish, FloatTypes)) \
  ((44, unary::Log1p, FloatTypes)) \
  ((45, unary::Erf, FloatTypes)) \
  ((46, unary::ACosh, FloatTypes)) \
  ((47, unary::ASinh, FloatTypes)) \
  ((48, unary::Rint, FloatTypes)) \
  ((49, unary::LogSigmoid, FloatTypes)) \
  ((50, unary::Erfc, FloatTypes)) \
  ((51, unary::Expm1, FloatTypes)) \
  ((52, unary::ATanh, FloatTypes)) \
  ((53, unary::GELU, FloatTypes)) \
  ((54, unary::GELUDerivative, FloatTypes)) \
  ((55, unary::PreciseGELU, FloatTypes)) \
  ((56, unary::PreciseGELUDerivative, FloatTypes)) \
  ((57, unary::Mish, FloatTypes)) \
  ((58, unary::MishDerivative, FloatTypes))

#define TADPOLE_TRANSFORM_BOOL_OPS \
  ((1, unary::IsInf, FloatTypes)) \
  ((2, unary::IsNan, FloatTypes)) \
  ((3, unary::IsFinite, FloatTypes)) \
  ((4, unary::IsInfOrNan, FloatTypes)) \
  ((5, unary::MatchConditionBool, AllTypes)) \
  ((6, unary::IsPositive, NumericTypes)) \
  ((7, unary::Not, AllTypes)) \
  ((8, unary::IsNegative, NumericTypes))

#define TADPOLE_TRANSFORM_ANY_OPS \
  ((0, unary::Assign, AllTypes))
// clang-format on

/// These tables, for TADPOLE_DISPATCH.
#define TADPOLE_UNARY_CASES(op, ...)                                                  \
  TADPOLE_FAMILY_CASE(TransformSame, TADPOLE_TRANSFORM_SAME_OPS, op, __VA_ARGS__)     \
  TADPOLE_FAMILY_CASE(TransformFloat, TADPOLE_TRANSFORM_FLOAT_OPS, op, __VA_ARGS__)   \
  TADPOLE_FAMILY_CASE(TransformStrict, TADPOLE_TRANSFORM_STRICT_OPS, op, __VA_ARGS__) \
  TADPOLE_FAMILY_CASE(TransformBool, TADPOLE_TRANSFORM_BOOL_OPS, op, __VA_ARGS__)     \
  TADPOLE_FAMILY_CASE(TransformAny, TADPOLE_TRANSFORM_ANY_OPS, op, __VA_ARGS__)
