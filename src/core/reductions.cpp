// The rules of the reduction families, is_max and softmax.
#include <array>

#include "core/families.hpp"
#include "core/layout.hpp"
#include "core/overlap.hpp"
#include "core/status.hpp"
#include "core/types.hpp"
#include "loops/dense.hpp"

namespace tadpole::core {
namespace {

using loops::Axes;
using loops::Operand;
using loops::ReducePlan;
using ops::Family;
using ops::reduce::Pivot;
using enum ReducePlan::Role;

/// All axes of a reduction, before they are split into kept and TAD axes.
struct Space {
  Axes axes;
  AxisSet tad = 0;
};

bool selects(Family family) { return family == Family::IndexReduce || family == Family::IsMax; }
bool mapsTad(const Call& call) { return call.family() == Family::IsMax || call.op().hasEpilogue; }

/// Whether an op subtracts integers that FLOAT32 would round, and so lose their differences.
bool subtractsWideIntegers(const Call& call) {
  const Family family = call.family();
  if (family != Family::SummaryStats && family != Family::Reduce3 && family != Family::Softmax) return false;
  const auto isWide = [](const Array& input) { return sizeOf(input.type) >= 4; };
  return isFloat(call.z().type) && std::ranges::none_of(call.inputs(), isFloat, &Array::type) &&
         std::ranges::any_of(call.inputs(), isWide);
}

DataType computeTypeOf(const Call& call) {
  const Family family = call.family();
  if (family == Family::ReduceFloat || family == Family::Reduce3 || family == Family::SummaryStats) {
    requireFloat(call.z());
  }
  if (subtractsWideIntegers(call)) return DataType::DOUBLE;
  Promotion promotion;
  for (const Array& input : call.inputs()) promotion.add(input.type);
  if (!selects(family) && family != Family::ReduceBool && family != Family::ReduceLong) promotion.add(call.z().type);
  return promotion.type();
}

/// Kernels of up to 32 bits count in 32 bits, so a longer TAD is counted in a wider type that holds the same values.
/// A GPU has no narrower arithmetic than 32 bits.
DataType kernelTypeFor(const Call& call, DataType computeType, std::int64_t length) {
  const DataType type = kernelTypeOf(computeType);
  if (length > INT32_MAX && sizeOf(type) < 8 && call.op().counts)
    return isFloat(type) ? DataType::DOUBLE : DataType::INT64;
  return call.z().device != 0 && sizeOf(type) < 4 ? DataType::INT32 : type;
}

bool namesAxesOf(std::span<const std::int64_t> dimensions, int rank) {
  return std::ranges::all_of(dimensions, [rank](auto d) { return d == INT32_MAX || (d >= -rank && d < rank); });
}

/// `frame` is cut into TADs. Each meets the same TAD of `other`, or all of it.
bool tryPairing(const Call& call, Space& space, ReducePlan::Role frame, ReducePlan::Role other) {
  const Array& array = call.inputs()[frame];
  if (!namesAxesOf(call.dimensions(), array.rank)) return false;
  space.tad = tadAxes(call.dimensions(), array.rank);
  spanArray(space.axes, array);
  lay(space.axes, frame, array);
  const Array& partner = call.inputs()[other];
  return (tryLay(space.axes, other, partner) || tryLay(space.axes, other, partner, space.tad)) &&
         tryLay(space.axes, kZ, call.z(), ~space.tad);
}

/// Every TAD of x meets every TAD of y, and z is [TADs of x, TADs of y].
bool tryAllPairs(const Call& call, Space& space) {
  Axes counts;
  Axes tads[2];
  AxisSet keptOf[2] = {};
  space.axes.truncate(0);
  for (const int role : {kX, kY}) {
    const Array& array = call.inputs()[role];
    const AxisSet tad = tadAxes(call.dimensions(), array.rank);
    for (int k = 0; k < array.rank; ++k) {
      if (array.extents[k] == 1) continue;
      if (!contains(tad, k)) {
        if (space.axes.rank() == kMaxRank) return false;
        keptOf[role] |= AxisSet{1} << space.axes.rank();
      }
      Axes& axes = contains(tad, k) ? tads[role] : space.axes;
      axes.push(array.extents[k]).strides[role] = array.length == 0 ? 0 : array.strides[k];
    }
    counts.push(lengthOver(space.axes, keptOf[role]));
  }
  if (!std::ranges::equal(tads[kX], tads[kY], {}, &loops::Axis::extent, &loops::Axis::extent) ||
      space.axes.rank() + tads[kX].rank() > kMaxRank || !tryLay(counts, kZ, call.z())) {
    return false;
  }
  Axes ofY = space.axes;
  layPositions(space.axes, kZ, keptOf[kX], counts[kX].strides[kZ]);
  layPositions(ofY, kZ, keptOf[kY], counts[kY].strides[kZ]);
  for (int k = 0; k < ofY.rank(); ++k) space.axes[k].strides[kZ] += ofY[k].strides[kZ];
  space.tad = ~(keptOf[kX] | keptOf[kY]);
  for (int k = 0; k < tads[kX].rank(); ++k) space.axes.push(tads[kX][k]).strides[kY] = tads[kY][k].strides[kY];
  return true;
}

void layOperands(const Call& call, Space& space) {
  if (call.family() == Family::Reduce3) {
    if (tryPairing(call, space, kX, kY) || tryPairing(call, space, kY, kX) || tryAllPairs(call, space)) return;
    fail(call.x(), ", ", call.y(), " and ", call.z(), " cannot be paired along dimensions ",
         formatExtents(call.dimensions()));
  }
  space.tad = tadAxes(call.dimensions(), call.x().rank);
  spanArray(space.axes, call.x());
  lay(space.axes, kX, call.x());
  lay(space.axes, kZ, call.z(), mapsTad(call) ? kEveryAxis : ~space.tad);
}

void fillWithResultOfNothing(const Call& call, DataType kernelType, Device& device) {
  const bool isIndex = call.family() == Family::IndexReduce;
  loops::MapPlan fill =
      assignment(constantOf(call.op().ofNothing, isIndex ? DataType::INT64 : kernelType), call.z().operand());
  spanArray(fill.axes, call.z());
  lay(fill.axes, 1, call.z());
  runMap(call, fill, device);
}

/// Up to this length, any element is near enough to the mean: it lies within sqrt(n) deviations, and the sums have
/// bits to spare for that. Beyond it, the mean of one part in kPivotShare lies within sqrt(kPivotShare).
constexpr std::int64_t kShortForPivot = 1 << 14;
constexpr std::int64_t kPivotShare = 256;

/// Replaces the constant y of a one-array op that needs positions or a pivot.
void supplyY(const Call& call, Space& space, std::int64_t length, ReducePlan& plan) {
  plan.pivotLength = length;
  const Pivot pivot = call.op().pivot;
  if (selects(call.family())) {
    plan.operands[kY] = Operand::generated(loops::Source::Position, plan.indexType());
    layPositions(space.axes, kY, space.tad);
  } else if (pivot == Pivot::NearMean && length <= kShortForPivot && call.rehearsal() != nullptr &&
             call.rehearsal()->awaits(call.x())) {
    plan.pivot = loops::kMax;  // a pass that makes x has no first elements to read
  } else if (pivot == Pivot::NearMean && length <= kShortForPivot) {
    plan.operands[kY] = plan.operands[kX];
    for (int k = 0; k < space.axes.rank(); ++k) {
      space.axes[k].strides[kY] = contains(space.tad, k) ? 0 : space.axes[k].strides[kX];
    }
  } else if (pivot == Pivot::NearMean) {
    plan.pivot = loops::kMean;
    plan.pivotLength = length / kPivotShare;
  } else if (pivot == Pivot::LargestPower) {
    plan.pivot = call.params()[0] < 0 ? loops::kAbsoluteMin : loops::kAbsoluteMax;
  } else if (pivot == Pivot::Max) {
    plan.pivot = loops::kMax;
  }
}

/// Rows of dense arrays on the host, which need no axes. Small calls spend most of their time on those.
bool tryDense(const Call& call, DataType computeType) {
  const Array& x = call.x();
  const Array& y = call.inputs().back();
  const Array& z = call.z();
  const Pivot pivot = call.op().pivot;
  if (call.rehearsal() != nullptr || z.device != 0 || mapsTad(call) ||
      (pivot != Pivot::None && pivot != Pivot::NearMean))
    return false;
  if (!x.dense || !y.dense || !z.dense || y.rank != x.rank || !y.trails(x) || x.length == 0 ||
      x.length > kShortForPivot || !call.namesLastAxes() || call.mayOverlap())
    return false;
  const int kept = call.dimensions().empty() ? 0 : x.rank - static_cast<int>(call.dimensions().size());
  if (z.rank < kept || !std::equal(x.extents, x.extents + kept, z.extents)) return false;
  std::int64_t length = 1;
  for (int axis = kept; axis < x.rank; ++axis) length *= x.extents[axis];
  if (z.length * length != x.length) return false;
  loops::Step step;
  call.prepare(step, computeType);
  const std::array inputs{x.operand(), y.operand()};
  return cpu::tryReduceDense(step, {inputs.data(), call.inputs().size()}, z.operand(), z.length, length,
                             pivot == Pivot::NearMean);
}

}  // namespace

void execReduction(const Call& call) {
  const bool paired = call.family() == Family::Reduce3;
  call.requireOperands(paired ? 2 : 1, 1);
  Device device = call.device();
  const DataType computeType = computeTypeOf(call);
  if (tryDense(call, computeType)) return;
  Space space;
  layOperands(call, space);
  const std::int64_t length = lengthOver(space.axes, space.tad);
  ReducePlan plan;
  call.prepare(plan.step, computeType, kernelTypeFor(call, computeType, length));
  if (call.z().length == 0) return;
  if (length == 0) {
    if (call.op().needsElements) fail(call.x(), " has no elements along dimensions ", formatExtents(call.dimensions()));
    return fillWithResultOfNothing(call, kernelTypeOf(computeType), device);
  }

  if (mayOverlapItself(space.axes, kZ, mapsTad(call) ? 0 : space.tad)) {
    fail("the strides of ", call.z(), " make it overlap itself");
  }
  plan.operands[kX] = call.x().operand();
  plan.operands[kY] = paired ? call.y().operand() : Operand::generated(loops::Source::Constant, plan.step.type);
  plan.operands[kZ] = call.z().operand();
  if (call.mayOverlap()) detachInputs(space.axes, plan.operands, kZ, device);
  if (!paired) supplyY(call, space, length, plan);
  if (mapsTad(call)) {
    plan.epilogue = plan.selects() ? loops::kEqualTo : ops::OpId{Family::Epilogue, call.op().id.opNum};
  }
  if (call.rehearsal() != nullptr) return call.rehearsal()->noteReduction(plan, space.axes, space.tad);
  for (int k = 0; k < space.axes.rank(); ++k) (contains(space.tad, k) ? plan.tad : plan.kept).push(space.axes[k]);
  arrange(plan);
  device.run(plan);
}

}  // namespace tadpole::core
