#include "support/oracle.hpp"

#include <tadpole/helpers/shape_info.hpp>

#include <cmath>
#include <iomanip>
#include <set>

namespace tadpole::test {
namespace {

bool isScalar(const OpRow& row) { return row.family <= TADPOLE_SCALAR_INT; }
bool selects(const OpRow& row) { return row.family == TADPOLE_INDEX_REDUCE || row.family == TADPOLE_IS_MAX; }
bool shifts(const OpRow& row) { return std::string(row.name).find("Shift") != std::string::npos; }
bool counts(const OpRow& row) { return selects(row) || row.family == TADPOLE_REDUCE_LONG; }

bool isOutsidePromotion(const OpRow& row, std::size_t input) {
  return (input == 0 && std::string(row.name) == "Where") || (input == 1 && shifts(row));
}

bool comparesY(const OpRow& row) {
  const std::string name = row.name;
  return row.family == TADPOLE_SCALAR_BOOL ||
         (row.family == TADPOLE_SCALAR && (name == "Step" || name == "RELUDerivative" || name == "CompareAndSet"));
}

bool comparesP0(const OpRow& row) {
  const std::string params = row.params;
  return params.starts_with("p0 = comparison value") || params.starts_with("p0 = the value that counts as false");
}

/// The type that a compared number is rounded to: a 16-bit float if that is the only float among the arrays.
DataType comparisonTypeOf(const Request& request, const OpRow& row, DataType computeType) {
  std::set<DataType> floats;
  for (std::size_t k = 0; k < request.inputs.size(); ++k) {
    const bool isNumber =
        k == 1 && isScalar(row) && request.inputs[k].length() == 1 && isFloat(request.inputs[0].type());
    if (!isNumber) floats.insert(request.inputs[k].type());
  }
  if (!givesBool(row) && !counts(row)) floats.insert(request.outputs[0].type());
  std::erase_if(floats, std::not_fn(isFloat));
  return floats.size() == 1 ? *floats.begin() : computeType;
}

bool holdsValueOf(DataType type, const Tensor& scalar) {
  const Real value = scalar.values()[0];
  return assignTo(type, value) == value;
}

/// For each element of an array of `extents`, its linear index among the axes in `axes`.
Extents indicesWithin(const Extents& extents, std::uint64_t axes) {
  Extents strides(extents.size());
  std::int64_t step = 1;
  for (std::size_t axis = extents.size(); axis-- > 0;) {
    if (((axes >> axis) & 1) != 0) strides[axis] = std::exchange(step, step * extents[axis]);
  }
  return offsetsOf(extents, strides);
}

/// For each element of z, the element of an input that meets it.
Extents partnersOf(const Request& request, const OpRow& row, std::size_t input) {
  const Extents& extents = request.outputs[0].extents();
  const Extents& own = request.inputs[input].extents();
  if (lengthOf(own) == lengthOf(extents)) return indicesWithin(extents, ~0ULL);
  if (lengthOf(own) == 1) return indicesWithin(extents, 0);
  const std::uint64_t tad = spannedAxes(request.dimensions, extents.size());
  if (!request.dimensions.empty()) return indicesWithin(extents, isScalar(row) ? ~tad : tad);
  std::uint64_t present = 0;
  for (std::size_t k = 0; k < own.size(); ++k) present |= (own[k] != 1 ? 1ULL : 0) << (extents.size() - own.size() + k);
  return indicesWithin(extents, present);
}

/// The inputs and params, as the op sees them.
struct Operands {
  std::vector<Values> inputs;
  Values params;
  DataType type;

