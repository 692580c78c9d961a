// Every table, as one array of plain rows.
#pragma once

#include <string_view>

#include "families.hpp"
#include "row.hpp"
#include "tables/binary.hpp"
#include "tables/reduce.hpp"
#include "tables/special.hpp"
#include "tables/unary.hpp"

#define TADPOLE_MAP_CASES(op, ...) \
  TADPOLE_BINARY_CASES(op, __VA_ARGS__) TADPOLE_UNARY_CASES(op, __VA_ARGS__) TADPOLE_SPECIAL_CASES(op, __VA_ARGS__)

namespace tadpole::ops {

/// A hash of the struct's name, which an alias shares. The address of a member would do, but comparing two is no
/// constant expression under the sanitizers.
template <class Op>
constexpr std::uint64_t identityOf() {
  std::uint64_t hash = 0;
  for (const char letter : std::string_view(__PRETTY_FUNCTION__))
    hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3U;
  return hash;
}

template <class Op>
constexpr Row makeRow(OpId id, std::string_view qualifiedName, TypeSet types) {
  Row row{.id = id,
          .name = qualifiedName.data() + qualifiedName.rfind(':') + 1,
          .identity = identityOf<Op>(),
          .spec = &Op::kSpec,
          .types = types,
          .inputs = Op::kInputs};
  if constexpr (requires { &Op::prepare; }) row.prepare = &Op::prepare;
  if constexpr (requires { Op::kFields; }) row.vectorFields = Op::kFields;
  if constexpr (requires { Op::kOperands; }) row.random = &Op::kOperands;
  if constexpr (requires { Op::kOutputs; }) row.outputs = Op::kOutputs;
  if constexpr (requires { Op::kPivot; }) {
    row.pivot = Op::kPivot;
    row.ofNothing = Op::kOfNothing;
    using State = typename Op::template State<float>;
    row.counts = reduce::IsSelection<Op> || std::same_as<State, reduce::Count<float>>;
  }
  if constexpr (reduce::IsSelection<Op>) row.needsElements = !Op::kMayMiss;
  if constexpr (requires { typename Op::Epilogue; }) row.hasEpilogue = true;
  return row;
}

#define TADPOLE_ROW(r, family, i, row)                                                 \
  makeRow<BOOST_PP_TUPLE_ELEM(1, row)>({Family::family, BOOST_PP_TUPLE_ELEM(0, row)},  \
                                       BOOST_PP_STRINGIZE(BOOST_PP_TUPLE_ELEM(1, row)), \
                                                          BOOST_PP_TUPLE_ELEM(2, row)::kSet),
#define TADPOLE_FAMILY_ROWS(r, _, family) \
  BOOST_PP_SEQ_FOR_EACH_I_R(r, TADPOLE_ROW, BOOST_PP_TUPLE_ELEM(0, family), BOOST_PP_TUPLE_ELEM(2, family))
inline constexpr Row kRows[] = {BOOST_PP_SEQ_FOR_EACH(TADPOLE_FAMILY_ROWS, _, TADPOLE_FAMILIES)};
#undef TADPOLE_FAMILY_ROWS
#undef TADPOLE_ROW

/// The row that stands for all rows with this struct and these types, so that a backend instantiates each once.
constexpr OpId firstRowWith(std::uint64_t identity, TypeSet types) {
  const Row* row = kRows;
  while (row->identity != identity || row->types != types) ++row;
  return row->id;
}

template <class Op, class Accepted>
constexpr OpId firstRowOf() {
  return firstRowWith(identityOf<Op>(), Accepted::kSet);
}

template <class Op, class Accepted, Family F, int OpNum>
inline constexpr bool kIsFirstRow = firstRowOf<Op, Accepted>() == OpId{F, OpNum};

}  // namespace tadpole::ops
