// The transposed case. The index space is cut into boxes that are long both in the output's memory order and in the
// input's. Each transposed input's box is turned into a panel of scratch, over which the map loop then runs in order.
#pragma once

#include "cpu/workspace.hpp"
#include "loops/boxes.hpp"

namespace tadpole::cpu {

class PanelLayout {
 public:
  /// Whether an input is transposed, and the tiles of a walk in order would not span its fastest axis.
  static bool pays(const loops::IndexSpace& space) { return leadInput(space) >= 0; }

  PanelLayout(const loops::IndexSpace& space, bool streams);

  [[nodiscard]] const loops::Boxes& boxes() const { return boxes_; }

 private:
  friend class Panels;

  static int leadInput(const loops::IndexSpace& space);
  /// Boxes follow each other along the input's memory: reads gain more from that than streamed writes lose.
  [[nodiscard]] std::int64_t boxAt(std::int64_t turn) const;
  [[nodiscard]] bool goesThroughPanel(int input) const;

  const loops::IndexSpace* space_;
  loops::Boxes boxes_;
  /// The axes along which the leading input is one run, fastest first. They are a panel's rows, the others its columns.
  int down_[kMaxRank];
  int downRank_ = 0;
  std::int64_t rows_ = 1;
};

class Panels {
 public:
  Panels(const PanelLayout& layout, const Isa& isa);

  /// What the panels of a box are made from: its axes in the order of those inputs' memory, and null for the others.
  struct Source {
    loops::Axes axes;
    const std::byte* data[loops::kMaxOperands] = {};
  };
  [[nodiscard]] Source sourceOf(std::int64_t box) const;

  void load(std::int64_t box);
  /// The box, with its panels in place of the transposed inputs.
  [[nodiscard]] const loops::Axes& axes() const { return axes_; }
  [[nodiscard]] const loops::Operand* operands() const { return operands_; }

 private:
  void transpose(int input);

  const PanelLayout* layout_;
  const Isa* isa_;
  Workspace workspace_;
  std::int64_t* offsets_;
  std::byte* panels_[loops::kMaxOperands] = {};
  loops::Operand operands_[loops::kMaxOperands];
  loops::Axes axes_;
};

}  // namespace tadpole::cpu