  Operands(const Request& request, const OpRow& row, DataType computeType) : type(computeType) {
    const DataType compared = comparisonTypeOf(request, row, type);
    for (const Tensor& input : request.inputs) {
      Values values = input.values();
      for (Real& value : values) {
        if (inputs.size() == 1 && input.length() == 1 && comparesY(row)) {
          value = assignTo(compared, value, input.type());
        } else if (!isOutsidePromotion(row, inputs.size())) {
          value = assignTo(type, value, input.type());
        } else if (!shifts(row)) {
          value = value != 0 ? 1 : 0;
        }
      }
      inputs.push_back(std::move(values));
    }
    for (const double param : request.params) params.push_back(isFloat(type) ? assignTo(type, param) : param);
    if (isFloat(type) && !params.empty() && comparesP0(row)) params[0] = assignTo(compared, request.params[0]);
  }
};

std::vector<Expected> expectedOfMap(const Request& request, const OpRow& row, const Operands& operands, int output) {
  std::vector<Extents> partners;
  partners.reserve(request.inputs.size());
  for (std::size_t k = 0; k < request.inputs.size(); ++k) partners.push_back(partnersOf(request, row, k));
  const MapReference& reference = *mapReferenceOf(row);
  std::vector<Expected> expected;
  Values element(partners.size());
  for (std::int64_t i = 0; i < request.outputs[0].length(); ++i) {
    for (std::size_t k = 0; k < partners.size(); ++k) element[k] = operands.inputs[k][partners[k][i]];
    expected.push_back(evaluate(reference, element, operands.params, operands.type, output));
  }
  return expected;
}

std::vector<Values> cutIntoTads(const Values& values, const Extents& extents, std::uint64_t axes) {
  std::vector<Values> tads(lengthOf(extentsOf(extents, ~axes)));
  const Extents owners = indicesWithin(extents, ~axes);
  for (std::size_t i = 0; i < values.size(); ++i) tads[owners[i]].push_back(values[i]);
  return tads;
}

std::vector<Expected> expectedOfReduction(const Request& request, const OpRow& row, const Operands& operands) {
  // Of two operands, one of lower rank is a single TAD.
  const std::size_t rank = std::max(request.inputs[0].extents().size(), request.inputs.back().extents().size());
  const std::uint64_t axes = spannedAxes(request.dimensions, rank);
  std::vector<std::vector<Values>> tads(2, {Values{}});
  for (std::size_t k = 0; k < request.inputs.size(); ++k) {
    const Extents& extents = request.inputs[k].extents();
    tads[k] = cutIntoTads(operands.inputs[k], extents, extents.size() == rank ? axes : ~0ULL);
  }
  const auto& [xs, ys] = std::tie(tads[0], tads[1]);
  const std::size_t count = mapsTads(row) ? xs.size() : request.outputs[0].length();
  const bool allPairs = count == xs.size() * ys.size();
  std::vector<std::vector<Expected>> results;
  results.reserve(count);
  for (std::size_t t = 0; t < count; ++t) {
    const Tad tad{xs[allPairs ? t / ys.size() : t], ys[t % ys.size()], operands.params, operands.type};
    results.push_back(reduceReferenceOf(row)->results(tad));
  }
  std::vector<Expected> expected;
  if (!mapsTads(row)) {
    for (const auto& result : results) expected.push_back(result[0]);
    return expected;
  }
  const Extents owners = indicesWithin(request.inputs[0].extents(), ~axes);
  const Extents positions = indicesWithin(request.inputs[0].extents(), axes);
  for (std::size_t i = 0; i < owners.size(); ++i) {
    const auto& result = results[owners[i]];
    expected.push_back(selects(row) ? Expected{result[0].value == positions[i] ? 1.0L : 0.0L} : result[positions[i]]);
  }
  return expected;
}

std::vector<Expected> expectedOf(const Request& request, const OpRow& row, const Operands& operands, int output) {
  return isMap(row) ? expectedOfMap(request, row, operands, output) : expectedOfReduction(request, row, operands);
}

/// The least and the greatest that z makes of the values of `resultType` within the tolerance.
std::pair<Real, Real> storedRange(const Expected& expected, DataType resultType, DataType zType) {
  const Real low = assignTo(resultType, expected.value - expected.tolerance, resultType);
  const Real high = assignTo(resultType, expected.value + expected.tolerance, resultType);
  // Of all conversions, only that to BOOL does not keep the order.
  if (zType == BOOL && low <= 0 && high >= 0) return {0, low < high ? 1 : 0};
  return {assignTo(zType, low, resultType), assignTo(zType, high, resultType)};
}

/// Whether `actual` is what z makes of some value of `resultType` within the tolerance.
bool admits(const Expected& expected, Real actual, DataType resultType, DataType zType) {
  if (std::isinf(expected.tolerance)) return true;
  const Real nearest = storedRange({expected.value}, resultType, zType).first;
  if (std::isnan(nearest) || std::isnan(actual)) return std::isnan(nearest) && std::isnan(actual);
  if (actual == nearest || expected.tolerance == 0) return actual == nearest;
  if (zType == resultType && std::isfinite(actual)) return std::abs(actual - expected.value) <= expected.tolerance;
  const auto [low, high] = storedRange(expected, resultType, zType);
  return actual >= low && actual <= high;
}

template <class Reference>
const Reference* findIn(const std::map<std::string, Reference>& references, const OpRow& row) {
  const auto found = references.find(row.name);
  return found == references.end() ? nullptr : &found->second;
}

}  // namespace

bool isMap(const OpRow& row) { return row.family <= TADPOLE_TRANSFORM_ANY || row.family == TADPOLE_FIELD; }
bool givesBool(const OpRow& row) { return std::string(row.familyName).ends_with("_bool"); }
bool mapsTads(const OpRow& row) { return row.family == TADPOLE_IS_MAX || std::string(row.name).ends_with("SoftMax"); }

const MapReference* mapReferenceOf(const OpRow& row) {
  if (row.family == TADPOLE_FIELD) return findIn(fieldReferences(), row);
  return findIn(row.family <= TADPOLE_BROADCAST_INT ? binaryReferences() : unaryReferences(), row);
}

const ReduceReference* reduceReferenceOf(const OpRow& row) { return findIn(reduceReferences(), row); }

std::uint64_t spannedAxes(const Extents& dimensions, std::size_t rank) {
  std::uint64_t axes = dimensions.empty() ? ~0ULL : 0;
  for (const std::int64_t dimension : dimensions) axes |= 1ULL << (dimension < 0 ? dimension + rank : dimension);
  return axes;
}

Extents extentsOf(const Extents& extents, std::uint64_t axes) {
  Extents chosen;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (((axes >> axis) & 1) != 0) chosen.push_back(extents[axis]);
  }
  return chosen;
}

