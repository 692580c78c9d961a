#include "core/chain/schedule.hpp"

#include <algorithm>

#include "core/chain/fusion.hpp"

namespace tadpole::core {
namespace {

/// How far back a node looks for a pass to join, and how many maps may wait. They keep planning linear in the chain.
constexpr std::ptrdiff_t kOpenPasses = 8;
constexpr std::size_t kMostWaiting = loops::kMaxInstructions;

bool conflict(std::span<const Node* const> some, std::span<const Node* const> others) {
  return std::ranges::any_of(some, [&](const Node* node) {
    return std::ranges::any_of(others, [&](const Node* other) { return node->conflictsWith(*other); });
  });
}

/// A map that writes only temporaries waits for the first node that needs it, and goes wherever that goes.
class Scheduler {
 public:
  explicit Scheduler(Temporaries& temporaries) : temporaries_(&temporaries) {}

  /// Most chains make one pass, which a single trial finds.
  std::vector<Pass> split(std::span<const Node> nodes) && {
    Group all;
    for (const Node& node : nodes) all.push_back(&node);
    if (all.empty() || tryPlace(spanOf(all))) return std::move(passes_);
    for (const Node& node : nodes) add(node);
    return std::move(passes_);
  }

 private:
  void add(const Node& node) {
    const auto isTemporary = [](const loops::Operand& output) { return isStandIn(output.data); };
    const bool waits = node.kind == Node::kMap &&
                       std::ranges::all_of(std::span(node.operands + node.inputs, node.outputs), isTemporary);
    if (waits && waiting_.size() < kMostWaiting) return waiting_.push_back(&node);

    Group group{&node};
    for (auto earlier = waiting_.end(); earlier != waiting_.begin();) {
      if (!conflict({&*--earlier, 1}, spanOf(group))) continue;
      group.insert(group.begin(), *earlier);
      earlier = waiting_.erase(earlier);
    }
    if (!tryPlace(spanOf(group))) placePiecewise(group);
  }

  /// Those on smaller spaces go first where they can, such as maps of what is broadcast, so that the rest stay
  /// together.
  void placePiecewise(const Group& group) {
    Group rest;
    for (const Node* node : group) {
      const bool leads = node->length() < group.back()->length() && !conflict({&node, 1}, spanOf(rest));
      leads ? placeSingle(*node) : rest.push_back(node);
    }
    if (rest.size() < group.size() && tryPlace(spanOf(rest))) return;
    for (const Node* node : rest) placeSingle(*node);
  }

  void placeSingle(const Node& node) {
    const Node* single = &node;
    if (!tryPlace({&single, 1})) passes_.push_back({{single}, nullptr});
  }

  /// A group joins a pass if nothing later conflicts with the group, or with the pass, which then moves to the end.
  bool tryPlace(std::span<const Node* const> group) {
    bool blocked = false;
    for (auto pass = passes_.end(); pass != passes_.begin() && passes_.end() - pass < kOpenPasses;) {
      --pass;
      const auto needsPass = [&](const Pass& later) { return conflict(spanOf(pass->nodes), spanOf(later.nodes)); };
      if ((!blocked || std::none_of(pass + 1, passes_.end(), needsPass)) && tryExtend(*pass, group)) {
        if (blocked) std::rotate(pass, pass + 1, passes_.end());
        return true;
      }
      blocked = blocked || conflict(spanOf(pass->nodes), group);
    }
    Pass pass;
    if (!tryExtend(pass, group)) return false;
    passes_.push_back(std::move(pass));
    return true;
  }

  bool tryExtend(Pass& pass, std::span<const Node* const> group) {
    if (!trial_) trial_ = std::make_unique_for_overwrite<loops::FusedPlan>();
    Group& nodes = pass.nodes;
    nodes.insert(nodes.end(), group.begin(), group.end());
    if (!fuse(spanOf(nodes), *temporaries_, *trial_)) {
      nodes.resize(nodes.size() - group.size());
      return false;
    }
    pass.plan.swap(trial_);
    return true;
  }

  Temporaries* temporaries_;
  Group waiting_;
  std::vector<Pass> passes_;
  std::unique_ptr<loops::FusedPlan> trial_;
};

}  // namespace

std::vector<Pass> schedule(std::span<const Node> nodes, Temporaries& temporaries) {
  return Scheduler(temporaries).split(nodes);
}

}  // namespace tadpole::core
