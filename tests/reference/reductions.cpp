#include <numeric>

#include "reference/formulas.hpp"

namespace tadpole::test {
namespace {

using Results = std::vector<Expected>;

Real boundOf(const Tad& t) { return t.type == DataType::DOUBLE ? 1e-14L : 1e-6L; }
Real lengthOf(const Tad& t) { return static_cast<Real>(t.x.size()); }

/// The sum of term(x, y), within the bound times the sum of the terms' magnitudes. Integers wrap.
template <class Term>
Expected total(const Tad& t, Term term) {
  Real sum = 0;
  Real lost = 0;
  Real magnitudes = 0;
  Whole whole = 0;
  for (std::size_t i = 0; i < t.x.size(); ++i) {
    const Real value = term(t.x[i], t.y.empty() ? 0 : t.y[i]);
    const Real next = sum + value;
    lost += abs(sum) >= abs(value) ? (sum - next) + value : (value - next) + sum;
    sum = next;
    magnitudes += abs(value);
    if (!isFloat(t.type)) whole += static_cast<Whole>(value);
  }
  if (!isFloat(t.type)) return {wrapTo(t.type, whole)};
  return std::isfinite(sum) ? Expected{sum + lost, boundOf(t) * magnitudes} : Expected{sum};
}
#define TOTAL(...) total(t, [&]([[maybe_unused]] Real x, [[maybe_unused]] Real y) -> Real { return __VA_ARGS__; })

template <class Test>
Real count(const Tad& t, Test test) {
  Real passed = 0;
  for (std::size_t i = 0; i < t.x.size(); ++i) passed += truth(test(t.x[i], t.y.empty() ? 0 : t.y[i]));
  return passed;
}
#define COUNT(...) count(t, [&]([[maybe_unused]] Real x, [[maybe_unused]] Real y) -> bool { return __VA_ARGS__; })

Expected relative(const Tad& t, Real value) { return {value, std::isfinite(value) ? boundOf(t) * abs(value) : 0}; }
Expected divided(Expected sum, Real divisor) { return {sum.value / divisor, sum.tolerance / divisor}; }
Expected unlessEmpty(const Tad& t, Expected result) { return t.x.empty() ? Expected{0} : result; }
Expected entropy(const Tad& t) { return TOTAL(x == 0 ? 0 : -x * std::log(x)); }

Expected logOf(const Tad& t, Expected sum) {
  if (abs(sum.value) < sum.tolerance) return {0, kInf};
  return {std::log(sum.value),
          sum.value > 0 ? (sum.tolerance / sum.value) + (boundOf(t) * abs(std::log(sum.value))) : 0};
}

/// The first NaN, or else the first element with the largest key.
template <class Key>
Real indexOfLargest(const Tad& t, Key key) {
  const auto nan = std::ranges::find_if(t.x, [](Real x) { return std::isnan(x); });
  return static_cast<Real>((nan != t.x.end() ? nan : std::ranges::max_element(t.x, {}, key)) - t.x.begin());
}
#define INDEX(...) indexOfLargest(t, [](Real x) { return __VA_ARGS__; })

Real indexOfMatch(const Tad& t, bool last) {
  Real found = -1;
  for (std::size_t i = 0; i < t.x.size() && (last || found < 0); ++i) {
    if (condition(t.x[i], t.p[0], t.p[1], t.p[2])) found = static_cast<Real>(i);
  }
  return found;
}

Real at(const Tad& t, Real index, Real ofNothing) {
  return t.x.empty() ? ofNothing : t.x[static_cast<std::size_t>(index)];
}
Real top(const Tad& t) { return isFloat(t.type) ? kInf : highestOf(t.type); }
Real bottom(const Tad& t) { return isFloat(t.type) ? -kInf : lowestOf(t.type); }
Real absolute(const Tad& t, Real x) { return isFloat(t.type) ? abs(x) : wrapTo(t.type, static_cast<Whole>(abs(x))); }

Expected product(const Tad& t) {
  if (!isFloat(t.type)) {
    const auto multiply = [](Whole soFar, Real x) { return times(soFar, static_cast<Whole>(x)); };
    return {wrapTo(t.type, std::accumulate(t.x.begin(), t.x.end(), Whole{1}, multiply))};
  }
  Real mantissa = 1;
  long exponent = 0;
  for (const Real x : t.x) {
    int gained = 0;
    mantissa = std::frexp(mantissa * x, &gained);
    exponent += gained;
  }
  const Real value = std::scalbln(mantissa, exponent);
  return {value, std::isfinite(value) ? ulpOf(t.type, value) + (lengthOf(t) * 0x1p-53L * abs(value)) : 0};
}

Real variance(const Tad& t) {
  if (t.x.size() <= 1) return 0;
  const Real mean = TOTAL(x - t.x[0]).value / lengthOf(t);
  return TOTAL(square((x - t.x[0]) - mean)).value / (lengthOf(t) - truth(t.p.empty() || t.p[0] != 0));
}

Real cosine(const Tad& t) { return TOTAL(x * y).value / std::sqrt(TOTAL(x * x).value * TOTAL(y * y).value); }

Expected jaccard(const Tad& t) {
  const Expected larger = TOTAL(x > y ? x : y);
  const Expected smaller = TOTAL(x < y ? x : y);
  const Real ratio = smaller.value / larger.value;
  if (std::isnan(TOTAL(x + y).value)) return {kNan};
  if (!std::isfinite(larger.value + smaller.value)) return {1 - ratio};
  return {1 - ratio, std::isfinite(ratio)
                         ? boundOf(t) + ((smaller.tolerance + (abs(ratio) * larger.tolerance)) / abs(larger.value))
                         : 0};
}

bool matches(Real x, Real y, Real e) {
  return x == y || (std::isfinite(x) && std::isfinite(y) && abs(x - y) <= e * std::max({1.0L, abs(x), abs(y)}));
}

Expected logSumExp(const Tad& t) {
  const Real largest = at(t, INDEX(x), -kInf);
  if (!std::isfinite(largest)) return {largest};
  const Real logSum = std::log(TOTAL(std::exp(x - largest)).value);
  return {largest + logSum, kCompound * ulpOf(t.type, std::max({abs(largest), logSum, 1.0L}))};
}

Results softmax(const Tad& t, bool logarithmic) {
  const Real largest = at(t, INDEX(x), 0);
  const Real logSum = std::log(TOTAL(std::exp(x - largest)).value);
  Results results;
  for (const Real x : t.x) {
    const Real log = (x - largest) - logSum;
    const Real inputEffect = std::isfinite(log) ? ulpOf(t.type, x) + ulpOf(t.type, largest) : 0;
    const Real value = logarithmic ? log : std::exp(log);
    const Real own =
        std::isfinite(value) ? kCompound * ulpOf(t.type, logarithmic ? std::max(abs(log), 1.0L) : value) : 0;
    results.push_back({value, own + (inputEffect * (logarithmic ? 1 : value))});
  }
  return results;
}

}  // namespace

#define ONE(...) [](const Tad& t) -> Results { return {Expected{__VA_ARGS__}}; }

const std::map<std::string, ReduceReference>& reduceReferences() {
  static const std::map<std::string, ReduceReference> kReferences{
      {"Sum", {ONE(TOTAL(x))}},
      {"ASum", {ONE(TOTAL(abs(x)))}},
      {"Norm1", {ONE(TOTAL(abs(x)))}},
      {"Mean", {ONE(divided(TOTAL(x), lengthOf(t)))}},
      {"AMean", {ONE(unlessEmpty(t, divided(TOTAL(abs(x)), lengthOf(t))))}},
      {"SquaredNorm", {ONE(TOTAL(x * x))}},
      {"Norm2", {ONE(relative(t, std::sqrt(TOTAL(x * x).value)))}},
      {"NormFrobenius", {ONE(relative(t, std::sqrt(TOTAL(x * x).value)))}},
      {"NormP", {ONE(unlessEmpty(t, relative(t, std::pow(TOTAL(std::pow(abs(x), t.p[0])).value, 1 / t.p[0])))), {2.5}}},
      {"Entropy", {ONE(entropy(t))}},
      {"LogEntropy", {ONE(unlessEmpty(t, logOf(t, entropy(t))))}},
      {"ShannonEntropy", {ONE(divided(entropy(t), std::log(2.0L)))}},
      {"Prod", {ONE(product(t))}},
      {"Max", {ONE(at(t, INDEX(x), bottom(t)))}},
      {"Min", {ONE(at(t, INDEX(-x), top(t)))}},
      {"AMax", {ONE(absolute(t, at(t, INDEX(abs(x)), 0)))}},
      {"NormMax", {ONE(absolute(t, at(t, INDEX(abs(x)), 0)))}},
      {"AMin", {ONE(absolute(t, at(t, INDEX(-abs(x)), top(t))))}},
      {"Any", {ONE(truth(COUNT(x != 0) > 0))}},
      {"All", {ONE(truth(COUNT(x == 0) == 0))}},
      {"IsFinite", {ONE(truth(COUNT(!std::isfinite(x)) == 0))}},
      {"IsInfOrNan", {ONE(truth(COUNT(!std::isfinite(x)) > 0))}},
      {"IsNan", {ONE(truth(COUNT(std::isnan(x)) > 0))}},
      {"IsInf", {ONE(truth(COUNT(std::isinf(x)) > 0))}},
      {"IsPositive", {ONE(truth(COUNT(x > 0) > 0))}},
      {"IsNegative", {ONE(truth(COUNT(x < 0) > 0))}},
      {"CountNonZero", {ONE(COUNT(x != 0))}},
      {"CountZero", {ONE(COUNT(x == 0))}},
      {"MatchCondition", {ONE(COUNT(condition(x, t.p[0], t.p[1], t.p[2]))), {0.5, 0, 3}}},
      {"IndexMax", {ONE(INDEX(x))}},
      {"IndexMin", {ONE(INDEX(-x))}},
      {"IndexAbsoluteMax", {ONE(INDEX(abs(x)))}},
      {"IndexAbsoluteMin", {ONE(INDEX(-abs(x)))}},
      {"FirstIndex", {ONE(indexOfMatch(t, false)), {1, 0, 10}}},
      {"LastIndex", {ONE(indexOfMatch(t, true)), {1.5, 0.6, 0}}},
      {"Dot", {ONE(TOTAL(x * y))}},
      {"ManhattanDistance", {ONE(TOTAL(abs(x - y)))}},
      {"EuclideanDistance", {ONE(relative(t, std::sqrt(TOTAL(square(x - y)).value)))}},
      {"CosineSimilarity", {ONE(cosine(t), boundOf(t))}},
      {"CosineDistance", {ONE(1 - cosine(t), boundOf(t))}},
      {"JaccardDistance", {ONE(jaccard(t))}},
      {"SimpleHammingDistance", {ONE(relative(t, COUNT(x != y) / lengthOf(t)))}},
      {"EqualsWithEps", {ONE(COUNT(!matches(x, y, t.p.size() > 2 ? abs(t.p[2]) : 0))), {0, 0, 0.3173}}},
      {"SummaryStatsVariance", {ONE(relative(t, variance(t)))}},
      {"SummaryStatsStandardDeviation", {ONE(relative(t, std::sqrt(variance(t)))), {0}}},
      {"LogSumExp", {ONE(logSumExp(t))}},
      {"SoftMax", {[](const Tad& t) { return softmax(t, false); }}},
      {"LogSoftMax", {[](const Tad& t) { return softmax(t, true); }}},
  };
  return kReferences;
}

}  // namespace tadpole::test
