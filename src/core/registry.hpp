// The op tables, by number and by name.
#pragma once

#include <cstdint>

#include "ops/row.hpp"

namespace tadpole::core {

struct Entry : ops::Row {
  /// The first row with the same struct and types.
  ops::OpId kernel;
  /// See loops::Step.
  int cost;
};

/// Throws for a number that no table has.
const Entry& findOp(std::int32_t family, std::int32_t opNum);
const char* familyName(ops::Family family);
const char* nameOf(ops::TypeSet types);

}  // namespace tadpole::core
