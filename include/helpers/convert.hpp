// The one conversion between the common types, which Assign defines.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "data_type.hpp"

namespace tadpole {

template <class T>
inline constexpr T kLowest =
    std::numeric_limits<T>::has_infinity ? -std::numeric_limits<T>::infinity() : std::numeric_limits<T>::lowest();
template <class T>
inline constexpr T kHighest =
    std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity() : std::numeric_limits<T>::max();

namespace detail {

/// Rounds toward zero and sets the last bit if that was inexact, so that rounding again to 16 bits rounds only once.
template <class From>
TADPOLE_OP float roundToOdd(From value) {
  if constexpr (sizeof(From) <= 2 || std::same_as<From, float>) {
    return static_cast<float>(value);
  } else if constexpr (std::integral<From> && sizeof(From) == 8) {
    // Beyond 2^53 the low 11 bits only matter as a sticky bit, and without them the value fits a double.
    const From sticky = (value & ~From{0x7ff}) | ((value & 0x7ff) != 0 ? 0x800 : 0);
    const auto high = static_cast<std::int64_t>(value >> 53);
    return roundToOdd(static_cast<double>(high == 0 || high == -1 ? value : sticky));
  } else {
    const auto exact = static_cast<double>(value);
    const auto nearest = static_cast<float>(exact);
    const auto back = static_cast<double>(nearest);
    const std::int32_t awayFromZero = (exact < 0 ? back < exact : back > exact) ? 1 : 0;
    return bitCast<float>((bitCast<std::int32_t>(nearest) - awayFromZero) | (back != exact ? 1 : 0));
  }
}

template <std::integral To, std::floating_point From>
TADPOLE_OP To saturate(From value) {
  constexpr auto kLow = static_cast<From>(kLowest<To>);
  constexpr From kPastHigh = static_cast<From>((kHighest<To> >> 1) + 1) * 2;
  const From number = value == value ? value : From{0};
  const From raised = number < kLow ? kLow : number;
  if constexpr (sizeof(To) < 4) {
    return static_cast<To>(static_cast<std::int32_t>(raised > kPastHigh - 1 ? kPastHigh - 1 : raised));
  } else {
    const auto inRange = static_cast<To>(raised >= kPastHigh ? From{0} : raised);
    return raised >= kPastHigh ? kHighest<To> : inRange;
  }
}

}  // namespace detail

/// Float to integer truncates and saturates, and NaN gives 0. Integer to integer wraps. Anything to bool is `!= 0`.
/// Anything to a float rounds once, to nearest.
template <class To, class From>
TADPOLE_OP To convert(From value) {
  if constexpr (std::same_as<To, From>) {
    return value;
  } else if constexpr (HalfFloat<From>) {
    return convert<To>(static_cast<float>(value));
  } else if constexpr (HalfFloat<To>) {
    return To::from(detail::roundToOdd(value));
  } else if constexpr (std::same_as<To, bool>) {
    return value != 0;
  } else if constexpr (std::integral<To> && std::floating_point<From>) {
    return detail::saturate<To>(value);
  } else {
    return static_cast<To>(value);
  }
}

}  // namespace tadpole
