// Ops on the two's complement bits of integers, w being their width.
#pragma once

#include "../op.hpp"

namespace tadpole::ops::binary {

template <class T>
inline constexpr math::Bits<T> kWidth = 8 * sizeof(T);

/// The low bits of a count: count mod w.
template <class T>
TADPOLE_OP math::Wrapping<T> placesOf(T count) {
  return static_cast<math::Wrapping<T>>(count) & (kWidth<T> - 1);
}

struct ShiftLeft : Binary {
  static constexpr Spec kSpec{
      .formula = "x * 2^y, wrapped; 0 unless 0 <= y < w", .y = Reading::ShiftCount, .hoistsY = true};
  template <std::integral T>
  TADPOLE_OP static T op(T x, T y) {
    const auto shifted = static_cast<T>(static_cast<math::Wrapping<T>>(x) << placesOf(y));
    return static_cast<math::Bits<T>>(y) < kWidth<T> ? shifted : T{0};
  }
};

struct ShiftRight : Binary {
  static constexpr Spec kSpec{.formula = "floor(x / 2^y); unless 0 <= y < w, -1 for a negative x and otherwise 0",
                              .y = Reading::ShiftCount,
                              .hoistsY = true};
  template <std::integral T>
  TADPOLE_OP static T op(T x, T y) {
    const auto shifted = static_cast<T>(x >> placesOf(y));
    return static_cast<math::Bits<T>>(y) < kWidth<T> ? shifted : static_cast<T>(math::isNegative(x) ? -1 : 0);
  }
};

struct CyclicShiftLeft : Binary {
  static constexpr Spec kSpec{
      .formula = "x rotated left by y mod w places", .y = Reading::RotationCount, .hoistsY = true};
  template <std::integral T>
  TADPOLE_OP static T op(T x, T y) {
    const auto bits = static_cast<math::Wrapping<T>>(bitCast<math::Bits<T>>(x));
    return static_cast<T>((bits << placesOf(y)) | (bits >> placesOf(math::negate(y))));
  }
};

struct CyclicShiftRight : Binary {
  static constexpr Spec kSpec{
      .formula = "x rotated right by y mod w places", .y = Reading::RotationCount, .hoistsY = true};
  template <std::integral T>
  TADPOLE_OP static T op(T x, T y) {
    return CyclicShiftLeft::op(x, math::negate(y));
  }
};

struct IntAnd : Binary {
  static constexpr Spec kSpec{.formula = "the bitwise and of x and y"};
  template <std::integral T>
  TADPOLE_OP static T op(T x, T y) {
    return static_cast<T>(x & y);
  }
};

struct IntOr : Binary {
  static constexpr Spec kSpec{.formula = "the bitwise or of x and y"};
  template <std::integral T>
  TADPOLE_OP static T op(T x, T y) {
    return static_cast<T>(x | y);
  }
};

struct IntXor : Binary {
  static constexpr Spec kSpec{.formula = "the bitwise exclusive or of x and y"};
  template <std::integral T>
  TADPOLE_OP static T op(T x, T y) {
    return static_cast<T>(x ^ y);
  }
};

}  // namespace tadpole::ops::binary
