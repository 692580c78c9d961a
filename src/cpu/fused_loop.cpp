// A fused pass with reductions: cuts the index space into boxes that stay in the cache, and runs the map loop and the
// reduce loop on each, stage after stage. The cuts follow from the shape alone.
#include <array>
#include <boost/container/static_vector.hpp>

#include "cpu/results.hpp"
#include "cpu/stages.hpp"
#include "cpu/threads.hpp"
#include "loops/boxes.hpp"

namespace tadpole::cpu {
namespace {

using loops::Axes;
using loops::FusedPlan;
using loops::IndexSpace;
using loops::Instruction;
using loops::Operand;
using loops::ReducePlan;
using loops::Value;
using enum ReducePlan::Role;

/// Of a box's widest value. Smaller boxes would stay in the L1 cache, but starting their stages would cost more.
constexpr std::int64_t kBoxBytes = 48 << 10;
/// A box with whole TADs stays in the L2 cache, and its scratch within a thread's arena.
constexpr std::int64_t kMostBoxBytes = 256 << 10;
constexpr std::int64_t kMostScratchBytes = 1536 << 10;
/// Columns come in pieces of at least a cache line, and preferably in pieces long enough for the prefetcher.
constexpr std::int64_t kLeastColumns = 16;
constexpr std::int64_t kMostColumns = 1024;
constexpr std::int64_t kMostTads = 2048;

int widestOf(const FusedPlan& plan) {
  return sizeOf(std::ranges::max(plan.values, {}, [](const Value& value) { return sizeOf(value.type); }).type);
}

std::int64_t mostElementsOf(const FusedPlan& plan) {
  std::int64_t scratchBytes = 0;
  for (const Value& value : plan.values) scratchBytes += value.origin == Value::kResult ? sizeOf(value.type) : 0;
  return std::min(kMostBoxBytes / widestOf(plan), kMostScratchBytes / scratchBytes);
}

loops::Boxes boxesOf(const FusedPlan& plan) {
  const std::int64_t most = mostElementsOf(plan);
  const std::int64_t wanted = std::min(kBoxBytes / widestOf(plan), most);
  const std::int64_t length = plan.tadLength();
  loops::Boxes boxes(plan.axes);
  const std::int64_t mostColumns = plan.needsWholeTads ? std::min(most / length, kMostColumns) : kMostColumns;
  const std::int64_t columns = boxes.fill(plan.tadEnd, plan.axes.rank(), mostColumns, kLeastColumns);
  const std::int64_t rows =
      boxes.fill(plan.tadBegin, plan.tadEnd, plan.needsWholeTads ? length : std::max<std::int64_t>(wanted / columns, 1),
                 kLineBytes);
  if (rows == length) {
    boxes.fill(0, plan.tadBegin, std::clamp<std::int64_t>(wanted / (rows * columns), 1, kMostTads / columns), 1);
  }
  return boxes;
}

class FusedLoop {
 public:
  FusedLoop(const FusedPlan& plan, const Execution& execution)
      : plan_(&plan),
        execution_(execution),
        boxes_(boxesOf(plan)),
        pieces_(boxes_.count(plan.tadBegin, plan.tadEnd)),
        innerBoxes_(boxes_.count(plan.tadEnd, plan.axes.rank())),
        stages_(plan, *execution.isa, pieces_ == 1) {}

  void run() const { pieces_ == 1 ? runWhole() : runInParts(); }

 private:
  /// What one thread needs to run the stages on one box after another.
  class Worker {
   public:
    explicit Worker(const FusedLoop& loop) : loop_(&loop), plan_(loop.plan_), box_(*plan_) {
      select(0);
      for (int k = 0; k < std::ssize(plan_->values); ++k) {
        const Value& value = plan_->values[k];
        if (loop.stages_.inScratch[k])
          scratch_[k] = workspace_.take(axesOf(value.perTad).length() * sizeOf(value.type));
      }
      loops_ = workspace_.take<MapLoop>(std::ssize(loop.stages_.list));
      for (std::size_t k = 0; k < loop.stages_.list.size(); ++k) {
        const Stage& stage = loop.stages_.list[k];
        if (stage.kind == Instruction::kReduction) continue;
        const bool perTad = stage.kind == Instruction::kMapPerTad;
        IndexSpace space = box_;
        space.axes = axesOf(perTad);
        std::construct_at(loops_ + k, stage.program, space, loop.execution_, space.axes.length(), workspace_);
      }
    }

