// Works out from the rules of docs/calls.md what any call must give, and compares a backend with that.
#pragma once

#include <optional>

#include "reference/reference.hpp"
#include "support/backend.hpp"

namespace tadpole::test {

bool isMap(const OpRow& row);
bool givesBool(const OpRow& row);
/// Whether z has x's shape although the op reduces.
bool mapsTads(const OpRow& row);

/// Null where there is none.
const MapReference* mapReferenceOf(const OpRow& row);
const ReduceReference* reduceReferenceOf(const OpRow& row);

/// Bit k is set if the list names axis k.
std::uint64_t spannedAxes(const Extents& dimensions, std::size_t rank);
/// The extents of the axes in `axes`.
Extents extentsOf(const Extents& extents, std::uint64_t axes);

/// Nothing if the op does not accept the operands' types.
std::optional<DataType> computeTypeOf(const Request& request);

/// The least and the greatest that each element of an output may be, for a call whose types the op accepts. An element
/// that may be anything has a greatest value below its least.
std::pair<Values, Values> admittedRange(const Request& request, int output);

/// Runs a call whose shapes fit. It must give the reference's values and write nothing else, or be refused for its
/// types.
testing::AssertionResult matchesReference(const BackendTest& backend, const Request& request);

}  // namespace tadpole::test
