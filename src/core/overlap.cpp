#include "core/overlap.hpp"

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <functional>
#include <numeric>

#include "helpers/tad.hpp"

namespace tadpole::core {
namespace {

using loops::Axes;
using loops::Axis;
using loops::Operand;

/// Decides whether a sum of bounded multiples, sum(step_k * n_k) with each n_k in a range, can equal a target.
class BoundedSum {
 public:
  explicit BoundedSum(std::int64_t target) : target_(target) {}

  /// Adds step * n, for any n from `least` to `most`.
  void add(std::int64_t step, std::int64_t least, std::int64_t most) {
    target_ -= step * (step < 0 ? most : least);
    if (step == 0 || least == most) return;
    const auto same = std::ranges::find(terms_, std::abs(step), &Term::step);
    if (same != terms_.end()) {
      same->most += most - least;
    } else {
      terms_.push_back({.step = std::abs(step), .most = most - least});
    }
  }

  /// True also if the search runs out of tries.
  bool mayHitTarget() {
    std::ranges::sort(terms_, std::greater{}, &Term::step);
    std::int64_t reach = 0;
    std::int64_t divisor = 0;
    for (auto term = terms_.rbegin(); term != terms_.rend(); ++term) {
      term->reachOfRest = reach;
      reach += term->step * term->most;
      term->divisor = divisor = std::gcd(divisor, term->step);
    }
    return target_ >= 0 && target_ <= reach && search(0, target_);
  }

 private:
  struct Term {
    std::int64_t step;
    std::int64_t most;
    std::int64_t reachOfRest = 0;  ///< the largest sum of the smaller steps
    std::int64_t divisor = 0;      ///< of this step and all smaller ones
  };

  // NOLINTNEXTLINE(misc-no-recursion): one level per axis.
  bool search(std::size_t next, std::int64_t rest) {
    if (next == terms_.size()) return rest == 0;
    const Term& term = terms_[next];
    if (rest % term.divisor != 0) return false;
    const std::int64_t least = rest > term.reachOfRest ? ceilDiv(rest - term.reachOfRest, term.step) : 0;
    for (std::int64_t n = std::min(term.most, rest / term.step); n >= least; --n) {
      if (--triesLeft_ < 0 || search(next + 1, rest - (n * term.step))) return true;
    }
    return false;
  }

  boost::container::static_vector<Term, (2 * kMaxRank) + 1> terms_;
  std::int64_t target_;
  int triesLeft_ = 100'000;  // under a millisecond
};

/// Whether each stride clears all the later axes, as in any slice of a c-order array.
bool isNested(const Axes& axes, int slot, AxisSet skipped) {
  std::int64_t reach = 0;
  for (int k = axes.rank() - 1; k >= 0; --k) {
    if (axes[k].extent == 1 || contains(skipped, k)) continue;
    const std::int64_t stride = std::abs(axes[k].strides[slot]);
    if (stride <= reach) return false;
    reach += stride * (axes[k].extent - 1);
  }
  return true;
}

}  // namespace

bool mayOverlapItself(const Axes& axes, int slot, AxisSet skipped) {
  if (isNested(axes, slot, skipped)) return false;
  // Two points differ first along some axis; call the one that is further along it the second.
  for (int first = 0; first < axes.rank(); ++first) {
    if (axes[first].extent == 1 || contains(skipped, first)) continue;
    BoundedSum difference(0);
    difference.add(axes[first].strides[slot], 1, axes[first].extent - 1);
    for (int k = first + 1; k < axes.rank(); ++k) {
      if (!contains(skipped, k)) difference.add(axes[k].strides[slot], 1 - axes[k].extent, axes[k].extent - 1);
    }
    if (difference.mayHitTarget()) return true;
  }
  return false;
}

bool mayOverlap(const Axes& axes, std::span<const Operand> operands, int first, int second) {
  const Operand& a = operands[first];
  const Operand& b = operands[second];
  // In units of the smaller element, since both are aligned to it.
  const int unit = std::min(a.size(), b.size());
  BoundedSum difference((reinterpret_cast<std::intptr_t>(b.data) - reinterpret_cast<std::intptr_t>(a.data)) / unit);
  difference.add(1, 1 - (b.size() / unit), (a.size() / unit) - 1);
  for (const Axis& axis : axes) {
    difference.add(axis.strides[first] * (a.size() / unit), 0, axis.extent - 1);
    difference.add(-axis.strides[second] * (b.size() / unit), 0, axis.extent - 1);
  }
  return difference.mayHitTarget();
}

bool coincide(const Axes& axes, std::span<const Operand> operands, int first, int second) {
  return operands[first].data == operands[second].data && operands[first].size() == operands[second].size() &&
         std::ranges::all_of(axes, [&](const Axis& axis) { return axis.strides[first] == axis.strides[second]; });
}

void detachInputs(Axes& axes, std::span<Operand> operands, int inputs, Device& device) {
  for (int input = 0; input < inputs; ++input) {
    if (operands[input].source != loops::Source::Memory) continue;
    for (int output = inputs; output < std::ssize(operands); ++output) {
      if (coincide(axes, operands, input, output)) break;
      if (mayOverlap(axes, operands, input, output)) {
        device.run(
            copyOfInput(axes, operands[input], input, device.scratch(axes.footprint(input), operands[input].type)));
        break;
      }
    }
  }
}

}  // namespace tadpole::core
