// From the states of reductions to their results.
#pragma once

#include <cstring>
#include <memory>

#include "cpu/tiles.hpp"
#include "loops/backends.hpp"

namespace tadpole::cpu {

/// With fewer batches of TADs than this, TADs are cut into parts, as far as each keeps kLeastPartElements.
inline constexpr std::int64_t kWantedTasks = 256;
inline constexpr std::int64_t kLeastPartElements = 32 << 10;

/// From memory, each of a task's streams needs as many.
inline std::int64_t leastElementsOfTask(bool streams) { return (streams ? kReadStreams : 1) * kLeastPartElements; }

inline States takeStates(const ReduceKernels& kernels, std::int64_t count, Workspace& workspace) {
  const std::int64_t planeBytes = ((count * kernels.slotSize) + kSlackBytes + kLineBytes) & -kLineBytes;
  return {workspace.take(kernels.slots * planeBytes), planeBytes, kernels.slotSize};
}

inline void copyStates(const ReduceKernels& kernels, States from, States to, std::int64_t count) {
  for (int slot = 0; slot < kernels.slots; ++slot)
    std::memmove(to.plane(slot), from.plane(slot), count * from.slotSize);
}

/// The states of each part of each batch of up to `tads` TADs.
class PartialStates {
 public:
  PartialStates(const ReduceKernels& kernels, std::int64_t batches, std::int64_t parts, std::int64_t tads)
      : kernels_(&kernels),
        parts_(parts),
        pitch_(roundUp(tads, kStateGroup)),
        planeBytes_(batches * parts * pitch_ * kernels.slotSize),
        memory_(allocate(bytes()), release) {}

  [[nodiscard]] std::int64_t bytes() const { return planeBytes_ * kernels_->slots; }

  [[nodiscard]] States of(std::int64_t batch, std::int64_t part) const {
    const States all{static_cast<std::byte*>(memory_.get()), planeBytes_, kernels_->slotSize};
    return all.from(((batch * parts_) + part) * pitch_);
  }

  /// Merges a batch's parts, in order.
  [[nodiscard]] States merge(std::int64_t batch, std::int64_t tads) const {
    kernels_->merge(of(batch, 0), of(batch, 1), tads, parts_ - 1, pitch_);
    return of(batch, 0);
  }

 private:
  const ReduceKernels* kernels_;
  std::int64_t parts_, pitch_, planeBytes_;
  std::unique_ptr<void, decltype(&release)> memory_;
};

/// Finishes batches of up to `tads` TADs of `length` elements.
class ResultWriter {
 public:
  ResultWriter(const Isa& isa, const ReduceKernels& kernels, const loops::Step& step, std::int64_t length,
               DataType outputType, std::int64_t tads)
      : kernels_(&kernels), constants_(&step.constants), length_(static_cast<double>(length)) {
    writer_.open(isa, kernels.resultType, outputType, tads, workspace_);
  }

  /// The states are in c order over `kept`.
  void write(States states, const loops::Operand& output, const loops::Axes& kept, int slot, bool streams = false) {
    const std::int64_t tads = kept.length();
    writer_.seek(output, kept, slot, 0, streams);
    void* results = writer_.target(tads);
    kernels_->finish(states, tads, length_, *constants_, results);
    writer_.write(results, tads);
  }

 private:
  const ReduceKernels* kernels_;
  const ops::Constants* constants_;
  double length_;
  Workspace workspace_;
  TileWriter writer_;
};

}  // namespace tadpole::cpu
