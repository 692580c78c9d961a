// The temporaries of one run of a chain. Each is dense, in c order, at a stand-in address.
#pragma once

#include <algorithm>
#include <vector>

#include "core/rehearsal.hpp"
#include "core/status.hpp"

namespace tadpole::core {

struct Temporary {
  std::byte* standIn;
  std::int64_t bytes;
  /// How many operands of nodes read it.
  int reads = 0;
  /// Its memory, if it outlives its pass.
  std::byte* memory = nullptr;
};

class Temporaries {
 public:
  explicit Temporaries(std::size_t expected) { all_.reserve(expected); }

  /// Gives its stand-in address.
  std::byte* add(std::int64_t length, DataType type) {
    const auto room = static_cast<std::int64_t>(kStandInBytes - used_) / sizeOf(type) - kAlignment;
    if (length > room) fail("the chain's temporaries have more than 2^61 bytes");
    all_.push_back({standIn(used_), length * sizeOf(type)});
    used_ += roundUp(all_.back().bytes + 1, kAlignment);
    return all_.back().standIn;
  }

  /// The one that an address lies in, or null for real memory.
  Temporary* at(const void* data) {
    if (reinterpret_cast<std::uintptr_t>(data) - kFirstStandIn >= used_) return nullptr;
    return &*(std::ranges::upper_bound(all_, static_cast<const std::byte*>(data), {}, &Temporary::standIn) - 1);
  }

  /// Where an array really is.
  std::byte* resolve(std::byte* data) {
    const Temporary* temporary = at(data);
    return temporary == nullptr ? data : temporary->memory;
  }

 private:
  static constexpr std::int64_t kAlignment = 64;

  std::vector<Temporary> all_;
  std::uintptr_t used_ = 0;
};

}  // namespace tadpole::core
