// What a reduction carries from one element to the next. A state is a few slots of one type, with start() and merge(),
// so that the same struct serves SIMD lanes, threads and warps.
#pragma once

#include "../op.hpp"
#include "reduction.hpp"

namespace tadpole::ops::reduce {

template <class S, int Count>
struct Slots {
  using Slot = S;
  static constexpr int kSlots = Count;
  S slots[Count];
};

/// One value, folded by `Fold::of` from `Fold::kStart`.
template <class S, class Fold>
struct Folded : Slots<S, 1> {
  TADPOLE_OP static Folded start() { return {{{Fold::template kStart<S>}}}; }
  TADPOLE_OP void add(S term) { this->slots[0] = Fold::of(this->slots[0], term); }
  TADPOLE_OP void merge(const Folded& other) { add(other.value()); }
  [[nodiscard]] TADPOLE_OP S value() const { return this->slots[0]; }
};

struct BySum {
  template <class S>
  static constexpr S kStart = 0;
  template <class S>
  TADPOLE_OP static S of(S a, S b) {
    return math::add(a, b);
  }
};
struct ByProduct {
  template <class S>
  static constexpr S kStart = 1;
  template <class S>
  TADPOLE_OP static S of(S a, S b) {
    return math::multiply(a, b);
  }
};
struct ByMax {
  template <class S>
  static constexpr S kStart = kLowest<S>;
  template <class S>
  TADPOLE_OP static S of(S a, S b) {
    return math::max(b, a);
  }
};
struct ByMin {
  template <class S>
  static constexpr S kStart = kHighest<S>;
  template <class S>
  TADPOLE_OP static S of(S a, S b) {
    return math::min(b, a);
  }
};

/// Holds a count or a position. A TAD too long for 32 bits is reduced in a 64-bit type.
template <class T>
using Index = std::conditional_t<sizeof(T) == 8, std::int64_t, std::int32_t>;

template <class T>
using Count = Folded<Index<T>, BySum>;

/// N sums of a few terms each, in T itself. An op whose step() accepts them lets a loop add most terms at that
/// precision and twice the speed, and absorb() the totals into its real state. It says in `kMultiplies` whether its
/// terms are products, which can underflow.
template <class T, int N>
struct ShortSums : Slots<T, N> {
  struct PerOperand {
    T x, y;
  };

  /// Adding to -0 is no work, since it changes nothing.
  TADPOLE_OP static ShortSums start() {
    ShortSums sums;
    for (T& slot : sums.slots) slot = -T{0};
    return sums;
  }
  TADPOLE_OP void add(T term, int k = 0) { this->slots[k] += term; }
  TADPOLE_OP void addProduct(T a, T b, int k = 0) { this->slots[k] = math::mulAdd(a, b, this->slots[k]); }
  TADPOLE_OP void addSquareOf(T x) { addProduct(x, x); }
  TADPOLE_OP static PerOperand scaled(T x, T y) { return {x, y}; }
  TADPOLE_OP void merge(const ShortSums& other) {
    for (int k = 0; k < N; ++k) add(other.slots[k], k);
  }
};

/// Nonzero if a sum has overflowed, or is so small that its terms may have underflowed. They must then be added again.
template <class Op, class T, int N>
TADPOLE_OP math::SignedBits<T> isInDoubt(const ShortSums<T, N>& sums) {
  constexpr T kLeast = math::kMinNormal<T> * 0x1p16F;
  math::SignedBits<T> doubtful = 0;
  for (const T sum : sums.slots) {
    doubtful |= math::isFinite(sum) ? 0 : -1;
    if constexpr (Op::kMultiplies) doubtful |= math::abs(sum) < kLeast ? -1 : 0;
  }
  return doubtful;
}

template <class Op, class T>
concept TakesShortSums =
    requires(typename Op::template State<T> state, typename Op::template State<T>::Short sums, T x) {
      state.absorb(sums);
      requires requires { Op::step(Constants{}, sums, x); } || requires { Op::step(Constants{}, sums, x, x); };
    };

/// Takes an element into a state. An op of one array ignores y.
template <class Op, class State, class T>
TADPOLE_OP void step(const Constants& constants, State& state, T x, T y) {
  if constexpr (Op::kInputs == 2) {
    Op::step(constants, state, x, y);
  } else {
    Op::step(constants, state, x);
  }
}

/// N sums of floats, each with about twice T's precision, and `Extra` more slots. For float a sum is a double; for
/// double it is a double and the rounding errors that it has shed.
template <class T, int N = 1, int Extra = 0>
struct Sums : Slots<double, (math::kIsFloat32<T> ? N : 2 * N) + Extra> {
  static constexpr bool kCompensated = !math::kIsFloat32<T>;
  static constexpr int kFirstExtra = kCompensated ? 2 * N : N;

