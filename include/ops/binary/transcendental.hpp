// Powers, logarithms and special functions of two operands.
#pragma once

#include "../op.hpp"

namespace tadpole::ops::binary {

struct Pow : Binary {
  /// A loop with this y for all of x is a loop of squares.
  static constexpr int kCheapY = 2;
  static constexpr Spec kSpec{.formula = "x^y; integers truncate the exact power toward zero",
                              .accuracy = Accuracy::Elementary,
                              .hoistsY = true,
                              .longChain = true};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    const T power = math::pow(x, y);
    return y == kCheapY ? math::multiply(x, x) : power;
  }
  struct Shortcut {
    static constexpr bool kOnGpu = true;
    template <std::same_as<float> T>
    TADPOLE_OP static bool serves(T x, T y) {
      return math::simd::hasNormalPower(x, y) & (y != kCheapY);
    }
    TADPOLE_OP static float op(float x, float y) { return math::simd::normalPower(x, y); }
  };
};

struct ReversePow : Binary {
  static constexpr Spec kSpec{.formula = "y^x; integers truncate the exact power toward zero",
                              .accuracy = Accuracy::Elementary,
                              .outOfLine = true};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return Pow::op(y, x);
  }
};

struct PowDerivative : Binary {
  static constexpr Spec kSpec{
      .formula = "y * x^(y - 1)", .accuracy = Accuracy::Compound, .hoistsY = true, .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x, T y) {
    // y - 1 would round away the low bits of a small y. The power goes in as two roots, since it may underflow before
    // y lifts it.
    const bool byRatio = (math::abs(y) < T{0.5}) & (x != 0) & math::isFinite(x);
    const T root = math::pow(math::abs(x), T{0.5} * (byRatio ? y : y - 1));
    const T size = y * root * root / (byRatio ? math::abs(x) : T{1});
    const T value = (math::hasSignBit(x) & (y - (2 * math::trunc(T{0.5} * y)) == 0)) ? -size : size;
    return ((x < 0) & math::isFinite(x) & (math::trunc(y) != y)) ? math::kNan<T> : value;
  }
};

struct Atan2 : Binary {
  static constexpr Spec kSpec{.formula = "atan2(y, x): the second operand is the ordinate",
                              .accuracy = Accuracy::Elementary,
                              .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x, T y) {
    return math::atan2(y, x);
  }
};

struct LogX : Binary {
  static constexpr Spec kSpec{
      .formula = "ln(x) / ln(y)", .accuracy = Accuracy::Compound, .hoistsY = true, .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x, T y) {
    return math::log(x) / math::log(y);
  }
};

struct IGamma : Binary {
  static constexpr Spec kSpec{.formula = "P(x, y), the regularised lower incomplete gamma function",
                              .accuracy = Accuracy::Compound,
                              .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x, T y) {
    return static_cast<T>(math::incompleteGamma(x, y).lower);
  }
};

struct IGammac : Binary {
  static constexpr Spec kSpec{.formula = "1 - P(x, y)", .accuracy = Accuracy::Compound, .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x, T y) {
    return static_cast<T>(math::incompleteGamma(x, y).upper);
  }
};

}  // namespace tadpole::ops::binary