    void select(std::int64_t box) {
      std::copy_n(plan_->operands, plan_->operandCount(), box_.operands);
      loop_->boxes_.select(box, box_.axes, box_.allOperands());
      kept_ = withoutTad(box_.axes);
      scratchKept_ = kept_;
      scratchKept_.layDensely(Scratch::kPerTad);
      scratchAll_ = scratchKept_;
      for (int k = plan_->tadBegin; k < plan_->tadEnd; ++k) scratchAll_[k] = {box_.axes[k].extent, {}};
      scratchAll_.layDensely(Scratch::kPerElement);
      lookedAhead_ = 0;
      lookahead_ = {};
    }

    /// Calls reduce(plan, execution) for each reduction in its turn.
    template <class Reduce>
    void run(Reduce reduce) {
      for (std::size_t k = 0; k < loop_->stages_.list.size(); ++k) {
        const Stage& stage = loop_->stages_.list[k];
        if (stage.kind == Instruction::kReduction) {
          reduce(reductionOf(stage.instructions[0]), Execution{loop_->execution_.isa, {}, false, lookahead()});
          continue;
        }
        const bool perTad = stage.kind == Instruction::kMapPerTad;
        const Axes& axes = axesOf(perTad);
        loops_[k].run(axes, box_.operands, 0, axes.length(), {scratch_.data(), perTad ? &scratchKept_ : &scratchAll_});
      }
    }

    [[nodiscard]] const Axes& kept() const { return kept_; }
    [[nodiscard]] const Operand& operand(int k) const { return box_.operands[k]; }

   private:
    /// An input whose box is one run of memory most likely goes on in the next box. The reductions take one after
    /// another of those.
    Lookahead* lookahead() {
      for (; loop_->execution_.streams && lookahead_.next >= lookahead_.end && lookedAhead_ < box_.inputs;
           ++lookedAhead_) {
        const Operand& input = box_.operands[lookedAhead_];
        Cursor cursor;
        cursor.reset(box_.axes, lookedAhead_);
        if (input.source != loops::Source::Memory || !cursor.isOneRun() || cursor.step() != 1) continue;
        const std::int64_t bytes = cursor.runLength() * input.size();
        lookahead_ = {input.data + bytes, input.data + (2 * bytes)};
      }
      return &lookahead_;
    }

    [[nodiscard]] const Axes& axesOf(bool perTad) const { return perTad ? kept_ : box_.axes; }

    [[nodiscard]] Axes withoutTad(Axes axes) const {
      for (int k = plan_->tadBegin; k < plan_->tadEnd; ++k) axes[k].extent = 1;
      return axes;
    }

    [[nodiscard]] ReducePlan reductionOf(const Instruction& instruction) const {
      ReducePlan plan;
      plan.step = instruction.step;
      plan.operands[kY] = Operand::generated(loops::Source::Constant, plan.step.type);
      for (int k = 0; k < box_.axes.rank(); ++k) (plan_->isTadAxis(k) ? plan.tad : plan.kept).push(box_.axes[k].extent);
      for (int slot = 0; slot <= instruction.inputs; ++slot) {
        const int role = slot == instruction.inputs ? kZ : slot;
        const Value& value = plan_->values[instruction.values[slot]];
        const bool isInput = value.origin == Value::kInput;
        plan.operands[role] =
            isInput ? box_.operands[value.operand] : Operand::memory(scratch_[instruction.values[slot]], value.type);
        const Axes& axes = isInput ? box_.axes : scratchAll_;
        const int strides = isInput ? value.operand : int{Scratch::slotOf(value)};
        for (int k = 0, kept = 0; k < axes.rank(); ++k) {
          (plan_->isTadAxis(k) ? plan.tad[k - plan_->tadBegin] : plan.kept[kept++]).strides[role] =
              axes[k].strides[strides];
        }
      }
      mergeAxes(plan.kept, ReducePlan::kOperands);
      mergeAxes(plan.tad, ReducePlan::kOperands);
      return plan;
    }

    const FusedLoop* loop_;
    const FusedPlan* plan_;
    Workspace workspace_;
    IndexSpace box_;
    /// The box with unit TADs, and the strides of scratch over that and over the whole box.
    Axes kept_, scratchKept_, scratchAll_;
    std::array<std::byte*, loops::kMaxValues> scratch_{};
    Lookahead lookahead_{};
    /// The inputs that have had their turn at it.
    int lookedAhead_ = 0;
    /// By stage.
    MapLoop* loops_;
  };