  using Short = ShortSums<T, N>;

  TADPOLE_OP static Sums start() { return {}; }

  TADPOLE_OP void add(double term, int k = 0) {
    const double sum = high(k) + term;
    if constexpr (kCompensated) this->slots[N + k] += math::sumError(high(k), term, sum);
    this->slots[k] = sum;
  }
  /// Adds a * b. A product of two floats is exact in double.
  TADPOLE_OP void addProduct(double a, double b, int k = 0) {
    if constexpr (kCompensated) {
      add(a * b, k);
    } else {
      this->slots[k] = math::mulAdd(a, b, high(k));
    }
  }
  TADPOLE_OP void absorb(const Short& sums) {
    for (int k = 0; k < N; ++k) add(sums.slots[k], k);
  }
  TADPOLE_OP void addToLow(double error, int k) {
    if constexpr (kCompensated) this->slots[N + k] += error;
  }
  TADPOLE_OP void multiply(double powerOfTwo, int k) {
    this->slots[k] *= powerOfTwo;
    if constexpr (kCompensated) this->slots[N + k] *= powerOfTwo;
  }
  TADPOLE_OP void merge(const Sums& other) { mergeFrom<0>(other); }

  [[nodiscard]] TADPOLE_OP double high(int k = 0) const { return this->slots[k]; }
  [[nodiscard]] TADPOLE_OP double low(int k = 0) const {
    if constexpr (kCompensated) {
      return math::isFinite(high(k)) ? this->slots[N + k] : 0;
    } else {
      return 0;
    }
  }
  [[nodiscard]] TADPOLE_OP double value(int k = 0) const { return kCompensated ? high(k) + low(k) : high(k); }

 private:
  template <int K>
  TADPOLE_OP void mergeFrom(const Sums& other) {
    add(other.high(K), K);
    if constexpr (kCompensated) addToLow(other.slots[N + K], K);
    if constexpr (K + 1 < N) mergeFrom<K + 1>(other);
  }
};

TADPOLE_OP double inverseOfPowerOfTwo(double power) {
  return bitCast<double>(0x7fe0000000000000U - bitCast<std::uint64_t>(power));
}

/// Sums of products of `Operands` operands, which neither overflow nor underflow. Double holds any product of floats.
/// Doubles are divided by a unit per operand: a power of two that follows the largest magnitude so far.
/// `Terms::rescale(sums, ratios)` multiplies each sum by the ratio of old to new unit, once per factor of its terms.
template <class T, int N, int Operands, class Terms>
struct ScaledSums : Sums<T, N, math::kIsFloat32<T> ? 0 : Operands> {
  using Base = Sums<T, N, math::kIsFloat32<T> ? 0 : Operands>;
  struct PerOperand {
    double x, y;
  };

  TADPOLE_OP static ScaledSums start() {
    ScaledSums state{};
    if constexpr (Base::kCompensated) {
      state.slots[Base::kFirstExtra] = math::kMinNormal<double>;
      state.slots[Base::kSlots - 1] = math::kMinNormal<double>;
    }
    return state;
  }

  [[nodiscard]] TADPOLE_OP PerOperand units() const {
    if constexpr (Base::kCompensated) {
      return {this->slots[Base::kFirstExtra], this->slots[Base::kSlots - 1]};
    } else {
      return {1, 1};
    }
  }

