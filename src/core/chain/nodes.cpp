#include "core/chain/nodes.hpp"

#include "core/chain/fusion.hpp"
#include "core/layout.hpp"
#include "loops/passes.hpp"

namespace tadpole::core {
namespace {

using loops::Axes;
using loops::Operand;
using loops::ReducePlan;
using loops::Source;
using enum ReducePlan::Role;

/// An operand of a node, and the slot that has its strides.
struct Laid {
  Operand operand;
  int slot;
};

Range rangeOf(const Node& node, int slot) {
  const Operand& operand = node.operands[slot];
  if (operand.source != Source::Memory) return {0, 0};
  const auto address = reinterpret_cast<std::uintptr_t>(operand.data);
  Range range{address, address + operand.size()};
  for (const loops::Axis& axis : node.axes) {
    const std::int64_t reach = (axis.extent - 1) * axis.strides[slot] * operand.size();
    (reach < 0 ? range.low : range.high) += reach;
  }
  return range;
}

class Lowering {
 public:
  Lowering(const Call& call, int index, void* stream, Temporaries& temporaries, std::vector<Node>& nodes)
      : call_(&call), index_(index), stream_(stream), temporaries_(&temporaries), nodes_(&nodes) {}

  void addAlone() {
    Node& node = start(Node::kAlone);
    const auto add = [&](const Array& array, int& count) {
      node.operands[node.operandCount()] = array.operand();
      node.ranges[node.operandCount()] = array.range();
      ++count;
    };
    for (const Array& input : call_->inputs()) add(input, node.inputs);
    for (const Array& output : call_->outputs()) add(output, node.outputs);
    if (call_->family() == ops::Family::Random) add(call_->inputs().back(), node.outputs);
  }

  void addMap(loops::MapPlan& plan) {
    boost::container::static_vector<Laid, loops::kMaxOperands> operands;
    for (int k = 0; k < plan.operandCount(); ++k) operands.push_back({plan.operands[k], k});
    if (plan.operands[0].reading == ops::Reading::Truth && plan.operands[0].type != DataType::BOOL) {
      const Laid truth = newTemporary(plan.axes, plan.operandCount(), kEveryAxis, DataType::BOOL);
      add(Node::kMap, assignment(plan.operands[0], truth.operand).step, plan.axes, {{operands[0], truth}}, 1);
      operands[0] = truth;
    }
    add(Node::kMap, plan.step, plan.axes, {operands.data(), operands.size()}, plan.outputs);
  }

  void addReduction(const ReducePlan& plan, Axes& axes, AxisSet tad) {
    tad_ = tad;
    const Laid x{plan.operands[kX], kX};
    const Laid z{plan.operands[kZ], kZ};
    const Laid y = plan.pivot ? addPivot(plan, *plan.pivot, axes) : Laid{plan.operands[kY], kY};
    if (plan.step.op == loops::kSoftMax) return addSoftMax(plan.step, axes, x, y, z);
    const DataType resultType = plan.selects() ? plan.indexType() : plan.step.type;
    const Laid result = plan.epilogue ? newTemporary(axes, kOperands, ~tad, resultType) : z;
    if (y.operand.source == Source::Constant) return add(Node::kReduction, plan.step, axes, {{x, result}}, 1);
    add(Node::kReduction, plan.step, axes, {{x, y, result}}, 1);
    if (!plan.epilogue) return;
    if (!plan.selects()) {
      return add(Node::kMap, {*plan.epilogue, plan.step.type, plan.step.cost, {}}, axes, {{x, y, result, z}}, 1);
    }
    // A GPU's pass has one compute type, so positions are compared as floats where those hold them.
    const bool asFloats = isFloat(plan.step.type) && lengthOver(axes, tad) <= 1 << 24;
    add(Node::kMap, {*plan.epilogue, asFloats ? plan.step.type : resultType, 1, {}}, axes, {{y, result, z}}, 1);
  }

 private:
  Node& start(Node::Kind kind) {
    Node& node = nodes_->emplace_back();
    node.kind = kind;
    node.call = index_;
    node.device = call_->z().device;
    node.stream = node.device == 0 ? nullptr : stream_;
    return node;
  }

  Laid newTemporary(Axes& axes, int slot, AxisSet over, DataType type) {
    layPositions(axes, slot, over);
    return {Operand::memory(temporaries_->add(lengthOver(axes, over), type), type), slot};
  }

  void addSoftMax(const loops::Step& step, Axes& axes, const Laid& x, const Laid& largest, const Laid& z) {
    const Laid terms = newTemporary(axes, kOperands, kEveryAxis, step.type);
    const Laid sum = newTemporary(axes, kOperands + 1, ~tad_, step.type);
    const Laid reciprocal = newTemporary(axes, kOperands + 2, ~tad_, step.type);
    Axes kept = axes;
    for (int k = 0; k < kept.rank(); ++k) kept[k].extent = contains(tad_, k) ? 1 : kept[k].extent;
    add(Node::kMap, {loops::kSoftMaxTerm, step.type, step.cost, {}}, axes, {{x, largest, terms}}, 1);
    add(Node::kReduction, {loops::kSum, step.type, 1, {}}, axes, {{terms, sum}}, 1);
    add(Node::kMap, {loops::kReciprocal, step.type, 1, {}}, kept, {{sum, reciprocal}}, 1);
    add(Node::kMap, {loops::kMultiply, step.type, 1, {}}, axes, {{terms, reciprocal, z}}, 1);
  }

