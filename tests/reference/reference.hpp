// A plain definition of every op, in long double and 128-bit integers. It shares no code with the op structs.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "reference/numbers.hpp"

namespace tadpole::test {

/// A mathematical result, and how far from it the compute type's result may lie.
struct Expected {
  Real value;
  Real tolerance = 0;
};

/// One element's operands. The params have been rounded to the compute type if that is a float.
struct Element {
  Real x, y;
  const Values& inputs;
  const Values& p;
  DataType type;
  /// Which of the op's outputs is wanted.
  int output;
};

/// A formula's value, and its largest term where that is not the value itself.
struct Terms {
  Terms(Real result, Real largestTerm = 0) : value(result), largest(largestTerm) {}  // NOLINT(*-explicit-*)
  Real value;
  Real largest;
};

/// In ULP of the compute type. A compound op also gets the effect of one ULP in each input.
inline constexpr Real kExact = 0;
inline constexpr Real kRounded = 0.5;
inline constexpr Real kElementary = 4;
inline constexpr Real kCompound = 16;

struct MapReference {
  Real ulps;
  Terms (*real)(const Element&);
  /// For integer types, before wrapping. Without it, `real` serves them too.
  Whole (*whole)(Whole x, Whole y, const Element&) = nullptr;
  /// Params that suit every compute type.
  std::vector<double> params = {};  // NOLINT(readability-redundant-member-init): lets rows leave it out.
};

using MapReferences = std::map<std::string, MapReference>;
const MapReferences& binaryReferences();
const MapReferences& unaryReferences();
const MapReferences& fieldReferences();

Expected evaluate(const MapReference& reference, Values inputs, const Values& params, DataType type, int output = 0);

struct Tad {
  const Values& x;
  const Values& y;
  const Values& p;
  DataType type;
};

struct ReduceReference {
  /// One result, or one for each element of the TAD.
  std::vector<Expected> (*results)(const Tad&);
  std::vector<double> params = {};  // NOLINT(readability-redundant-member-init): lets rows leave it out.
};
const std::map<std::string, ReduceReference>& reduceReferences();

/// cond(v, c, eps, mode).
bool condition(Real v, Real c, Real eps, Real mode);

/// P(a, x), or with `upper` its complement.
Real regularisedGamma(Real a, Real x, bool upper);

}  // namespace tadpole::test