  /// A reduction whose TADs are cut into parts.
  struct Parted {
    const Instruction* instruction;
    const ReduceKernels* kernels;
    PartialStates states;
  };
  using PartedReductions = boost::container::static_vector<Parted, loops::kMaxReductions>;

  /// Calls body(worker, item) for each item below `items`.
  template <class Body>
  void forEach(std::int64_t items, Team team, const Body& body) const {
    parallelRanges(team, items, 1, [&](std::int64_t begin, std::int64_t end) {
      Worker worker(*this);
      for (std::int64_t item = begin; item < end; ++item) body(worker, item);
      if (execution_.streams) execution_.isa->finishStreaming();
    });
  }

  void runWhole() const {
    forEach(boxes_.count(), execution_.team, [](Worker& worker, std::int64_t box) {
      worker.select(box);
      worker.run(runReduction);
    });
  }

  /// A batch is the boxes that have the same TADs, and each of them has one piece of those.
  [[nodiscard]] std::int64_t boxOf(std::int64_t batch, std::int64_t piece) const {
    return ((((batch / innerBoxes_) * pieces_) + piece) * innerBoxes_) + (batch % innerBoxes_);
  }

  static void reducePiece(Worker& worker, const PartedReductions& reductions, std::int64_t batch, std::int64_t part,
                          bool isFirst) {
    const Parted* reduction = reductions.data();
    worker.run([&](const ReducePlan& plan, const Execution& execution) {
      const ReduceKernels& kernels = *reduction->kernels;
      const std::int64_t tads = plan.kept.length();
      const States total = reduction++->states.of(batch, part);
      Workspace workspace;
      const States piece = isFirst ? total : takeStates(kernels, roundUp(tads, kStateGroup), workspace);
      kernels.start(piece, tads);
      collectStates(plan, execution, piece);
      if (!isFirst) kernels.merge(total, piece, tads, 1, 0);
    });
  }

  void runInParts() const {
    const std::int64_t batches = boxes_.count() / pieces_;
    const std::int64_t parts = std::clamp<std::int64_t>(pieces_ * boxes_.size() / kLeastPartElements, 1,
                                                        std::min(pieces_, ceilDiv(kWantedTasks, batches)));
    std::int64_t tads = 1;
    for (int k = 0; k < plan_->axes.rank(); ++k) tads *= plan_->isTadAxis(k) ? 1 : boxes_.extent(k);
    PartedReductions reductions;
    for (const Instruction& instruction : plan_->instructions) {
      if (instruction.kind != Instruction::kReduction) continue;
      const ReduceKernels* kernels = execution_.isa->findReduceKernels(instruction.step.op, instruction.step.type);
      reductions.push_back({&instruction, kernels, {*kernels, batches, parts, tads}});
    }

    forEach(batches * parts, execution_.team, [&](Worker& worker, std::int64_t item) {
      const std::int64_t batch = item % batches;
      const std::int64_t part = item / batches;
      const std::int64_t first = pieces_ * part / parts;
      for (std::int64_t piece = first; piece < pieces_ * (part + 1) / parts; ++piece) {
        worker.select(boxOf(batch, piece));
        reducePiece(worker, reductions, batch, part, piece == first);
      }
    });
    const Team team = execution_.team.forWork(reductions[0].states.bytes());
    forEach(batches, team, [&](Worker& worker, std::int64_t batch) {
      worker.select(boxOf(batch, 0));
      for (const auto& [instruction, kernels, states] : reductions) {
        const int output = plan_->outputOf(instruction->written()[0]);
        ResultWriter(*execution_.isa, *kernels, instruction->step, plan_->tadLength(), plan_->operands[output].type,
                     tads)
            .write(states.merge(batch, worker.kept().length()), worker.operand(output), worker.kept(), output);
      }
    });
  }

  const FusedPlan* plan_;
  Execution execution_;
  loops::Boxes boxes_;
  /// The boxes along one TAD, and along the inner axes.
  std::int64_t pieces_, innerBoxes_;
  Stages stages_;
};

}  // namespace

bool canRun(const FusedPlan& plan) {
  return !plan.needsWholeTads || plan.tadLength() <= mostElementsOf(plan) / std::min(plan.innerLength(), kLeastColumns);
}

void runFused(const FusedPlan& plan, const Execution& execution) {
  if (plan.reduces()) return FusedLoop(plan, execution).run();
  runProgram(Stages(plan, *execution.isa, true).list[0].program, plan, execution);
}

}  // namespace tadpole::cpu
