// Writes the typed matrix with the reference's results, one JSON object per line, for the Java tests to run through
// JNI. Elements are given as their bits; each of z's must lie between its `low` and its `high`.
#include <fstream>
#include <nlohmann/json.hpp>

#include "support/requests.hpp"

namespace {

using namespace tadpole;
using namespace tadpole::test;

nlohmann::json describe(DataType type, const Extents& extents, const Values& values) {
  std::vector<std::int64_t> words(values.size());
  for (std::size_t k = 0; k < values.size(); ++k) encode(type, values[k], reinterpret_cast<std::byte*>(&words[k]));
  return {{"type", nameOf(type)}, {"shape", extents}, {"bits", words}};
}

nlohmann::json describe(const OpRow& row, const Request& request) {
  nlohmann::json call{{"family", row.family}, {"familyName", row.familyName},     {"opNum", row.opNum},
                      {"name", row.name},     {"dimensions", request.dimensions}, {"params", request.params}};
  for (const Tensor& input : request.inputs)
    call["inputs"].push_back(describe(input.type(), input.extents(), input.values()));
  for (int k = 0; k < std::ssize(request.outputs); ++k) {
    const Tensor& z = request.outputs[k];
    const auto [low, high] = admittedRange(request, k);
    call["outputs"].push_back(
        {{"low", describe(z.type(), z.extents(), low)}, {"high", describe(z.type(), z.extents(), high)}});
  }
  return call;
}

}  // namespace

int main(int argc, char** argv) try {
  std::ofstream out(argc > 1 ? argv[1] : "matrix.jsonl");
  Rng rng(1);
  for (const OpRow& row : allRows()) {
    for (const DataType type : kCommonTypes) {
      if (row.family == TADPOLE_RANDOM) continue;
      const auto make = [&](int index, const Extents& extents) {
        return Tensor(index < 0 ? usualOutputType(row, type) : type, extents);
      };
      const Request request = makeRequest(row, {3, 13}, {1}, make, rng);
      if (computeTypeOf(request)) out << describe(row, request) << '\n';
    }
  }
  return out.flush() ? 0 : 1;
} catch (const std::exception&) {
  return 1;
}
