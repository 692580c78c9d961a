// Arithmetic on two operands. Integer results wrap.
#pragma once

#include "../op.hpp"

namespace tadpole::ops::binary {

struct Add : Binary {
  static constexpr Spec kSpec{.formula = "x + y", .accuracy = Accuracy::Rounded};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return math::add(x, y);
  }
};

struct Subtract : Binary {
  static constexpr Spec kSpec{.formula = "x - y", .accuracy = Accuracy::Rounded};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return math::subtract(x, y);
  }
};

struct ReverseSubtract : Binary {
  static constexpr Spec kSpec{.formula = "y - x", .accuracy = Accuracy::Rounded};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return math::subtract(y, x);
  }
};

struct Multiply : Binary {
  static constexpr Spec kSpec{.formula = "x * y", .accuracy = Accuracy::Rounded};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return math::multiply(x, y);
  }
};

struct SquaredSubtract : Binary {
  static constexpr Spec kSpec{.formula = "(x - y)^2", .accuracy = Accuracy::Compound};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    const T difference = math::subtract(x, y);
    return math::multiply(difference, difference);
  }
};

using SquaredReverseSubtract = SquaredSubtract;

struct Axpy : Binary {
  static constexpr Spec kSpec{
      .formula = "p0 * x + y", .accuracy = Accuracy::Compound, .params = "p0 = multiplier of x", .requiredParams = 1};
  template <class T>
  TADPOLE_OP static T op(const Constants& c, T x, T y) {
    return math::add(math::multiply(c.get<T>(0), x), y);
  }
};

struct Divide : Binary {
  static constexpr Spec kSpec{
      .formula = "x / y; integers truncate toward zero", .accuracy = Accuracy::Rounded, .hoistsY = true};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return math::divide(x, y);
  }
};

struct ReverseDivide : Binary {
  static constexpr Spec kSpec{.formula = "y / x; integers truncate toward zero", .accuracy = Accuracy::Rounded};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return math::divide(y, x);
  }
};

struct SafeDivide : Binary {
  static constexpr Spec kSpec{.formula = "if y == 0 then 0 else x / y; integers truncate toward zero",
                              .accuracy = Accuracy::Rounded,
                              .hoistsY = true};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    const T quotient = math::divide(x, y);
    return y == 0 ? T{0} : quotient;
  }
};

using DivideNoNan = SafeDivide;

struct TruncateDiv : Binary {
  static constexpr Spec kSpec{.formula = "trunc(x / y)", .hoistsY = true};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    if constexpr (std::floating_point<T>) {
      return math::trunc(x / y);
    } else {
      return math::divide(x, y);
    }
  }
};

struct FloorDiv : Binary {
  static constexpr Spec kSpec{.formula = "floor(x / y); integers floor the exact quotient, floats the rounded one",
                              .hoistsY = true};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    if constexpr (std::floating_point<T>) {
      return math::floor(x / y);
    } else {
      const bool wentUp = math::truncatedUpward(math::truncatedRemainder(x, y), y);
      return math::subtract(math::divide(x, y), wentUp ? T{1} : T{0});
    }
  }
};

struct FMod : Binary {
  static constexpr Spec kSpec{
      .formula = "x - y * trunc(x / y), with the sign of x", .hoistsY = true, .outOfLine = true};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return math::truncatedRemainder(x, y);
  }
};

using TruncateMod = FMod;

struct ReverseMod : Binary {
  static constexpr Spec kSpec{.formula = "y - x * trunc(y / x), with the sign of y", .outOfLine = true};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return math::truncatedRemainder(y, x);
  }
};

struct FloorMod : Binary {
  static constexpr Spec kSpec{.formula = "x - y * floor(x / y), with the sign of y",
                              .accuracy = Accuracy::Rounded,
                              .hoistsY = true,
                              .outOfLine = true};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return math::flooredRemainder(x, y);
  }
};

struct Mod : Binary {
  static constexpr Spec kSpec{.formula = "FloorMod for floats, FMod for integers",
                              .accuracy = Accuracy::Rounded,
                              .hoistsY = true,
                              .outOfLine = true};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return std::floating_point<T> ? math::flooredRemainder(x, y) : math::truncatedRemainder(x, y);
  }
};

struct Remainder : Binary {
  static constexpr Spec kSpec{.formula = "x - y * rint(x / y), ties to even", .hoistsY = true, .outOfLine = true};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return math::nearestRemainder(x, y);
  }
};

}  // namespace tadpole::ops::binary
