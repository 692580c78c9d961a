#include "core/chain/pairing.hpp"

#include <array>

namespace tadpole::core {
namespace {

using loops::Axis;

struct Pairing {
  ops::OpId map, reduction, both;
};

/// The op that stands for a row, as a Step names it.
ops::OpId stepOf(std::int32_t family, std::int32_t opNum) { return findOp(family, opNum).kernel; }

const Pairing* findPairing(ops::OpId map, ops::OpId reduction) {
  static const std::array kPairings{
      Pairing{loops::kMultiply, loops::kSum, stepOf(TADPOLE_REDUCE3, TADPOLE_REDUCE3_Dot)},
      Pairing{stepOf(TADPOLE_PAIRWISE, TADPOLE_PAIRWISE_Subtract),
              stepOf(TADPOLE_REDUCE_FLOAT, TADPOLE_REDUCE_FLOAT_Norm2),
              stepOf(TADPOLE_REDUCE3, TADPOLE_REDUCE3_EuclideanDistance)},
      Pairing{stepOf(TADPOLE_PAIRWISE, TADPOLE_PAIRWISE_Subtract),
              stepOf(TADPOLE_REDUCE_FLOAT, TADPOLE_REDUCE_FLOAT_Norm1),
              stepOf(TADPOLE_REDUCE3, TADPOLE_REDUCE3_ManhattanDistance)}};
  const auto* found = std::ranges::find_if(
      kPairings, [&](const Pairing& pairing) { return pairing.map == map && pairing.reduction == reduction; });
  return found != kPairings.end() ? found : nullptr;
}

/// Whether the reduction alone reads the map's result, all of it and as it is, and overwrites none of the map's inputs.
bool feedsOnly(const Node& map, const Node& reduction, Temporaries& temporaries) {
  const loops::Operand& result = map.operands[2];
  const Temporary* temporary = temporaries.at(result.data);
  return temporary != nullptr && temporary->reads == 1 && reduction.operands[0].data == result.data &&
         isFloat(map.step.type) && map.step.type == reduction.step.type && kernelTypeOf(result.type) == map.step.type &&
         map.operands[1].source == loops::Source::Memory && map.stream == reduction.stream &&
         std::ranges::equal(map.axes, reduction.axes, {}, &Axis::extent, &Axis::extent) &&
         !reduction.ranges[1].meets(map.ranges[0]) && !reduction.ranges[1].meets(map.ranges[1]);
}

void absorb(const Node& map, Node& reduction, ops::OpId both) {
  reduction.step.op = both;
  reduction.absorbedCall = map.call;
  reduction.inputs = 2;
  reduction.operands[2] = reduction.operands[1];
  reduction.ranges[2] = reduction.ranges[1];
  for (std::size_t k = 0; k < reduction.axes.size(); ++k) {
    const Axis& own = reduction.axes[k];
    reduction.axes[k] = {own.extent, {map.axes[k].strides[0], map.axes[k].strides[1], own.strides[1]}};
  }
  std::copy_n(map.operands, 2, reduction.operands);
  std::copy_n(map.ranges, 2, reduction.ranges);
}

}  // namespace

void pairReductions(std::vector<Node>& nodes, Temporaries& temporaries) {
  for (std::size_t next = 1; next < nodes.size(); ++next) {
    Node& map = nodes[next - 1];
    Node& reduction = nodes[next];
    if (map.kind != Node::kMap || reduction.kind != Node::kReduction || map.call == reduction.call) continue;
    const Pairing* pairing = findPairing(map.step.op, reduction.step.op);
    // The other nodes of a call rely on each other.
    const bool standsAlone = next == 1 || nodes[next - 2].call != map.call;
    if (pairing == nullptr || !standsAlone || !feedsOnly(map, reduction, temporaries)) continue;
    absorb(map, reduction, pairing->both);
    map.outputs = 0;
  }
  std::erase_if(nodes, [](const Node& node) { return node.outputs == 0; });
}

}  // namespace tadpole::core
