// The orders in which reduce kernels go through a panel.
#pragma once

#include <algorithm>

#include "cpu/isa/planes.hpp"

/// For a lambda.
#define TADPOLE_INLINED __attribute__((always_inline))

namespace tadpole::cpu::TADPOLE_ISA {

/// Spreads a panel's prefetches over the work on it.
class Prefetcher {
 public:
  TADPOLE_OP explicit Prefetcher(const Panel& panel) : next_(panel.ahead), step_(panel.aheadStep) {}

  /// For as many lines as the kernel has read.
  TADPOLE_OP void advance(int lines) {
    if (step_ == 0) return;
    for (int k = 0; k < lines; ++k) {
      __builtin_prefetch(next_);
      next_ += step_;
      asm("" : "+r"(next_));  // keeps it a moving pointer, from which Zen 3 prefetches far better than from an index
    }
  }

 private:
  const std::byte* next_;
  std::int64_t step_;
};

template <class T>
TADPOLE_OP const T* elementOf(const PanelOperand& operand, std::int64_t tad, std::int64_t index) {
  return static_cast<const T*>(operand.data) + (tad * operand.tadStep) + (index * operand.step);
}

/// Calls visit(tad, first, count) for the pieces of all rows. A row's last piece also takes what is less than a line.
template <int LineLength, class Visit>
TADPOLE_OP void forEachPiece(const Panel& panel, int streams, std::int64_t piece, Visit visit) {
  // The streams are bands of rows or, if those are too few, parts of each.
  const std::int64_t part = panel.tads < streams ? panel.length / streams / piece * piece : 0;
  const std::int64_t band = part != 0 || streams == 1 ? panel.tads : ceilDiv<std::int64_t>(panel.tads, streams);
  const std::int64_t longest = panel.length - ((streams - 1) * part);
  const std::int64_t firstsEnd = std::max<std::int64_t>(longest - LineLength + 1, 1);
  for (std::int64_t lead = 0; lead < band; ++lead) {
    for (std::int64_t first = 0; first < firstsEnd; first += piece) {
      const std::int64_t count = first + piece < firstsEnd ? piece : longest - first;
      // From the last part, which is the longest.
      std::int64_t tad = lead;
      std::int64_t start = ((streams - 1) * part) + first;
      do {
        visit(tad, start, start + count == panel.length ? count : piece);
      } while (part != 0 ? first < part && (start -= part) >= 0 : (tad += band) < panel.tads);
    }
  }
}

/// Calls visit(firstTad, lanes) for each line of columns, with their states in `lanes`. The last line may overlap the
/// one before it, and then replaces its results there.
template <class State, int LineLength, class Visit>
TADPOLE_OP void forEachLine(const Panel& panel, States states, Visit visit) {
  const auto planes = Planes<State>::of(states);
  const std::int64_t last = std::max<std::int64_t>(panel.tads - LineLength, 0);
  Lanes<State, LineLength> ofLast;
  copyStates<LineLength>(ofLast.planes(), planes.from(last));
  for (std::int64_t next = 0; next < panel.tads; next += LineLength) {
    const std::int64_t first = std::min(next, last);
    Lanes<State, LineLength> lanes;
    copyStates<LineLength>(lanes.planes(), next < last ? planes.from(first) : ofLast.planes());
    visit(first, lanes);
    copyStates<LineLength>(planes.from(first), lanes.planes());
  }
}

}  // namespace tadpole::cpu::TADPOLE_ISA
