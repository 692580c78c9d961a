// What libnd4j 1.0.0-M2.1 returns, on inputs where tadpole must agree with it.
#include <fstream>
#include <nlohmann/json.hpp>

#include "support/backend.hpp"

namespace tadpole::test {
namespace {

TADPOLE_SUITE_ON_EACH_BACKEND(Libnd4j);

DataType typeNamed(const std::string& name) {
  return *std::ranges::find(kCommonTypes, name, [](DataType type) { return std::string(nameOf(type)); });
}

/// "nan", "inf" and "-inf" are strings.
Values numbersIn(const nlohmann::json& list) {
  Values values;
  for (const auto& item : list)
    values.push_back(item.is_string() ? std::stod(item.get<std::string>()) : item.get<double>());
  return values;
}

TEST_P(Libnd4j, EveryRecordedResultAgrees) {
  std::ifstream file("tests/data/libnd4j-results.jsonl");
  int lines = 0;
  for (std::string line; std::getline(file, line); ++lines) {
    const auto record = nlohmann::json::parse(line);
    const auto& output = record["output"];
    const Values params = numbersIn(record["params"]);
    Request request{record["family"],
                    record["name"],
                    {},
                    {Tensor(typeNamed(output["dtype"]), output["shape"].get<Extents>())},
                    record["dimensions"].get<Extents>(),
                    {params.begin(), params.end()}};
    for (const auto& input : record["inputs"]) {
      request.inputs.emplace_back(typeNamed(record["dtype"]), input["shape"].get<Extents>(),
                                  numbersIn(input["values"]));
    }
    EXPECT_EQ(findRow(request.family, request.name).opNum, record["opNum"]);
    EXPECT_TRUE(agree(run(request), numbersIn(output["values"]), record["rtol"].get<double>())) << request.describe();
  }
  EXPECT_EQ(lines, 468);
}

}  // namespace
}  // namespace tadpole::test
