// What fusion works on: plain maps and plain reductions. A call with a pivot or an epilogue becomes several.
#pragma once

#include <boost/container/small_vector.hpp>
#include <vector>

#include "core/call.hpp"
#include "core/chain/temporaries.hpp"

namespace tadpole::core {

struct Node {
  enum Kind : std::uint8_t {
    kMap,
    kReduction,
    /// A whole call that takes a pass of its own. Its operands serve only to order it among the others.
    kAlone
  };

  Kind kind;
  int call;
  /// Of a reduction: the call of a map that it has taken in, or -1.
  int absorbedCall = -1;
  int device;
  void* stream;
  loops::Step step;
  int inputs = 0;
  int outputs = 0;
  loops::Operand operands[loops::kMaxOperands];
  Range ranges[loops::kMaxOperands];
  /// In the call's order, and without unit axes.
  boost::container::small_vector<loops::Axis, 3> axes;
  AxisSet tad = 0;

  [[nodiscard]] int operandCount() const { return inputs + outputs; }
  [[nodiscard]] std::int64_t length() const;
  /// Whether one of the two writes what the other reads or writes, as far as their address ranges tell.
  [[nodiscard]] bool conflictsWith(const Node& other) const;
};

/// Appends the nodes of a call that has been rehearsed.
void addNodes(const Call& call, int index, void* stream, Temporaries& temporaries, std::vector<Node>& nodes);

/// Drops the nodes whose results nobody sees, and counts the reads of each temporary.
void dropUnread(std::vector<Node>& nodes, Temporaries& temporaries);

}  // namespace tadpole::core
