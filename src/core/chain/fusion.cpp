#include "core/chain/fusion.hpp"

#include <array>
#include <bit>
#include <boost/container/static_vector.hpp>

#include "core/overlap.hpp"

namespace tadpole::core {
namespace {

using loops::Axes;
using loops::Axis;
using loops::FusedPlan;
using loops::Instruction;
using loops::Operand;
using loops::Source;
using loops::Value;

bool haveSameExtents(const Node& a, const Node& b) {
  return std::ranges::equal(a.axes, b.axes, {}, &Axis::extent, &Axis::extent);
}

/// The operand that a pass follows through memory: its first output, or if it reduces, its largest operand.
int leadOf(const FusedPlan& plan, bool reduces) {
  if (!reduces) return plan.inputs;
  const auto bytesOf = [&](int k) {
    return plan.operands[k].source == Source::Memory ? plan.axes.footprint(k) * plan.operands[k].size() : 0;
  };
  int lead = 0;
  for (int k = 1; k < plan.operandCount(); ++k) lead = bytesOf(k) > bytesOf(lead) ? k : lead;
  return lead;
}

/// Sorts the axes into [outer][TAD][inner], and merges those of each group.
void arrange(FusedPlan& plan, AxisSet tad) {
  const int lead = leadOf(plan, tad != 0);
  const auto distance = [lead](const Axis& axis) {
    return axis.strides[lead] != 0 ? std::abs(axis.strides[lead]) : INT64_MAX;
  };
  const auto isPosition = [](const Operand& operand) { return operand.source == Source::Position; };
  std::int64_t closest = tad != 0 ? INT64_MAX : 0;
  for (int k = 0; k < plan.axes.rank(); ++k) {
    if (contains(tad, k)) closest = std::min(closest, distance(plan.axes[k]));
  }
  enum Group : std::uint8_t { kOuter, kTad, kInner };
  Axes groups[3];
  for (int k = 0; k < plan.axes.rank(); ++k) {
    groups[contains(tad, k) ? kTad : distance(plan.axes[k]) < closest ? kInner : kOuter].push(plan.axes[k]);
  }
  plan.axes.truncate(0);
  for (const Group group : {kOuter, kTad, kInner}) {
    if (group == kTad) plan.tadBegin = plan.axes.rank();
    if (group == kInner) plan.tadEnd = plan.axes.rank();
    if (groups[group].rank() == 0) continue;
    if (group != kTad || std::ranges::none_of(plan.allOperands(), isPosition)) sortAxes(groups[group], distance);
    mergeAxes(groups[group], plan.operandCount());
    for (const Axis& axis : groups[group]) plan.axes.push(axis);
  }
  if (plan.axes.rank() == 0) plan.axes.push(1);
}

/// A pass with reductions has no way to transpose. Where it would have to on a large scale, several passes are faster.
bool jumpsThroughMemory(const FusedPlan& plan) {
  constexpr std::int64_t kCachedElements = 16 << 10;
  constexpr std::int64_t kLineElements = 16;
  if (!plan.reduces() || plan.instructions.size() == 1) return false;
  for (int k = 0; k < plan.operandCount(); ++k) {
    if (isTransposed(plan, k) && plan.axes.footprint(k) > kCachedElements &&
        std::abs(plan.axes.back().strides[k]) > kLineElements && plan.axes.back().extent > kLineElements) {
      return true;
    }
  }
  return false;
}

class Fusion {
 public:
  Fusion(const Node& frame, Temporaries& temporaries, FusedPlan& plan)
      : frame_(&frame), temporaries_(&temporaries), plan_(&plan) {
    plan.values.clear();
    plan.instructions.clear();
  }

