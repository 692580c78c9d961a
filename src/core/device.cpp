#include "core/device.hpp"

#include <utility>

#include "tadpole.h"

namespace tadpole::core {

loops::Operand Device::scratch(std::int64_t elements, DataType type) {
  constexpr std::int64_t kAlignment = 256;
  const std::int64_t bytes = roundUp(elements * sizeOf(type), kAlignment);
  if (rehearsal_ != nullptr) {
    rehearsal_->runsAlone = true;
    rehearsal_->scratchBytes += bytes;
    return loops::Operand::memory(standIn(kStandInBytes), type);
  }
  if (reserved_ != nullptr) return loops::Operand::memory(std::exchange(reserved_, reserved_ + bytes), type);
  scratch_.reserve(scratch_.size() + 1);
  scratch_.push_back(number_ == 0 ? cpu::allocate(bytes) : cuda::allocate(bytes, queue()));
  return loops::Operand::memory(scratch_.back(), type);
}

void Device::releaseScratch() noexcept {
  // A failure here can only be an earlier one of the stream, which the caller meets at its next CUDA call.
  for (void* data : scratch_) tadpole_free(data, number_, stream_);
}

}  // namespace tadpole::core
