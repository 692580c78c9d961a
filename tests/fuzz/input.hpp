// What the fuzz targets share. Each is one function, which libFuzzer drives or replay.cpp feeds from a corpus.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <span>

#include <tadpole/tadpole.h>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace tadpole::fuzz {

/// Ends the process, which is how a target reports a fault.
inline void require(bool holds, const char* promise) {
  if (holds) return;
  static_cast<void>(std::fprintf(stderr, "broken: %s\nlast error: %s\n", promise, tadpole_last_error()));
  std::abort();
}

/// Reads choices from the fuzzer's bytes. Past their end every byte is 0, so 0 is always the plainest choice.
class Input {
 public:
  Input(const std::uint8_t* data, std::size_t size) : rest_(data, size) {}

  [[nodiscard]] bool isSpent() const { return rest_.empty(); }

  int byte() {
    if (rest_.empty()) return 0;
    const int first = rest_.front();
    rest_ = rest_.subspan(1);
    return first;
  }
  int below(std::size_t count) { return byte() % static_cast<int>(count); }
  /// True for one byte in sixteen.
  bool rarely() { return byte() >= 240; }

  template <class List>
  auto oneOf(const List& list) {
    return list[below(std::size(list))];
  }

  std::uint64_t word() {
    std::uint64_t bits = 0;
    for (int k = 0; k < 8; ++k) bits = (bits << 8) | static_cast<std::uint64_t>(byte());
    return bits;
  }

  /// Mostly small; otherwise next to a power of two of either sign, or anything.
  std::int64_t integer() {
    const int kind = byte();
    if (kind < 192) return kind < 160 ? kind % 8 : -(kind % 8);
    if (kind < 224) return byte();
    if (kind >= 248) return static_cast<std::int64_t>(word());
    const std::uint64_t near = (std::uint64_t{1} << below(64)) + (kind % 3) - 1;
    return static_cast<std::int64_t>(kind < 240 ? near : -near);
  }

 private:
  std::span<const std::uint8_t> rest_;
};

}  // namespace tadpole::fuzz