  bool add(const Node& node) {
    const bool perTad = !haveSameExtents(node, *frame_);
    const bool reduces = node.kind == Node::kReduction;
    if (node.kind == Node::kAlone || node.device != frame_->device || node.stream != frame_->stream ||
        (perTad && !mapsResultsOf(node, *frame_)) || (reduces && node.tad != frame_->tad) ||
        (reduces && ++reductions_ > loops::kMaxReductions) || plan_->instructions.size() == loops::kMaxInstructions ||
        plan_->values.size() + node.operandCount() > loops::kMaxValues) {
      return false;
    }
    const Instruction::Kind kind = perTad ? Instruction::kMapPerTad : Instruction::kMap;
    Instruction instruction{node.step,
                            reduces ? Instruction::kReduction : kind,
                            0,
                            static_cast<std::uint8_t>(node.inputs),
                            static_cast<std::uint8_t>(node.outputs),
                            {}};
    for (int slot = 0; slot < node.inputs; ++slot) {
      const int value = read({&node, slot, perTad});
      if (value < 0) return false;
      instruction.values[slot] = static_cast<std::uint8_t>(value);
      instruction.round = std::max(instruction.round, plan_->values[value].round);
    }
    const Value first = plan_->values[instruction.values[0]];
    if (node.step.op == loops::kIdentity && first.origin == Value::kResult && first.type == node.operands[1].type &&
        first.perTad == perTad) {
      return write({&node, 1, perTad}, instruction.values[0]);
    }
    for (int slot = node.inputs; slot < node.operandCount(); ++slot) {
      const auto round = static_cast<std::uint8_t>(instruction.round + (reduces ? 1 : 0));
      instruction.values[slot] = addValue({Value::kResult, resultTypeOf(node, slot), perTad || reduces, round, 0, 0});
      if (!write({&node, slot, perTad}, instruction.values[slot])) return false;
    }
    const auto order = [](const Instruction& other) { return std::pair(other.round, other.kind); };
    auto& instructions = plan_->instructions;
    instructions.insert(std::ranges::upper_bound(instructions, order(instruction), {}, order), instruction);
    return true;
  }

  bool finish() {
    FusedPlan& plan = *plan_;
    const auto isStored = [&](const Access& access) {
      const Temporary* temporary = temporaries_->at(access.operand().data);
      return access.written && (temporary == nullptr || temporary->reads > access.reads);
    };
    plan.inputs = static_cast<int>(inputs_.size());
    plan.outputs = static_cast<int>(std::ranges::count_if(accesses_, isStored));
    if (plan.operandCount() > loops::kMaxOperands) return false;

    plan.axes.truncate(0);
    for (const Axis& axis : frame_->axes) plan.axes.push(axis.extent);
    int slot = 0;
    for (const Place& input : inputs_) lay(input, slot++);
    for (const Access& access : accesses_) {
      if (!isStored(access)) continue;
      plan.stored[slot] = access.value;
      lay(access, slot++);
    }
    arrange(plan, frame_->tad);
    plan.needsWholeTads = std::ranges::any_of(plan.instructions, [&](const Instruction& instruction) {
      if (instruction.round > 0 || instruction.kind == Instruction::kMapPerTad) return true;
      return instruction.kind == Instruction::kReduction &&
             std::count(plan.stored + plan.inputs, plan.stored + slot, instruction.written()[0]) != 1;
    });
    return !jumpsThroughMemory(plan) && (frame_->device == 0 ? cpu::canRun(plan) : cuda::canRun(plan));
  }

 private:
  /// An operand of a node, over the pass's axes.
  struct Place {
    const Node* node;
    int slot;
    bool perTad;

    [[nodiscard]] const Operand& operand() const { return node->operands[slot]; }
    [[nodiscard]] Range range() const { return node->ranges[slot]; }
  };

  /// Elements that the pass reads or writes, and the value that they have by now.
  struct Access : Place {
    std::uint8_t value;
    bool written;
    int reads;
  };

  [[nodiscard]] std::int64_t strideOf(const Place& place, int axis) const {
    if (!place.perTad) return place.node->axes[axis].strides[place.slot];
    if (contains(frame_->tad, axis)) return 0;
    return place.node->axes[axis - std::popcount(frame_->tad & allAxes(axis))].strides[place.slot];
  }

  [[nodiscard]] bool areSame(const Place& a, const Place& b) const {
    if (a.operand().data != b.operand().data || a.operand().type != b.operand().type) return false;
    for (int axis = 0; axis < std::ssize(frame_->axes); ++axis) {
      if (strideOf(a, axis) != strideOf(b, axis)) return false;
    }
    return true;
  }

