#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "cpu/kernels.hpp"

namespace tadpole::cpu {

/// Scratch for tiles, taken and given back like a stack. Each thread has one arena, so a call allocates nothing and
/// needs little of the caller's stack.
class Workspace {
 public:
  /// Starts where the thread's innermost living Workspace has got to. Throws if the arena cannot be made.
  Workspace() : arena_(arenaOfThisThread()), start_(arena_->top) {}
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() { arena_->top = start_; }

  /// Aligned to a cache line, with room for a kernel's last block and a mover's slack.
  template <class T = std::byte>
  T* take(std::int64_t count) {
    constexpr std::int64_t kSpare = (kBlock * 8) + kSlackBytes;
    std::byte* taken = arena_->top;
    arena_->top += ((count * static_cast<std::int64_t>(sizeof(T))) + kSpare + kLineBytes - 1) & -kLineBytes;
    if (arena_->top > arena_->end) failExhausted();
    return reinterpret_cast<T*>(taken);
  }

  /// A tile that movers write. It lies within as few pages as it can: among streaming stores, a store across two pages
  /// takes hundreds of cycles.
  std::byte* takeTile(std::int64_t bytes) {
    constexpr std::int64_t kPageBytes = 4096;
    const std::int64_t room = -reinterpret_cast<std::intptr_t>(arena_->top) & (kPageBytes - 1);
    if (room < std::min(bytes + kSlackBytes, kPageBytes)) arena_->top += room;
    return take(bytes);
  }

 private:
  struct Arena {
    std::byte* top = nullptr;
    std::byte* end = nullptr;
  };

  static Arena* arenaOfThisThread();
  [[noreturn]] static void failExhausted();

  Arena* arena_;
  std::byte* start_;
};

}  // namespace tadpole::cpu