std::optional<DataType> computeTypeOf(const Request& request) {
  const OpRow row = findRow(request.family, request.name);
  const DataType x = request.inputs[0].type();
  const DataType z = request.outputs[0].type();
  std::vector<DataType> types;
  for (std::size_t k = 0; k < request.inputs.size(); ++k) {
    const Tensor& input = request.inputs[k];
    const bool single = k == 1 && isScalar(row) && input.length() == 1;
    if (single && (isFloat(x) || (input.staysOnHost() && holdsValueOf(shifts(row) ? INT64 : x, input)))) continue;
    if (k == 1 && shifts(row) && isFloat(input.type())) return std::nullopt;
    if (!isOutsidePromotion(row, k)) types.push_back(input.type());
  }
  if (!givesBool(row) && !counts(row) && !shifts(row) && row.family != TADPOLE_TRANSFORM_ANY) {
    for (const Tensor& output : request.outputs) types.push_back(output.type());
  }
  const bool subtracts =
      row.family == TADPOLE_SUMMARY_STATS || row.family == TADPOLE_REDUCE3 || row.family == TADPOLE_SOFTMAX;
  const auto isWide = [](const Tensor& input) { return sizeOf(input.type()) >= 4; };
  if (subtracts && isFloat(z) && std::ranges::none_of(request.inputs, isFloat, &Tensor::type) &&
      std::ranges::any_of(request.inputs, isWide))
    return DOUBLE;
  const DataType type = promoted(types);
  const bool needsFloatZ = row.family == TADPOLE_TRANSFORM_FLOAT || row.family == TADPOLE_REDUCE_FLOAT ||
                           row.family == TADPOLE_REDUCE3 || row.family == TADPOLE_SUMMARY_STATS;
  const std::string accepted = row.types;
  if ((needsFloatZ && !isFloat(z)) || (accepted == "float" && !isFloat(type)) ||
      (accepted == "int" && !isInteger(type)) || (accepted == "numeric" && type == BOOL)) {
    return std::nullopt;
  }
  return type;
}

std::pair<Values, Values> admittedRange(const Request& request, int output) {
  const OpRow row = findRow(request.family, request.name);
  const Operands operands(request, row, computeTypeOf(request).value_or(DOUBLE));
  const DataType type = counts(row) ? INT64 : operands.type;
  std::pair<Values, Values> range;
  for (const Expected& expected : expectedOf(request, row, operands, output)) {
    const bool open = std::isinf(expected.tolerance);
    const auto [low, high] = storedRange(expected, type, request.outputs[output].type());
    range.first.push_back(open ? 1 : low);
    range.second.push_back(open ? 0 : high);
  }
  return range;
}

testing::AssertionResult matchesReference(const BackendTest& backend, const Request& request) {
  const auto failure = [&] { return testing::AssertionFailure() << request.describe() << "\n"; };
  const OpRow row = findRow(request.family, request.name);
  const std::optional<DataType> type = computeTypeOf(request);
  const std::vector<Tensor> written = type ? request.outputs : std::vector<Tensor>{};
  const auto untouchedBytes = [&] {
    std::vector<std::vector<std::byte>> bytes;
    for (const auto* list : {&request.inputs, &request.outputs}) {
      for (const Tensor& tensor : *list) bytes.push_back(tensor.bytes(written));
    }
    return bytes;
  };
  const auto before = untouchedBytes();
  const Operands operands(request, row, type.value_or(DOUBLE));
  const int status = backend.tryRun(request);
  if (untouchedBytes() != before) return failure() << "wrote outside its outputs";
  if (!type) return status == TADPOLE_INVALID_ARGUMENT ? testing::AssertionSuccess() : failure() << "took these types";
  if (status != TADPOLE_OK) return failure() << tadpole_last_error();

  for (int k = 0; k < std::ssize(request.outputs); ++k) {
    const Values actual = request.outputs[k].values();
    const auto expected = expectedOf(request, row, operands, k);
    for (std::size_t i = 0; i < actual.size(); ++i) {
      if (admits(expected[i], actual[i], counts(row) ? INT64 : *type, request.outputs[k].type())) continue;
      std::ostringstream text;
      text << std::setprecision(20) << "element " << i << " of output " << k << " is " << actual[i] << ", not "
           << expected[i].value << " within " << expected[i].tolerance;
      for (std::size_t input = 0; isMap(row) && input < request.inputs.size(); ++input) {
        text << "; input " << operands.inputs[input][partnersOf(request, row, input)[i]];
      }
      return failure() << text.str();
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace tadpole::test
