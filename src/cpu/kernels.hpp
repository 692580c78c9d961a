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

/// One operand of a Panel: element r of TAD t is at t * tadStep + r * step.
struct PanelOperand {
  const void* data;
  std::int64_t tadStep;
  std::int64_t step;
};

/// Work for a reduce kernel: `length` elements of each of some TADs, which have a state each. The lanes lie along a TAD
/// in rows, and across the TADs in columns. That step is 1, or 0 where one line serves for all, and at least a line can
/// be read.
///
/// For an index op, y's steps count positions. In rows they start at `firstPosition`; in columns y holds those of the
/// first elements.
struct Panel {
  PanelOperand x, y;
  std::int64_t tads;
  std::int64_t length;
  std::int64_t firstPosition = 0;
  /// The rows are long runs of memory, which are best read in this many places at a time.
  int streams = 1;
  /// 0 if the rows are the runs of one TAD, and share its state.
  int stateStep = 1;
  /// Memory that will be wanted next: the kernel prefetches `aheadStep` bytes of it for each line that it reads.
  const std::byte* ahead = nullptr;
  std::int64_t aheadStep = 0;
};

struct ReduceKernels {
  void (*start)(States states, std::int64_t count);
  using Accumulate = void (*)(const Panel& panel, States states, const ops::Constants& constants);
  Accumulate rows;
  /// With fewer TADs than lanes, it spoils the states after theirs.
  Accumulate columns;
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
  void (*scatterColumns)(const void* from, void* to, const Grid& grid, const std::int64_t* offsets);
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
  /// For tiles of a 16-bit float, and perhaps a constant y that is a float. `run` is null for most ops.
  MapKernel (*findHalfKernel)(ops::OpId op, DataType type, bool constantY);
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