  Laid addPivot(const ReducePlan& plan, ops::OpId op, Axes& axes) {
    const Laid pivot = newTemporary(axes, kY, ~tad_, plan.step.type);
    Axes start = axes;
    std::int64_t wanted = plan.pivotLength;
    for (int k = start.rank() - 1; k >= 0; --k) {
      if (!contains(tad_, k)) continue;
      start[k].extent = std::min(start[k].extent, wanted);
      wanted = ceilDiv(wanted, start[k].extent);
    }
    add(Node::kReduction, {op, plan.step.type, 1, {}}, start, {{{plan.operands[kX], kX}, pivot}}, 1);
    return pivot;
  }

  void add(Node::Kind kind, const loops::Step& step, const Axes& axes, std::span<const Laid> operands, int outputs) {
    Node& node = start(kind);
    node.step = step;
    node.inputs = static_cast<int>(operands.size()) - outputs;
    node.outputs = outputs;
    for (int k = 0; k < axes.rank(); ++k) {
      if (axes[k].extent == 1) continue;
      if (kind == Node::kReduction && contains(tad_, k)) node.tad |= AxisSet{1} << node.axes.size();
      loops::Axis& axis = node.axes.emplace_back(loops::Axis{axes[k].extent, {}});
      for (int slot = 0; slot < node.operandCount(); ++slot) axis.strides[slot] = axes[k].strides[operands[slot].slot];
    }
    for (int slot = 0; slot < node.operandCount(); ++slot) {
      node.operands[slot] = operands[slot].operand;
      node.operands[slot].reading = ops::Reading::Value;
      node.ranges[slot] = rangeOf(node, slot);
    }
  }

  const Call* call_;
  int index_;
  void* stream_;
  Temporaries* temporaries_;
  std::vector<Node>* nodes_;
  AxisSet tad_ = 0;
};

/// Whether z shares an address range with an input other than by replacing its elements with others of their type.
bool interleavesWithInput(const Call& call) {
  const Array& z = call.z();
  return std::ranges::any_of(call.inputs(), [&](const Array& input) {
    return input.mayOverlap(z) && (input.data != z.data || input.type != z.type);
  });
}

/// Each node of a call that has several must be able to make a pass by itself.
bool runsAlone(const Call& call, const Rehearsal& rehearsal) {
  if (rehearsal.runsAlone || call.family() == ops::Family::Random) return true;
  const bool isOneNode =
      rehearsal.outcome == Rehearsal::kMap ? call.op().spec->x == ops::Reading::Value : !hasPasses(rehearsal.reduction);
  if (!isOneNode && interleavesWithInput(call)) return true;
  if (rehearsal.outcome == Rehearsal::kMap) {
    const Operand& second = rehearsal.map.operands[1];
    const bool reducesNothing = rehearsal.map.operands[0].source == Source::Constant;
    return reducesNothing || (second.source == Source::Memory && second.reading == ops::Reading::ShiftCount);
  }
  const std::int64_t length = rehearsal.map.axes.length();
  const auto isRepeated = [length](const Array& input) { return input.length < length; };
  const bool allPairs = std::ranges::all_of(call.inputs(), isRepeated);
  return allPairs || lengthOver(rehearsal.map.axes, rehearsal.tad) == 1;
}

}  // namespace

std::int64_t Node::length() const {
  std::int64_t product = 1;
  for (const loops::Axis& axis : axes) product *= axis.extent;
  return product;
}

bool Node::conflictsWith(const Node& other) const {
  for (int own = 0; own < operandCount(); ++own) {
    for (int k = own < inputs ? other.inputs : 0; k < other.operandCount(); ++k) {
      if (ranges[own].meets(other.ranges[k])) return true;
    }
  }
  return false;
}

void addNodes(const Call& call, int index, void* stream, Temporaries& temporaries, std::vector<Node>& nodes) {
  Rehearsal& rehearsal = *call.rehearsal();
  if (rehearsal.outcome == Rehearsal::kNothing) return;
  Lowering lowering(call, index, stream, temporaries, nodes);
  if (runsAlone(call, rehearsal)) return lowering.addAlone();
  if (rehearsal.outcome == Rehearsal::kMap) return lowering.addMap(rehearsal.map);
  const std::size_t first = nodes.size();
  lowering.addReduction(rehearsal.reduction, rehearsal.map.axes, rehearsal.tad);
  // TADs that are too long to be mapped in the pass that reduces them take the ordinary way, which needs less memory.
  if (!rehearsal.reduction.epilogue) return;
  boost::container::static_vector<const Node*, 8> own;
  for (const Node& node : std::span(nodes).subspan(first)) own.push_back(&node);
  if (loops::FusedPlan plan; fuse({own.data(), own.size()}, temporaries, plan)) return;
  nodes.resize(first);
  lowering.addAlone();
}

void dropUnread(std::vector<Node>& nodes, Temporaries& temporaries) {
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    const auto isSeen = [&](const Operand& output) {
      const Temporary* temporary = temporaries.at(output.data);
      return temporary == nullptr || temporary->reads > 0;
    };
    if (std::ranges::none_of(std::span(node->operands + node->inputs, node->outputs), isSeen)) {
      node->outputs = 0;
      continue;
    }
    for (const Operand& input : std::span(node->operands, node->inputs)) {
      if (Temporary* temporary = temporaries.at(input.data)) ++temporary->reads;
    }
  }
  std::erase_if(nodes, [](const Node& node) { return node.outputs == 0; });
}

}  // namespace tadpole::core
