// Sums, means, norms, entropies and the product.
#pragma once

#include "wide_sums.hpp"

namespace tadpole::ops::reduce {

struct Sum : Reduction<1> {
  static constexpr Spec kSpec{.formula = "sum(x)", .accuracy = Accuracy::Summed};
  template <class T>
  using State = std::conditional_t<std::floating_point<T>, Total<T>, Folded<T, BySum>>;
  static constexpr bool kMultiplies = false;
  template <class Totals, class T>
  TADPOLE_OP static void step(const Constants& /*c*/, Totals& state, T x) {
    state.add(x);
  }
  template <class T, class Totals>
  TADPOLE_OP static T finish(const Constants& /*c*/, const Totals& state, double /*n*/) {
    return static_cast<T>(state.value());
  }
};

struct Mean : Sum {
  static constexpr Spec kSpec{.formula = "sum(x) / n", .accuracy = Accuracy::Summed};
  static constexpr double kOfNothing = math::kNan<double>;
  template <class T>
  TADPOLE_OP static T finish(const Constants& /*c*/, const State<T>& state, double n) {
    if constexpr (math::kIsFloat32<T>) {
      // The reciprocal is found once for all TADs, and its error is lost in the rounding to float.
      return static_cast<T>(state.value() * (1 / n));
    } else {
      return state.mean(n);
    }
  }
};

struct ASum : Sum {
  static constexpr Spec kSpec{.formula = "sum(abs(x))", .accuracy = Accuracy::Summed};
  template <class Totals, class T>
  TADPOLE_OP static void step(const Constants& /*c*/, Totals& state, T x) {
    state.add(math::abs(x));
  }
};

using Norm1 = ASum;

struct AMean : ASum {
  static constexpr Spec kSpec{.formula = "sum(abs(x)) / n", .accuracy = Accuracy::Summed};
  template <class T>
  TADPOLE_OP static T finish(const Constants& c, const State<T>& state, double n) {
    return Mean::finish<T>(c, state, n);
  }
};

struct SquaredNorm : Sum {
  static constexpr Spec kSpec{.formula = "sum(x^2)", .accuracy = Accuracy::Summed};
  template <class T>
  using State = Total<T, 2>;
  static constexpr bool kMultiplies = true;
  template <class Totals, class T>
  TADPOLE_OP static void step(const Constants& /*c*/, Totals& state, T x) {
    state.addProduct(x, x);
  }
};

struct Norm2 : Reduction<1> {
  static constexpr Spec kSpec{.formula = "sqrt(sum(x^2))", .accuracy = Accuracy::Summed};
  template <class T>
  using State = Squares<T>;
  static constexpr bool kMultiplies = true;
  template <class Totals, class T>
  TADPOLE_OP static void step(const Constants& /*c*/, Totals& state, T x) {
    state.addSquareOf(x);
  }
  template <class T>
  TADPOLE_OP static T finish(const Constants& /*c*/, const State<T>& state, double /*n*/) {
    return state.root();
  }
};

using NormFrobenius = Norm2;

/// A sum, and the pivot that its terms were taken relative to.
template <class T>
struct PivotedSum : Sums<T, 1, 1> {
  TADPOLE_OP static PivotedSum start() {
    PivotedSum state{};
    state.setPivot(-math::kInfinity<double>);
    return state;
  }
  [[nodiscard]] TADPOLE_OP double pivot() const { return this->slots[PivotedSum::kFirstExtra]; }
  TADPOLE_OP void setPivot(double value) { this->slots[PivotedSum::kFirstExtra] = value; }
  TADPOLE_OP void merge(const PivotedSum& other) {
    Sums<T, 1, 1>::merge(other);
    setPivot(math::atLeast(pivot(), other.pivot()));
  }
};

/// The terms are relative to the largest one, which for a negative order is that of the smallest element. Ratios go
/// through their square roots, since the ratio itself may be out of range where its power is not.
struct NormP : Reduction<2, Pivot::LargestPower> {
  static constexpr Spec kSpec{.formula = "sum(abs(x)^p0)^(1 / p0)",
                              .accuracy = Accuracy::Summed,
                              .params = "p0 = the order of the norm",
                              .requiredParams = 1};
  template <class T>
  using State = PivotedSum<T>;
  template <class T>
  TADPOLE_OP static void step(const Constants& c, State<T>& state, T x, T y) {
    const T order = c.get<T>(0);
    const T unit = ((order != 0) & (y > 0) & math::isFinite(y)) ? y : T{1};
    state.setPivot(unit);
    state.add(math::pow(math::sqrt(math::abs(x)) / math::sqrt(unit), 2 * order));
  }
  template <class T>
  TADPOLE_OP static T finish(const Constants& c, const State<T>& state, double /*n*/) {
    const double root = math::pow(state.value(), 0.5 / c.get<T>(0));
    return static_cast<T>(state.pivot() * root * root);
  }
};

struct Entropy : Sum {
  static constexpr Spec kSpec{.formula = "-sum(x * ln(x)), a term with x = 0 counting as 0",
                              .accuracy = Accuracy::Summed};
  template <class T>
  using State = Total<T, 2>;
  template <class T>
  TADPOLE_OP static void step(const Constants& /*c*/, State<T>& state, T x) {
    state.addProduct(-x, math::log(x == 0 ? T{1} : x));
  }
};

struct LogEntropy : Entropy {
  static constexpr Spec kSpec{.formula = "ln(-sum(x * ln(x))), a term with x = 0 counting as 0",
                              .accuracy = Accuracy::Summed};
  template <class T>
  TADPOLE_OP static T finish(const Constants& /*c*/, const State<T>& state, double /*n*/) {
    return static_cast<T>(math::log(state.value()));
  }
};

struct ShannonEntropy : Entropy {
  static constexpr Spec kSpec{.formula = "-sum(x * log2(x)), a term with x = 0 counting as 0",
                              .accuracy = Accuracy::Summed};
  template <class T>
  TADPOLE_OP static T finish(const Constants& /*c*/, const State<T>& state, double /*n*/) {
    return static_cast<T>(state.value() * math::kLog2E);
  }
};

struct Prod : Reduction<1> {
  static constexpr Spec kSpec{.formula = "product(x)", .accuracy = Accuracy::Multiplied};
  static constexpr double kOfNothing = 1;
  template <class T>
  using State = std::conditional_t<std::floating_point<T>, WideProduct, Folded<T, ByProduct>>;
  template <class T>
  TADPOLE_OP static void step(const Constants& /*c*/, State<T>& state, T x) {
    state.add(x);
  }
  template <class T>
  TADPOLE_OP static T finish(const Constants& /*c*/, const State<T>& state, double /*n*/) {
    return static_cast<T>(state.value());
  }
};

}  // namespace tadpole::ops::reduce
