// Macros that turn a list of types or an op table into a switch or into instantiations.
#pragma once

#include "data_type.hpp"

/// Runs the statement that follows TYPES with ALIAS naming the C++ type of `type`. Does nothing for a type outside
/// TYPES.
///
///     BUILD_SINGLE_SELECTOR(type, T, TADPOLE_COMMON_TYPES, return sizeof(T));
#define BUILD_SINGLE_SELECTOR(type, ALIAS, TYPES, ...)                      \
  switch (type) {                                                           \
    BOOST_PP_SEQ_FOR_EACH(TADPOLE_TYPE_CASE, (ALIAS, (__VA_ARGS__)), TYPES) \
    default:                                                                \
      break;                                                                \
  }
#define TADPOLE_TYPE_CASE(r, data, row)                        \
  case TADPOLE_TYPE_ENUM(row): {                               \
    using BOOST_PP_TUPLE_ELEM(0, data) = TADPOLE_TYPE_OF(row); \
    TADPOLE_STATEMENT(BOOST_PP_TUPLE_ELEM(1, data));           \
  } break;
#define TADPOLE_STATEMENT(parenthesised) BOOST_PP_REM parenthesised

/// Writes `PREFIX<T> SUFFIX;` for each type.
///
///     BUILD_SINGLE_TEMPLATE(template void fill, (void*, int), TADPOLE_COMMON_TYPES)
#define BUILD_SINGLE_TEMPLATE(PREFIX, SUFFIX, TYPES) BOOST_PP_SEQ_FOR_EACH(TADPOLE_INSTANCE, (PREFIX, SUFFIX), TYPES)
#define TADPOLE_INSTANCE(r, data, row) BOOST_PP_TUPLE_ELEM(0, data)<TADPOLE_TYPE_OF(row)> BOOST_PP_TUPLE_ELEM(1, data);

/// Writes `PREFIX<X, Z> SUFFIX;` for each pair of types.
#define BUILD_DOUBLE_TEMPLATE(PREFIX, SUFFIX, X_TYPES, Z_TYPES) \
  BOOST_PP_SEQ_FOR_EACH_PRODUCT(TADPOLE_PAIR_INSTANCE, (((PREFIX, SUFFIX)))(X_TYPES)(Z_TYPES))
#define TADPOLE_PAIR_INSTANCE(r, product)                                                                              \
  BOOST_PP_TUPLE_ELEM(                                                                                                 \
      0,                                                                                                               \
      BOOST_PP_SEQ_ELEM(                                                                                               \
          0, product))<TADPOLE_TYPE_OF(BOOST_PP_SEQ_ELEM(1, product)), TADPOLE_TYPE_OF(BOOST_PP_SEQ_ELEM(2, product))> \
      BOOST_PP_TUPLE_ELEM(1, BOOST_PP_SEQ_ELEM(0, product));

/// Runs the statement that follows TABLE with `Op` naming the struct of row `kOpNum`, and `Accepted` its types. Does
/// nothing for a number outside TABLE.
#define DISPATCH_BY_OPNUM(opNum, TABLE, ...)                     \
  switch (opNum) {                                               \
    BOOST_PP_SEQ_FOR_EACH(TADPOLE_OP_CASE, (__VA_ARGS__), TABLE) \
    default:                                                     \
      break;                                                     \
  }
#define TADPOLE_OP_CASE(r, statement, row)                                       \
  case BOOST_PP_TUPLE_ELEM(0, row): {                                            \
    [[maybe_unused]] constexpr int kOpNum = BOOST_PP_TUPLE_ELEM(0, row);         \
    using Op = tadpole::ops::BOOST_PP_TUPLE_ELEM(1, row);                        \
    using Accepted [[maybe_unused]] = tadpole::ops::BOOST_PP_TUPLE_ELEM(2, row); \
    TADPOLE_STATEMENT(statement);                                                \
  } break;
