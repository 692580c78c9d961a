// New arrays for the results of calls.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "ndarray.hpp"

namespace tadpole {

namespace detail {

inline DataType dataTypeOf(const tadpole_array& array) {
  const auto type = ShapeView(array.shapeInfo).dataType();
  if (!type) throw Error("an operand's options word names no common type");
  return *type;
}

inline DataType resultType(std::int32_t family, std::int32_t opNum, List<tadpole_array> inputs,
                           std::span<const double> params) {
  const DataType x = dataTypeOf(inputs.front());
  const DataType y = dataTypeOf(inputs.back());
  DataType both = y;
  for (const tadpole_array& input : inputs.subspan(family == TADPOLE_FIELD && opNum == TADPOLE_FIELD_Where ? 1 : 0))
    both = promote(both, dataTypeOf(input));
  switch (family) {
    case TADPOLE_SCALAR_BOOL:
    case TADPOLE_PAIRWISE_BOOL:
    case TADPOLE_BROADCAST_BOOL:
    case TADPOLE_TRANSFORM_BOOL:
    case TADPOLE_REDUCE_BOOL:
    case TADPOLE_IS_MAX:
      return DataType::BOOL;
    case TADPOLE_REDUCE_LONG:
    case TADPOLE_INDEX_REDUCE:
      return DataType::INT64;
    case TADPOLE_SCALAR:
    case TADPOLE_SCALAR_INT:
      return isFloat(x) || (isInteger(x) && !isFloat(y)) ? x : both;
    case TADPOLE_REDUCE_SAME:
      if (isFloat(x) ||
          (opNum != TADPOLE_REDUCE_SAME_Sum && opNum != TADPOLE_REDUCE_SAME_Prod && opNum != TADPOLE_REDUCE_SAME_ASum))
        return x;
      return x == DataType::UINT64 ? x : DataType::INT64;
    case TADPOLE_TRANSFORM_SAME: {
      const auto isFraction = [](double bound) { return std::trunc(bound) != bound; };
      const bool widens = opNum == TADPOLE_TRANSFORM_SAME_ClipByValue && std::ranges::any_of(params, isFraction);
      return widens && !isFloat(x) ? DataType::DOUBLE : x;
    }
    case TADPOLE_TRANSFORM_FLOAT:
    case TADPOLE_TRANSFORM_STRICT:
    case TADPOLE_SOFTMAX:
      if (isFloat(x)) return x;
      return sizeOf(x) < 4 ? DataType::FLOAT32 : DataType::DOUBLE;
    case TADPOLE_REDUCE_FLOAT:
    case TADPOLE_REDUCE3:
    case TADPOLE_SUMMARY_STATS:
      return isFloat(both) ? both : DataType::DOUBLE;
    default:
      return both;
  }
}

/// Where the inputs do not fit together, some shape is given, and the call itself then names the fault.
inline std::vector<std::int64_t> resultExtents(std::int32_t family, std::int32_t opNum, List<tadpole_array> inputs,
                                               std::span<const std::int64_t> dimensions, bool keepsAxes = false) {
  const auto extentsOf = [](const tadpole_array& input) { return ShapeView(input.shapeInfo).extents(); };
  const auto rankOf = [&](const tadpole_array& input) { return extentsOf(input).size(); };
  const auto longest =
      extentsOf(family <= TADPOLE_SCALAR_INT ? inputs.front() : *std::ranges::max_element(inputs, {}, rankOf));
  std::vector<std::int64_t> extents(longest.begin(), longest.end());
  if ((family > TADPOLE_SCALAR_INT && family <= TADPOLE_BROADCAST_INT && dimensions.empty()) ||
      family == TADPOLE_FIELD) {
    for (const tadpole_array& input : inputs) {
      const auto shorter = extentsOf(input);
      std::transform(shorter.rbegin(), shorter.rend(), extents.rbegin(), extents.rbegin(),
                     [](std::int64_t other, std::int64_t own) { return own == 1 ? other : own; });
    }
  }
  if ((family >= TADPOLE_REDUCE_FLOAT && family <= TADPOLE_SUMMARY_STATS) ||
      (family == TADPOLE_SOFTMAX && opNum == TADPOLE_SOFTMAX_LogSumExp)) {
    const AxisSet reduced = tadAxes(dimensions, static_cast<int>(longest.size()));
    extents.clear();
    for (int axis = 0; axis < std::ssize(longest); ++axis) {
      if (keepsAxes || !contains(reduced, axis)) extents.push_back(contains(reduced, axis) ? 1 : longest[axis]);
    }
  }
  return extents;
}

}  // namespace detail

/// An unset z for a call with one or two inputs, without the axes that it reduces. docs/calls.md gives its type.
inline NDArray newResult(std::int32_t family, std::int32_t opNum, List<tadpole_array> inputs,
                         const List<std::int64_t>& dimensions = {}, Place place = {}, const List<double>& params = {}) {
  if (inputs.empty() || inputs.size() > 2) throw Error("newResult takes one or two inputs");
  return {detail::resultType(family, opNum, inputs, params), detail::resultExtents(family, opNum, inputs, dimensions),
          place};
}

/// The parts one after another along an axis, in the type that they promote to, at the place of the first.
inline NDArray concat(List<NDArray> parts, std::int64_t axis) {
  if (parts.empty()) throw Error("there is nothing to concatenate");
  const NDArray& first = parts.front();
  if (axis < -first.rank() || axis >= first.rank())
    throw Error("axis " + std::to_string(axis) + " is outside " + formatExtents(first.extents()));
  const std::int64_t along = axis < 0 ? axis + first.rank() : axis;
  std::vector<std::int64_t> extents(first.extents().begin(), first.extents().end());
  std::int64_t total = 0;
  DataType type = first.type();
  for (const NDArray& part : parts) {
    if (part.rank() == first.rank()) extents[along] = part.extents()[along];
    if (!std::ranges::equal(part.extents(), extents) || __builtin_add_overflow(total, extents[along], &total)) {
      throw Error(formatExtents(part.extents()) + " does not continue " + formatExtents(first.extents()) +
                  " along axis " + std::to_string(axis));
    }
    if (part.place().stream != first.place().stream) throw Error("the parts are on different streams");
    type = promote(type, part.type());
  }
  extents[along] = total;
  NDArray result(type, extents, first.place());
  std::int64_t start = 0;
  for (const NDArray& part : parts) {
    result.slice(along, start, start + part.extents()[along]).assign(part);
    start += part.extents()[along];
  }
  return result;
}

}  // namespace tadpole
