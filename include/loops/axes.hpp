// An index space, and how each operand of a call lies over it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>

#include "../helpers/shape_info.hpp"
#include "../ops/op.hpp"

namespace tadpole::loops {

inline constexpr int kMaxInputs = 7;
inline constexpr int kMaxOutputs = 3;
inline constexpr int kMaxOperands = kMaxInputs + kMaxOutputs;

/// Where an operand's elements come from. All but Memory are made on the fly from the element's offset.
enum class Source : std::uint8_t {
  Memory,
  Constant,  ///< `origin` holds the bits of the one value
  Position,  ///< the offset itself
  Uniform,   ///< u(offset)
  Normal     ///< g(offset)
};

struct Operand {
  std::byte* data;      ///< Memory: the element at coordinates 0
  std::int64_t origin;  ///< Position, Uniform and Normal: the offset of the element at coordinates 0
  DataType type;
  Source source;
  ops::Reading reading;

  static Operand memory(void* data, DataType type) {
    return {static_cast<std::byte*>(data), 0, type, Source::Memory, ops::Reading::Value};
  }
  static Operand generated(Source source, DataType type, std::int64_t origin = 0) {
    return {nullptr, origin, type, source, ops::Reading::Value};
  }

  [[nodiscard]] int size() const { return sizeOf(type); }

  /// Moves coordinates 0 by this many elements.
  void shift(std::int64_t elements) {
    if (source == Source::Memory) {
      data += elements * size();
    } else {
      origin += elements;
    }
  }
};

struct Axis {
  std::int64_t extent;
  std::int64_t strides[kMaxOperands];  ///< in elements; 0 where an operand is broadcast
};

/// Up to 32 axes, the slowest first. It costs only what it holds, since every call builds some.
class Axes {
 public:
  Axes() {}  // NOLINT(modernize-use-equals-default): "= default" would let `Axes{}` zero all 32.
  Axes(const Axes& other) : rank_(other.rank_) { std::copy_n(other.axes_, rank_, axes_); }
  Axes& operator=(const Axes& other) {
    if (this != &other) std::copy_n(other.axes_, rank_ = other.rank_, axes_);
    return *this;
  }
  ~Axes() = default;

  [[nodiscard]] int rank() const { return rank_; }
  Axis& operator[](int axis) { return axes_[axis]; }
  const Axis& operator[](int axis) const { return axes_[axis]; }
  Axis* begin() { return axes_; }
  Axis* end() { return axes_ + rank_; }
  [[nodiscard]] const Axis* begin() const { return axes_; }
  [[nodiscard]] const Axis* end() const { return axes_ + rank_; }
  Axis& back() { return axes_[rank_ - 1]; }
  [[nodiscard]] const Axis& back() const { return axes_[rank_ - 1]; }

  Axis& push(const Axis& axis) { return axes_[rank_++] = axis; }
  /// Adds an axis along which every operand is broadcast.
  Axis& push(std::int64_t extent) { return push({extent, {}}); }
  void truncate(int rank) { rank_ = rank; }

  /// Of the axes [first, last).
  [[nodiscard]] std::int64_t length(int first, int last) const {
    std::int64_t product = 1;
    for (int axis = first; axis < last; ++axis) product *= axes_[axis].extent;
    return product;
  }
  [[nodiscard]] std::int64_t length() const { return length(0, rank_); }

  /// Lays an operand over these axes in c order, `step` elements apart.
  void layDensely(int operand, std::int64_t step = 1) {
    for (int axis = rank_ - 1; axis >= 0; --axis) {
      axes_[axis].strides[operand] = step;
      step *= axes_[axis].extent;
    }
  }
  void broadcast(int operand) { layDensely(operand, 0); }

  /// How many distinct elements an operand has here.
  [[nodiscard]] std::int64_t footprint(int operand) const {
    std::int64_t product = 1;
    for (const Axis& axis : *this) product *= axis.strides[operand] == 0 ? 1 : axis.extent;
    return product;
  }

 private:
  int rank_ = 0;
  Axis axes_[kMaxRank];
};

/// Whether `outer` and `inner` walk an operand as one axis would.
inline bool continues(const Axis& outer, const Axis& inner, int operand) {
  return outer.strides[operand] == inner.strides[operand] * inner.extent;
}

/// Drops unit axes, and joins neighbours that the first `operands` operands all walk as one. Leaves at least one axis.
inline void mergeAxes(Axes& axes, int operands) {
  int rank = 0;
  for (const Axis& axis : axes) {
    if (axis.extent == 1) continue;
    bool joins = rank > 0;
    for (int operand = 0; joins && operand < operands; ++operand) joins = continues(axes[rank - 1], axis, operand);
    if (joins) {
      axes[rank - 1].extent *= axis.extent;
      std::copy_n(axis.strides, kMaxOperands, axes[rank - 1].strides);
    } else if (&axes[rank++] != &axis) {
      axes[rank - 1] = axis;
    }
  }
  axes.truncate(rank);
  if (rank == 0) axes.push(1);
}

/// Orders the axes by falling `key(axis)`, keeping the order of ties. There are few, so it inserts.
template <class Key>
void sortAxes(Axes& axes, Key key) {
  for (int next = 1; next < axes.rank(); ++next) {
    for (int axis = next; axis > 0 && key(axes[axis - 1]) < key(axes[axis]); --axis) {
      std::swap(axes[axis - 1], axes[axis]);
    }
  }
}

/// Reverses each axis along which operand `lead` runs backwards.
inline void walkForwards(Axes& axes, std::span<Operand> operands, int lead) {
  for (Axis& axis : axes) {
    if (axis.strides[lead] >= 0) continue;
    for (std::size_t operand = 0; operand < operands.size(); ++operand) {
      operands[operand].shift((axis.extent - 1) * axis.strides[operand]);
      axis.strides[operand] = -axis.strides[operand];
    }
  }
}

}  // namespace tadpole::loops
