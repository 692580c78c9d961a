#pragma once

#include <cstdint>
#include <vector>

#include "core/rehearsal.hpp"
#include "loops/backends.hpp"

namespace tadpole::core {

/// Where a call runs. It owns the call's scratch memory, which on a GPU is released in stream order. In a
/// rehearsal it runs nothing.
class Device {
 public:
  /// `reserved`, if given, has room for all its scratch.
  Device(int number, void* stream, Rehearsal* rehearsal = nullptr, std::byte* reserved = nullptr)
      : number_(number), stream_(stream), rehearsal_(rehearsal), reserved_(reserved) {}
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device() {
    if (!scratch_.empty()) releaseScratch();
  }

  template <class Plan>
  void run(const Plan& plan) const {
    if (rehearsal_ != nullptr) return;
    number_ == 0 ? cpu::run(plan) : cuda::run(plan, queue());
  }
  void accumulateInPlace(double* values, std::int64_t count) const {
    if (rehearsal_ != nullptr) return;
    number_ == 0 ? cpu::accumulateInPlace(values, count) : cuda::accumulateInPlace(values, count, queue());
  }

  loops::Operand scratch(std::int64_t elements, DataType type);

 private:
  [[nodiscard]] cuda::Queue queue() const { return {number_ - 1, stream_}; }
  void releaseScratch() noexcept;

  int number_;
  void* stream_;
  Rehearsal* rehearsal_;
  std::byte* reserved_;
  std::vector<void*> scratch_;
};

}  // namespace tadpole::core
