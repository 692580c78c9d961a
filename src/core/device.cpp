#include "core/device.hpp"

#include "tadpole.h"

namespace tadpole::core {

loops::Operand Device::scratch(std::int64_t elements, DataType type) {
  if (rehearsal_ != nullptr) {
    rehearsal_->runsAlone = true;
    return loops::Operand::memory(standIn(kStandInBytes), type);
  }
  const std::int64_t bytes = elements * sizeOf(type);
  scratch_.reserve(scratch_.size() + 1);
  scratch_.push_back(number_ == 0 ? cpu::allocate(bytes) : cuda::allocate(bytes, queue()));
  return loops::Operand::memory(scratch_.back(), type);
}

void Device::releaseScratch() noexcept {
  // A failure here can only be an earlier one of the stream, which the caller meets at its next CUDA call.
  for (void* data : scratch_) tadpole_free(data, number_, stream_);
}

}  // namespace tadpole::core
