#include "core/device.hpp"

#include "tadpole.h"

namespace tadpole::core {

using loops::Axis;

loops::MapPlan assignment(const loops::Operand& x, const loops::Operand& z) {
  loops::MapPlan plan;
  plan.step = {loops::kIdentity, kernelTypeOf(x.type), 1, {}};
  plan.inputs = plan.outputs = 1;
  plan.operands[0] = x;
  plan.operands[0].reading = ops::Reading::Value;
  plan.operands[1] = z;
  plan.generator = {};
  return plan;
}

loops::Operand Device::scratch(std::int64_t elements, DataType type) {
  const std::int64_t bytes = elements * sizeOf(type);
  scratch_.reserve(scratch_.size() + 1);
  scratch_.push_back(number_ == 0 ? cpu::allocate(bytes) : cuda::allocate(bytes, queue()));
  return loops::Operand::memory(scratch_.back(), type);
}

void Device::copyToScratch(loops::Axes& axes, loops::Operand& operand, int slot) {
  loops::MapPlan copy = assignment(operand, scratch(axes.footprint(slot), operand.type));
  std::int64_t step = 1;
  for (int k = axes.rank() - 1; k >= 0; --k) {
    Axis& axis = axes[k];
    if (axis.strides[slot] == 0) continue;
    copy.axes.push({axis.extent, {axis.strides[slot], step}});
    axis.strides[slot] = step;
    step *= axis.extent;
  }
  arrange(copy);
  run(copy);
  operand.data = copy.operands[1].data;
}

void Device::releaseScratch() noexcept {
  // A failure here can only be an earlier one of the stream, which the caller meets at its next CUDA call.
  for (void* data : scratch_) tadpole_free(data, number_, stream_);
}

}  // namespace tadpole::core
