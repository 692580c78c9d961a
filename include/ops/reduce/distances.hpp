// Reductions of two arrays: dots, distances and similarities.
#pragma once

#include "wide_sums.hpp"

namespace tadpole::ops::reduce {

struct Dot : Reduction<2> {
  static constexpr Spec kSpec{.formula = "sum(x * y)", .accuracy = Accuracy::Summed};
  template <class T>
  using State = Total<T, 2>;
  static constexpr bool kMultiplies = true;
  template <class Totals, class T>
  TADPOLE_OP static void step(const Constants& /*c*/, Totals& state, T x, T y) {
    state.addProduct(x, y);
  }
  template <class T, class Totals>
  TADPOLE_OP static T finish(const Constants& /*c*/, const Totals& state, double /*n*/) {
    return static_cast<T>(state.value());
  }
};

struct ManhattanDistance : Dot {
  static constexpr Spec kSpec{.formula = "sum(abs(x - y))", .accuracy = Accuracy::Summed};
  template <class T>
  using State = Total<T>;
  static constexpr bool kMultiplies = false;
  template <class Totals, class T>
  TADPOLE_OP static void step(const Constants& /*c*/, Totals& state, T x, T y) {
    state.add(math::abs(x - y));
  }
};

struct EuclideanDistance : Reduction<2> {
  static constexpr Spec kSpec{.formula = "sqrt(sum((x - y)^2))", .accuracy = Accuracy::Summed};
  template <class T>
  using State = Squares<T>;
  static constexpr bool kMultiplies = true;
  template <class Totals, class T>
  TADPOLE_OP static void step(const Constants& /*c*/, Totals& state, T x, T y) {
    state.addSquareOf(x - y);
  }
  template <class T>
  TADPOLE_OP static T finish(const Constants& /*c*/, const State<T>& state, double /*n*/) {
    return state.root();
  }
};

struct CosineSimilarity : Reduction<2> {
  static constexpr Spec kSpec{.formula = "sum(x * y) / (sqrt(sum(x^2)) * sqrt(sum(y^2)))",
                              .accuracy = Accuracy::Summed};
  static constexpr double kOfNothing = math::kNan<double>;
  enum Term : std::uint8_t { kXy, kXx, kYy };
  template <class Totals>
  TADPOLE_OP static void rescale(Totals& sums, double xRatio, double yRatio) {
    sums.multiply(xRatio * yRatio, kXy);
    sums.multiply(xRatio * xRatio, kXx);
    sums.multiply(yRatio * yRatio, kYy);
  }
  template <class Totals>
  TADPOLE_OP static double cosine(const Totals& sums) {
    return sums.value(kXy) / math::sqrt(sums.value(kXx) * sums.value(kYy));
  }
  template <class T>
  using State = ScaledSums<T, 3, 2, CosineSimilarity>;
  static constexpr bool kMultiplies = true;
  template <class Totals, class T>
  TADPOLE_OP static void step(const Constants& /*c*/, Totals& state, T x, T y) {
    const auto scaled = state.scaled(x, y);
    state.addProduct(scaled.x, scaled.y, kXy);
    state.addProduct(scaled.x, scaled.x, kXx);
    state.addProduct(scaled.y, scaled.y, kYy);
  }
  template <class T>
  TADPOLE_OP static T finish(const Constants& /*c*/, const State<T>& state, double /*n*/) {
    return static_cast<T>(cosine(state));
  }
};

struct CosineDistance : CosineSimilarity {
  static constexpr Spec kSpec{.formula = "1 - CosineSimilarity", .accuracy = Accuracy::Summed};
  template <class T>
  TADPOLE_OP static T finish(const Constants& /*c*/, const State<T>& state, double /*n*/) {
    return static_cast<T>(1 - cosine(state));
  }
};

struct JaccardDistance : Reduction<2> {
  static constexpr Spec kSpec{.formula = "1 - sum(min(x, y)) / sum(max(x, y))", .accuracy = Accuracy::Summed};
  static constexpr double kOfNothing = math::kNan<double>;
  template <class T>
  using State = std::conditional_t<math::kIsFloat32<T>, Sums<T, 2>, RescaledSums<2, 1>>;
  template <class T>
  TADPOLE_OP static void step(const Constants& /*c*/, State<T>& state, T x, T y) {
    if constexpr (!math::kIsFloat32<T>) {
      const double size = math::atLeast(math::abs(x), math::abs(y));
      const double scale = state.factorFor(math::isFinite(size) ? size : 1);
      x *= scale;
      y *= scale;
    }
    // The sum of the differences does not cancel for near-identical operands, as 1 - ratio would. Nothing else makes it
    // negative, so -inf there stands for an infinite sum of maxima beside a finite sum of minima.
    const double larger = math::max(x, y);
    const double smaller = math::atMost(x, y);
    const double difference = larger - smaller;
    const double ofInfinity = math::abs(smaller) - larger;
    state.add(larger == math::kInfinity<double> ? ofInfinity : difference, 0);
    state.add(larger, 1);
  }
  template <class T>
  TADPOLE_OP static T finish(const Constants& /*c*/, const State<T>& state, double /*n*/) {
    const double ratio = state.value(0) / state.value(1);
    return static_cast<T>(state.value(0) < 0 ? 1 : ratio);
  }
};

struct SimpleHammingDistance : Reduction<2> {
  static constexpr Spec kSpec{.formula = "count(x != y) / n", .accuracy = Accuracy::Rounded};
  static constexpr double kOfNothing = math::kNan<double>;
  template <class T>
  using State = Count<T>;
  template <class T>
  TADPOLE_OP static void step(const Constants& /*c*/, State<T>& state, T x, T y) {
    state.add(x != y ? 1 : 0);
  }
  template <class T>
  TADPOLE_OP static T finish(const Constants& /*c*/, const State<T>& state, double n) {
    return static_cast<T>(static_cast<double>(state.value()) / n);
  }
};

struct EqualsWithEps : Reduction<2> {
  static constexpr Spec kSpec{.formula =
                                  "the number of mismatches: count(not (x == y or (x and y are finite and abs(x - y) "
                                  "<= abs(p2) * max(1, abs(x), abs(y)))))",
                              .params = "p0, p1 unused, p2 = tolerance, both absolute and relative; default 0"};
  static void prepare(const Params& p) { p.store(0, math::abs(p.orDefault(2, 0))); }
  template <class T>
  using State = Count<T>;
  template <class T>
  TADPOLE_OP static void step(const Constants& c, State<T>& state, T x, T y) {
    const T scale = math::atLeast(math::atLeast(math::abs(x), math::abs(y)), T{1});
    const bool near = math::isFinite(scale) & (math::abs(x - y) <= c.get<T>(0) * scale);
    state.add(((x == y) | near) ? 0 : 1);
  }
  template <class T>
  TADPOLE_OP static T finish(const Constants& /*c*/, const State<T>& state, double /*n*/) {
    return static_cast<T>(state.value());
  }
};

}  // namespace tadpole::ops::reduce
