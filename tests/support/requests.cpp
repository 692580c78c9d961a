#include "support/requests.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace tadpole::test {
namespace {

struct Shapes {
  std::vector<Extents> inputs;
  std::vector<Extents> outputs;
  Extents dimensions;
};

/// Some axes become 1 and some leading ones go.
Extents stretchable(Extents extents, Rng& rng) {
  for (std::int64_t& extent : extents) extent = rng() % 2 == 0 ? 1 : extent;
  extents.erase(extents.begin(), extents.begin() + between(rng, 0, std::ssize(extents) / 2));
  return extents;
}

Shapes fieldShapes(const std::string& name, const Extents& extents, Rng& rng) {
  const std::size_t gdim = 2 + (rng() % 2);
  const std::map<std::string, std::pair<std::size_t, std::size_t>> counts{{"OpChSign", {gdim, gdim}},
                                                                          {"OpColV", {gdim + 1, gdim}},
                                                                          {"OpColV3c", {gdim + 1, gdim}},
                                                                          {"OpAdd2cm", {2 * gdim, gdim}},
                                                                          {"OpAdd2Col", {(2 * gdim) + 1, gdim}},
                                                                          {"VDot3", {6, 1}},
                                                                          {"VCross", {6, 3}},
                                                                          {"Where", {3, 1}}};
  const auto [inputs, outputs] = counts.contains(name)
                                     ? counts.at(name)
                                     : std::pair<std::size_t, std::size_t>{name.ends_with("Backward") ? 2 : 1, 1};
  return {std::vector(inputs, extents), std::vector(outputs, extents), {}};
}

Shapes mapShapes(const OpRow& row, const Extents& extents, const Extents& dimensions, Rng& rng) {
  const std::uint64_t axes = spannedAxes(dimensions, extents.size());
  if (row.family == TADPOLE_FIELD) return fieldShapes(row.name, extents, rng);
  if (row.family > TADPOLE_BROADCAST_INT) return {{extents}, {extents}, {}};
  if (row.family <= TADPOLE_SCALAR_INT) {
    if (rng() % 2 == 0) return {{extents, {}}, {extents}, {}};
    const Extents kept = extentsOf(extents, ~axes);
    return {{extents, rng() % 2 == 0 ? kept : Extents{lengthOf(kept)}}, {extents}, dimensions};
  }
  Shapes shapes{{extents, extents}, {extents}, {}};
  const auto mode = rng() % 3;
  if (row.family >= TADPOLE_BROADCAST && mode != 0) {
    shapes.inputs[rng() % 2] = extentsOf(extents, axes);
    shapes.dimensions = dimensions;
  } else if (mode == 0) {
    shapes.inputs[rng() % 2] = stretchable(extents, rng);
  }
  return shapes;
}

Shapes reductionShapes(const OpRow& row, const Extents& extents, const Extents& dimensions, Rng& rng) {
  const std::uint64_t axes = spannedAxes(dimensions, extents.size());
  Extents keptAsOnes = extents;
  for (std::size_t axis = 0; axis < extents.size(); ++axis)
    keptAsOnes[axis] = ((axes >> axis) & 1) != 0 ? 1 : extents[axis];
  Shapes shapes{{extents}, {rng() % 2 == 0 ? keptAsOnes : extentsOf(extents, ~axes)}, dimensions};
  if (mapsTads(row)) shapes.outputs = {extents};
  if (row.family != TADPOLE_REDUCE3) return shapes;
  shapes.inputs.push_back(extents);
  const auto mode = rng() % 3;
  if (mode == 1) shapes.inputs[rng() % 2] = extentsOf(extents, axes);
  if (mode == 2 && lengthOf(extents) > 0) {
    const auto tads = [&](const Extents& own) { return lengthOf(extentsOf(own, ~axes)); };
    const std::int64_t most = std::clamp<std::int64_t>(100'000 / lengthOf(extents), 2, 70);
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
      if (((axes >> axis) & 1) == 0) shapes.inputs[1][axis] = 1;
    }
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
      if (((axes >> axis) & 1) == 0) shapes.inputs[1][axis] = between(rng, 1, most / tads(shapes.inputs[1]));
    }
    shapes.outputs = {{tads(extents), tads(shapes.inputs[1])}};
  }
  return shapes;
}

Real drawSpecial(DataType type, Rng& rng) {
  const Real top = highestOf(type);
  if (!isFloat(type))
    return oneOf(rng, std::array{lowestOf(type), lowestOf(type) + 1, top, top - 1, std::floor(top * unit(rng)), 7.0L,
                                 32.0L, 64.0L});
  const Real size = oneOf(rng, std::array{0.0L, kInf, kNan, top, ulpOf(type, 0), 0.5L, 100 * unit(rng),
                                          std::pow(top, (2 * unit(rng)) - 1)});
  return rng() % 2 == 0 ? size : -size;
}

void fill(const Tensor& input, const OpRow& row, Rng& rng) {
  const std::string name = row.name;
  // Design variables and probabilities lie in [0, 1].
  const bool fractions = name.ends_with("Entropy") || (row.family == TADPOLE_FIELD && name != "Where");
  // One special value decides a whole TAD, so reductions get few, and none that no sum could hold.
  const std::uint64_t oneSpecialIn = isMap(row) ? 4 : (2 * input.length()) + 1;
  Values values(std::max<std::int64_t>(input.length(), 1));
  for (Real& value : values) {
    value = fractions ? std::floor(64 * unit(rng)) / 63 : drawValue(input.type(), rng() % oneSpecialIn == 0, rng);
    if (!isMap(row) && isFloat(input.type()) && std::isfinite(value)) value = std::clamp(value, -1e15L, 1e15L);
  }
  input.assign(values);
}

}  // namespace

