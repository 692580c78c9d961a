// Arrays for tests: any layout, with guard bytes around and between the elements.
#pragma once

#include <tadpole/tadpole.h>

#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "reference/numbers.hpp"

namespace tadpole::test {

using Extents = std::vector<std::int64_t>;
using Rng = std::mt19937_64;

inline std::int64_t between(Rng& rng, std::int64_t least, std::int64_t most) {
  return least + static_cast<std::int64_t>(rng() % static_cast<std::uint64_t>(most - least + 1));
}
template <class List>
auto oneOf(Rng& rng, const List& list) {
  return list[rng() % std::size(list)];
}
inline Real unit(Rng& rng) { return static_cast<Real>(rng()) * 0x1p-64L; }

std::int64_t lengthOf(const Extents& extents);
/// The offset of each element, in c order.
Extents offsetsOf(const Extents& extents, const Extents& strides);

enum class Layout : std::uint8_t { Dense, FOrder, Sliced, Reversed, Misaligned, Broadcast };

class Tensor {
 public:
  /// Every element starts as a filler, as do the bytes around them.
  Tensor(DataType type, Extents extents, Layout layout = Layout::Dense);
  Tensor(DataType type, Extents extents, const Values& values, Layout layout = Layout::Dense);
  /// With the axes in a random order in memory, and random gaps, directions and alignment.
  static Tensor scrambled(DataType type, const Extents& extents, Rng& rng, bool mayBroadcast);

  /// Other elements of the same memory, starting `offset` after this one's first.
  [[nodiscard]] Tensor view(Extents extents, Extents strides, std::int64_t offset = 0) const;

  [[nodiscard]] DataType type() const { return type_; }
  [[nodiscard]] const Extents& extents() const { return extents_; }
  [[nodiscard]] const Extents& strides() const { return strides_; }
  /// The same for all views of one memory.
  [[nodiscard]] const void* memory() const { return memory_.get(); }
  [[nodiscard]] std::int64_t length() const { return lengthOf(extents_); }
  [[nodiscard]] std::string describe() const;

  /// In c order. Values convert as Assign does, and repeat if there are too few.
  void assign(const Values& values) const;
  [[nodiscard]] Values values() const;

  /// All of its memory, with the elements of `blanked` zeroed where they share it.
  [[nodiscard]] std::vector<std::byte> bytes(const std::vector<Tensor>& blanked = {}) const;

  /// Keeps a tensor on the host when the call runs on a GPU.
  Tensor& onHost() {
    staysOnHost_ = true;
    return *this;
  }
  [[nodiscard]] bool staysOnHost() const { return staysOnHost_; }

  /// For a GPU, this copies the memory there, and download() brings it back.
  [[nodiscard]] tadpole_array upload(int device = 0) const;
  void download() const;

 private:
  struct Memory;

  Tensor() = default;
  void allocate(std::int64_t misalignment);
  [[nodiscard]] std::int64_t byteOffset(std::int64_t element) const { return (offset_ + element) * sizeOf(type_); }

  DataType type_ = DataType::BOOL;
  Extents extents_;
  Extents strides_;
  Extents shapeInfo_;
  std::shared_ptr<Memory> memory_;
  std::int64_t offset_ = 0;
  bool staysOnHost_ = false;
};

}  // namespace tadpole::test
