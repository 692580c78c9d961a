#pragma once

#include "families.hpp"
#include "op.hpp"
#include "random/operands.hpp"
#include "reduce/reduction.hpp"

namespace tadpole::ops {

/// A table row and what its struct declares, for code that is no template.
struct Row {
  OpId id;
  const char* name;
  /// The same for rows that list the same struct.
  std::uint64_t identity;
  const Spec* spec;
  TypeSet types;
  int inputs;
  int outputs = 1;
  void (*prepare)(const Params&) = nullptr;
  /// Field ops: how many of the inputs are vector fields of 2 or 3 arrays.
  int vectorFields = 0;
  const random::RandomOperands* random = nullptr;
  reduce::Pivot pivot = reduce::Pivot::None;
  double ofNothing = 0;
  /// Its state holds a count or a position.
  bool counts = false;
  bool needsElements = false;
  bool hasEpilogue = false;
};

}  // namespace tadpole::ops