  [[nodiscard]] bool overlap(const Place& a, const Place& b) const {
    if (!a.range().meets(b.range())) return false;
    Axes axes;
    for (int k = 0; k < std::ssize(frame_->axes); ++k) {
      axes.push({frame_->axes[k].extent, {strideOf(a, k), strideOf(b, k)}});
    }
    return mayOverlap(axes, std::array{a.operand(), b.operand()}, 0, 1);
  }

  /// A map's 16-bit temporary stays in FLOAT32, unless it is the point of a cast.
  [[nodiscard]] static DataType resultTypeOf(const Node& node, int slot) {
    const Operand& output = node.operands[slot];
    const bool stays = node.kind == Node::kMap && isHalf(output.type) && node.step.type == DataType::FLOAT32 &&
                       node.step.op != loops::kIdentity && isStandIn(output.data);
    return stays ? DataType::FLOAT32 : output.type;
  }

  std::uint8_t addValue(const Value& value) {
    plan_->values.push_back(value);
    return static_cast<std::uint8_t>(plan_->values.size() - 1);
  }

  /// Gives the value, or -1 if the pass has written some of these elements at other coordinates.
  int read(const Place& place) {
    const Operand& operand = place.operand();
    if (operand.source == Source::Constant)
      return addValue({Value::kConstant, operand.type, false, 0, 0, operand.origin});
    for (Access& access : accesses_) {
      if (!areSame(access, place)) continue;
      ++access.reads;
      return access.value;
    }
    if (std::ranges::any_of(accesses_, [&](const Access& other) { return other.written && overlap(other, place); }))
      return -1;
    bool perTad = frame_->tad != 0;
    for (int axis = 0; axis < std::ssize(frame_->axes); ++axis) {
      perTad &= !contains(frame_->tad, axis) || strideOf(place, axis) == 0;
    }
    const std::uint8_t value =
        addValue({Value::kInput, operand.type, perTad, 0, static_cast<std::uint8_t>(inputs_.size()), 0});
    inputs_.push_back(place);
    accesses_.push_back({place, value, false, 1});
    return value;
  }

  /// False if the pass has used some of these elements at other coordinates.
  bool write(const Place& place, std::uint8_t value) {
    Access* same = nullptr;
    for (Access& access : accesses_) {
      if (areSame(access, place)) {
        same = &access;
      } else if (overlap(access, place)) {
        return false;
      }
    }
    if (same == nullptr && accesses_.size() == loops::kMaxValues) return false;
    (same != nullptr ? *same : accesses_.emplace_back()) = {place, value, true, 0};
    return true;
  }

  void lay(const Place& place, int slot) {
    plan_->operands[slot] = place.operand();
    for (int axis = 0; axis < plan_->axes.rank(); ++axis) plan_->axes[axis].strides[slot] = strideOf(place, axis);
  }

  const Node* frame_;
  Temporaries* temporaries_;
  FusedPlan* plan_;
  int reductions_ = 0;
  boost::container::static_vector<Place, loops::kMaxValues> inputs_;
  boost::container::static_vector<Access, 2 * loops::kMaxValues> accesses_;
};

}  // namespace

bool mapsResultsOf(const Node& map, const Node& reduction) {
  if (map.kind != Node::kMap || reduction.kind != Node::kReduction ||
      map.axes.size() != reduction.axes.size() - std::popcount(reduction.tad)) {
    return false;
  }
  for (int k = 0, kept = 0; k < std::ssize(reduction.axes); ++k) {
    if (!contains(reduction.tad, k) && reduction.axes[k].extent != map.axes[kept++].extent) return false;
  }
  return true;
}

bool fuse(std::span<const Node* const> nodes, Temporaries& temporaries, FusedPlan& plan) {
  const auto reduction = std::ranges::find(nodes, Node::kReduction, &Node::kind);
  Fusion fusion(reduction != nodes.end() ? **reduction : *nodes.front(), temporaries, plan);
  return std::ranges::all_of(nodes, [&](const Node* node) { return fusion.add(*node); }) && fusion.finish();
}

}  // namespace tadpole::core