  /// Makes room for x and y, and gives them in the new units. With one operand, y must be x.
  TADPOLE_OP PerOperand scaled(double x, double y) {
    if constexpr (Base::kCompensated) {
      const PerOperand inverses = grow({unitOf(x), unitOf(y)});
      return {x * inverses.x, y * inverses.y};
    } else {
      return {x, y};
    }
  }

  TADPOLE_OP void absorb(const typename Base::Short& sums)
    requires(!Base::kCompensated)
  {
    Base::absorb(sums);
  }

  TADPOLE_OP void merge(ScaledSums other) {
    if constexpr (Base::kCompensated) {
      grow(other.units());
      other.grow(units());
    }
    Base::merge(other);
  }

 private:
  TADPOLE_OP static double unitOf(double x) {
    return math::atMost(bitCast<double>(bitCast<std::uint64_t>(x) & 0x7ff0000000000000U), 0x1p1022);
  }

  TADPOLE_OP PerOperand grow(PerOperand wanted) {
    const PerOperand old = units();
    const PerOperand grown{math::atLeast(wanted.x, old.x), math::atLeast(wanted.y, old.y)};
    const PerOperand inverses{inverseOfPowerOfTwo(grown.x), inverseOfPowerOfTwo(grown.y)};
    this->slots[Base::kSlots - 1] = grown.y;
    this->slots[Base::kFirstExtra] = grown.x;
    Terms::rescale(*this, old.x * inverses.x, old.y * inverses.y);
    return inverses;
  }
};

struct SquareTerms {
  template <class State>
  TADPOLE_OP static void rescale(State& sums, double ratio, double /*same*/) {
    sums.multiply(ratio * ratio, 0);
  }
};

/// A sum of squares, for its root.
template <class T>
struct Squares : ScaledSums<T, 1, 1, SquareTerms> {
  TADPOLE_OP static Squares start() { return {ScaledSums<T, 1, 1, SquareTerms>::start()}; }
  TADPOLE_OP void addSquareOf(T x) {
    const double v = this->scaled(x, x).x;
    this->addProduct(v, v);
  }
  TADPOLE_OP void absorb(const ShortSums<T, 1>& sums) {
    math::kIsFloat32<T> ? this->add(sums.slots[0]) : addSquareOf(math::sqrt(sums.slots[0]));
  }
  [[nodiscard]] TADPOLE_OP T root() const { return static_cast<T>(math::sqrt(this->value()) * this->units().x); }
};

/// A product of floats as a mantissa and a separate exponent, so that no order of the factors overflows on the way.
struct WideProduct : Slots<double, 2> {
  TADPOLE_OP static WideProduct start() { return {{{1, 0}}}; }

  template <class T>
  TADPOLE_OP void add(T factor) {
    // The mantissa stays within 2^+-256 and the factor within 2^+-562, so their product is normal.
    const WideProduct next{{{factor, 0}}};
    merge(math::kIsFloat32<T> ? next : next.shifted(0x1p512, 512));
  }
  TADPOLE_OP void merge(const WideProduct& other) {
    const WideProduct product{{{slots[0] * other.slots[0], slots[1] + other.slots[1]}}};
    *this = product.shifted(0x1p512, 512).shifted(0x1p256, 256);
  }
  [[nodiscard]] TADPOLE_OP double value() const {
    // Two equal steps reach every exponent at which the result is neither 0 nor infinite.
    const double exponent = math::clamp(slots[1], -1536.0, 1536.0);
    const auto half = bitCast<double>(bitCast<std::uint64_t>((0.5 * exponent) + (0x1p52 + 1023)) << 52);
    return slots[0] * half * half;
  }

 private:
  /// The same number, with the mantissa moved one `limit` toward 1 if it lies beyond it.
  [[nodiscard]] TADPOLE_OP WideProduct shifted(double limit, double log2Limit) const {
    const bool large = math::abs(slots[0]) > limit;
    const bool small = math::abs(slots[0]) < 1 / limit;
    const double factorUnlessLarge = small ? limit : 1;
    const double stepUnlessLarge = small ? -log2Limit : 0;
    return {{{slots[0] * (large ? 1 / limit : factorUnlessLarge), slots[1] + (large ? log2Limit : stepUnlessLarge)}}};
  }
};

}  // namespace tadpole::ops::reduce