Extents drawExtents(std::int64_t most, Rng& rng) {
  Extents extents(between(rng, 1, rng() % 8 == 0 ? 9 : 4));
  for (std::int64_t& extent : extents) {
    const std::int64_t any = between(rng, 1, std::max<std::int64_t>(most, 1));
    const bool takesRest = &extent == &extents.back() && rng() % 2 == 0;
    const std::array choices{between(rng, 1, 4), between(rng, 2, 4), between(rng, 5, 40),
                             std::int64_t{1} << between(rng, 2, 8), between(rng, 40, 600)};
    extent = std::clamp<std::int64_t>(takesRest ? any : oneOf(rng, choices), 1, std::max<std::int64_t>(most, 1));
    most /= extent;
  }
  std::ranges::shuffle(extents, rng);
  return extents;
}

Extents drawDimensions(std::int64_t rank, Rng& rng) {
  Extents dimensions;
  for (std::int64_t axis = 0; axis < rank; ++axis) {
    if (rng() % 2 == 0) dimensions.push_back(rng() % 4 == 0 ? axis - rank : axis);
  }
  std::ranges::shuffle(dimensions, rng);
  return dimensions;
}

Real drawValue(DataType type, bool specials, Rng& rng) {
  if (type == BOOL) return static_cast<Real>(rng() % 2);
  if (specials) return drawSpecial(type, rng);
  if (!isFloat(type)) return static_cast<Real>(between(rng, isSignedInteger(type) ? -9 : 0, rng() % 4 == 0 ? 100 : 9));
  return rng() % 3 == 0 ? static_cast<Real>(between(rng, -4, 4)) : (8 * unit(rng)) - 4;
}

DataType usualOutputType(const OpRow& row, DataType x) {
  if (givesBool(row)) return BOOL;
  if (row.family == TADPOLE_REDUCE_LONG || row.family == TADPOLE_INDEX_REDUCE) return INT64;
  const bool needsFloat = row.family == TADPOLE_TRANSFORM_FLOAT || row.family == TADPOLE_REDUCE_FLOAT ||
                          row.family == TADPOLE_REDUCE3 || row.family == TADPOLE_SUMMARY_STATS;
  return needsFloat && !isFloat(x) ? FLOAT32 : x;
}

Request makeRequest(const OpRow& row, const Extents& extents, const Extents& dimensions, const MakeTensor& make,
                    Rng& rng) {
  const Shapes shapes =
      isMap(row) ? mapShapes(row, extents, dimensions, rng) : reductionShapes(row, extents, dimensions, rng);
  Request request{row.familyName,
                  row.name,
                  {},
                  {},
                  shapes.dimensions,
                  isMap(row) ? mapReferenceOf(row)->params : reduceReferenceOf(row)->params};
  for (const Extents& own : shapes.inputs) {
    request.inputs.push_back(make(static_cast<int>(request.inputs.size()), own));
    fill(request.inputs.back(), row, rng);
  }
  for (const Extents& own : shapes.outputs) request.outputs.push_back(make(-1, own));
  if (row.family <= TADPOLE_SCALAR_INT && request.inputs[1].length() == 1) {
    // Only for a y of x's type is the result the same wherever y is.
    if (request.inputs[1].type() != request.inputs[0].type() || rng() % 2 == 0) request.inputs[1].onHost();
  }
  return request;
}

bool tryBreakingShape(Request& request, Rng& rng) {
  const OpRow row = findRow(request.family, request.name);
  const bool isInput = rng() % 3 != 0;
  std::vector<Tensor>& operands = isInput ? request.inputs : request.outputs;
  Tensor& operand = operands[rng() % operands.size()];
  Extents extents = operand.extents();
  if (extents.empty()) extents.push_back(1);
  const std::size_t axis = rng() % extents.size();
  const bool vanishes = isInput && !isMap(row) && !mapsTads(row) && request.inputs.size() == 1 &&
                        ((spannedAxes(request.dimensions, extents.size()) >> axis) & 1) != 0;
  extents[axis] = rng() % 2 == 0 ? 0 : 1009;
  operand = Tensor(operand.type(), extents, Values{1});
  return !vanishes;
}

void checkPairs(const BackendTest& backend, DataType type, const Values& xs, const Values& ys,
                const std::string& prefix) {
  // A scalar op with one y per TAD of one element meets every pair too.
  const Extents extents{std::ssize(xs), 1};
  const std::vector inputs{Tensor(type, extents, xs), Tensor(type, extents, ys)};
  for (const OpRow& row : allRows()) {
    if (row.family != TADPOLE_SCALAR && row.family != TADPOLE_PAIRWISE) continue;
    if (!std::string(row.name).starts_with(prefix)) continue;
    EXPECT_TRUE(matchesReference(
        backend, {row.familyName, row.name, inputs, {Tensor(type, extents)}, {1}, mapReferenceOf(row)->params}));
  }
}

}  // namespace tadpole::test
