// The tables of the other maps. Columns: opNum, struct, accepted compute types.
// An opNum is ABI and is never reused.
#pragma once

#include "../families.hpp"
#include "../field.hpp"
#include "../random/distributions.hpp"
#include "../reduce/softmax.hpp"

// clang-format off
#define TADPOLE_FIELD_OPS \
  ((0, field::RampConvexDown, FloatTypes)) \
  ((1, field::RampConvexDownBackward, FloatTypes)) \
  ((2, field::RampConvexUp, FloatTypes)) \
  ((3, field::RampConvexUpBackward, FloatTypes)) \
  ((4, field::OpChSign, FloatTypes)) \
  ((5, field::OpColV, FloatTypes)) \
  ((6, field::OpColV3c, FloatTypes)) \
  ((7, field::OpAdd2cm, FloatTypes)) \
  ((8, field::OpAdd2Col, FloatTypes)) \
  ((9, field::Simp, FloatTypes)) \
  ((10, field::SimpBackward, FloatTypes)) \
  ((11, field::Heaviside, FloatTypes)) \
  ((12, field::HeavisideBackward, FloatTypes)) \
  ((13, field::VDot3, FloatTypes)) \
  ((14, field::VCross, FloatTypes)) \
  ((15, field::Where, AllTypes))

#define TADPOLE_RANDOM_OPS \
  ((0, random::UniformDistribution, FloatTypes)) \
  ((1, random::DropOut, FloatTypes)) \
  ((2, random::DropOutInverted, FloatTypes)) \
  ((3, random::ProbablisticMerge, FloatTypes)) \
  ((4, random::Linspace, FloatTypes)) \
  ((5, random::Choice, FloatTypes)) \
  ((6, random::GaussianDistribution, FloatTypes)) \
  ((7, random::BernoulliDistribution, FloatTypes)) \
  ((8, random::BinomialDistribution, FloatTypes)) \
  ((9, random::BinomialDistributionEx, FloatTypes)) \
  ((10, random::LogNormalDistribution, FloatTypes)) \
  ((11, random::TruncatedNormalDistribution, FloatTypes)) \
  ((12, random::AlphaDropOut, FloatTypes)) \
  ((13, random::ExponentialDistribution, FloatTypes)) \
  ((14, random::ExponentialDistributionInv, FloatTypes)) \
  ((15, random::PoissonDistribution, FloatTypes)) \
  ((16, random::GammaDistribution, FloatTypes))

// The maps that end the softmax ops of the same number, and then SoftMax's terms. Callers cannot name this table.
#define TADPOLE_EPILOGUE_OPS \
  ((0, reduce::SoftMax::Epilogue, FloatTypes)) \
  ((1, reduce::LogSoftMax::Epilogue, FloatTypes)) \
  ((2, reduce::SoftMax::Term, FloatTypes))
// clang-format on

/// These tables, for TADPOLE_DISPATCH.
#define TADPOLE_SPECIAL_CASES(op, ...)                             \
  TADPOLE_FAMILY_CASE(Field, TADPOLE_FIELD_OPS, op, __VA_ARGS__)   \
  TADPOLE_FAMILY_CASE(Random, TADPOLE_RANDOM_OPS, op, __VA_ARGS__) \
  TADPOLE_FAMILY_CASE(Epilogue, TADPOLE_EPILOGUE_OPS, op, __VA_ARGS__)
