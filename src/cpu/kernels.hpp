// What src/cpu/isa builds once per ISA: kernels, which know an op and no layout, and movers, which know no op.
#pragma once

#include <cstddef>
#include <cstdint>

#include "loops/plan.hpp"

namespace tadpole::cpu {

/// Map kernels and converters work on whole blocks of this many elements. They have no scalar tail, which could round
/// differently from the body.
inline constexpr std::int64_t kBlock = 32;
inline constexpr std::int64_t kLineBytes = 64;

/// A core reads memory fastest from several places in turn, a short piece at a time. On Zen 3, four places give a
/// quarter more than one with pieces of 1 KiB, and nothing more with pieces of 4 KiB.
inline constexpr int kReadStreams = 4;
inline constexpr std::int64_t kStreamPieceBytes = 1024;

constexpr std::int64_t blocksOf(std::int64_t elements) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(elements + kBlock - 1) / kBlock);
}

struct MapTile {
  const void* inputs[loops::kMaxInputs];
  /// An output may be an input.
  void* outputs[loops::kMaxOutputs];
  std::int64_t blocks;
  bool uniformY;
};

struct MapKernel {
  void (*run)(const MapTile&, const ops::Constants&);
  DataType resultType;
};

/// Reduction states side by side, one plane for each of their slots.
struct States {
  std::byte* data;
  std::int64_t planeBytes;
  int slotSize;

  [[nodiscard]] States from(std::int64_t state) const { return {data + (state * slotSize), planeBytes, slotSize}; }
  [[nodiscard]] std::byte* plane(int slot) const { return data + (slot * planeBytes); }
};

/// States are started, merged and finished in whole groups of this many.
inline constexpr std::int64_t kStateGroup = 16;

/// The lanes of a reduce kernel: a cache line of elements.
constexpr std::int64_t lanesOf(int elementSize) { return kLineBytes / elementSize; }

/// One operand of a Panel. Steps count elements.
struct PanelOperand {
  const void* data;
  std::int64_t groupStep;
  std::int64_t rowStep;
  /// Where a group's tail row starts.
  std::int64_t tailOffset;
};

/// Work for a reduce kernel. Each group has one state per lane, which takes in that lane of each of the group's rows.
/// For an index op, y holds the position of each lane in the first row, and its steps count positions.
struct Panel {
  PanelOperand x, y;
  std::int64_t groups;
  std::int64_t rows;
  /// The lanes that take in one more row, the tail.
  int tailBegin, tailEnd;
  /// The groups are long runs of memory, which are best read this many at a time.
  int streams = 1;
  /// The groups are consecutive parts of one TAD, and share its states.
  bool shared = false;
  /// Memory that will be wanted next: the kernel prefetches `aheadStep` bytes of it for each row of a group.
  const std::byte* ahead = nullptr;
  std::int64_t aheadStep = 0;
};

struct ReduceKernels {
  void (*start)(States states, std::int64_t count);
  void (*accumulate)(const Panel& panel, States states, const ops::Constants& constants);
  /// Merges from[k * step + i] into into[i], for each k below `rows` in turn and each i below `count`.
  void (*merge)(States into, States from, std::int64_t count, std::int64_t rows, std::int64_t step);
  void (*finish)(States states, std::int64_t count, double length, const ops::Constants& constants, void* results);
  int slots;
  int slotSize;
  DataType resultType;
};

using Converter = void (*)(const void* from, void* to, std::int64_t blocks);

/// Rows and columns of an operand. Strides count elements.
struct Grid {
  std::int64_t rows, columns;
  std::int64_t rowStride, columnStride;
};

/// Movers may write this far past the end of a row of scratch. They fill rows in rising order.
inline constexpr std::int64_t kSlackBytes = 64;

/// The movers for one element size. A `pitch` is the distance between rows of scratch, in elements.
struct Movers {
  void (*gather)(const void* from, const Grid& grid, void* to, std::int64_t pitch);
  /// As gather, with column c at offsets[c] instead of at a stride.
  void (*gatherColumns)(const void* from, const Grid& grid, const std::int64_t* offsets, void* to, std::int64_t pitch);
  void (*scatter)(const void* from, void* to, const Grid& grid);
};

/// One more than the largest DataType code.
inline constexpr int kTypeCodes = 18;

struct Converters {
  /// Null where the bits stay as they are.
  Converter value[kTypeCodes][kTypeCodes];
  /// To UINT8, as ops::Reading::ShiftCount describes.
  Converter shiftCount[kTypeCodes];
};

struct Isa {
  const char* name;
  /// `run` is null for the identity, which needs no kernel.
  MapKernel (*findMapKernel)(ops::OpId op, DataType type);
  const ReduceKernels* (*findReduceKernels)(ops::OpId op, DataType type);
  const Converters* converters;
  /// By the logarithm of the element size.
  const Movers* moversBySize;
  /// Fills scratch from an operand that is not in memory.
  void (*generate)(const loops::Operand& operand, ops::random::Generator generator, const Grid& grid, void* to,
                   std::int64_t pitch);
  /// Copies past the caches. The stores need finishStreaming() before another thread can rely on them.
  void (*stream)(const void* from, void* to, std::int64_t bytes);
  void (*finishStreaming)();

  [[nodiscard]] const Movers& movers(int size) const { return moversBySize[__builtin_ctz(size)]; }
  [[nodiscard]] Converter converter(DataType from, DataType to) const {
    return converters->value[static_cast<int>(from)][static_cast<int>(to)];
  }
};

/// Throws if TADPOLE_ISA names one that this processor lacks.
const Isa& activeIsa();

}  // namespace tadpole::cpu
