#include "support/backend.hpp"

#include <tadpole/cpp/exec.hpp>
#include <tadpole/helpers/shape_info.hpp>

#include <cmath>
#include <cstdlib>
#include <stdexcept>

namespace tadpole::test {

std::vector<OpRow> allRows() {
  std::vector<OpRow> rows(tadpole_op_count());
  for (int row = 0; row < std::ssize(rows); ++row) tadpole_describe_op(row, &rows[row]);
  return rows;
}

OpRow findRow(const std::string& family, const std::string& name) {
  static const std::vector<OpRow> kRows = allRows();
  for (const OpRow& row : kRows) {
    if (name == row.name && family == row.familyName) return row;
  }
  throw std::invalid_argument("no op " + family + " " + name);
}

std::string Request::describe() const {
  std::string text =
      family + " " + name + " along " + formatExtents(dimensions) + " with params " + testing::PrintToString(params);
  for (const Tensor& input : inputs) text += "\n  in  " + input.describe();
  for (const Tensor& output : outputs) text += "\n  out " + output.describe();
  return text;
}

namespace {

int numberIn(const char* variable, int otherwise) {
  const char* given = std::getenv(variable);
  return given == nullptr ? otherwise : std::stoi(given);
}

}  // namespace

int effort() { return numberIn("TADPOLE_TEST_EFFORT", 1); }
int firstSeed() { return numberIn("TADPOLE_TEST_SEED", 0); }

void BackendTest::use(const std::string& backend) {
  if (backend == "cuda") {
    if (tadpole_cuda_device_count() == 0) GTEST_SKIP() << "no GPU";
    device_ = 1;
  } else if (tadpole_set_isa(backend.c_str()) != TADPOLE_OK) {
    GTEST_SKIP() << tadpole_last_error();
  }
}

tadpole_call Request::asCall(const std::vector<tadpole_array>& arrays) const {
  const OpRow row = findRow(family, name);
  const List<tadpole_array> all(arrays);
  return callOf(row.family, row.opNum, all.first(inputs.size()), all.subspan(inputs.size()), {dimensions, params});
}

std::vector<Tensor> Request::operands() const {
  std::vector<Tensor> all = inputs;
  all.insert(all.end(), outputs.begin(), outputs.end());
  return all;
}

int BackendTest::tryRun(const Request& request) const {
  const std::vector<Tensor> operands = request.operands();
  std::vector<tadpole_array> arrays;
  arrays.reserve(operands.size());
  for (const Tensor& tensor : operands) arrays.push_back(tensor.upload(device_));
  const tadpole_call call = request.asCall(arrays);
  const int status = tadpole_exec(&call);
  std::ranges::for_each(operands, &Tensor::download);
  return status;
}

Values BackendTest::run(const Request& request) const {
  if (tryRun(request) != TADPOLE_OK) throw std::runtime_error(tadpole_last_error() + ("\n" + request.describe()));
  return request.outputs[0].values();
}

void BackendTest::expectRefusal(const Request& request, const std::string& cause) const {
  const auto snapshot = [&] {
    std::vector<std::vector<std::byte>> bytes;
    for (const Tensor& tensor : request.operands()) bytes.push_back(tensor.bytes());
    return bytes;
  };
  const auto before = snapshot();
  ASSERT_EQ(tryRun(request), TADPOLE_INVALID_ARGUMENT) << request.describe();
  const std::string message = tadpole_last_error();
  EXPECT_TRUE(message.starts_with(request.family + " " + request.name + ": ")) << message;
  EXPECT_NE(message.find(cause), std::string::npos) << message;
  EXPECT_TRUE(snapshot() == before) << "the refused call wrote: " << request.describe();
}

testing::AssertionResult agree(const Values& actual, const Values& wanted, Real relative) {
  if (actual.size() != wanted.size())
    return testing::AssertionFailure() << actual.size() << " values, not " << wanted.size();
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (actual[i] == wanted[i] || (std::isnan(actual[i]) && std::isnan(wanted[i]))) continue;
    if (std::isfinite(wanted[i]) && std::abs(actual[i] - wanted[i]) <= relative * std::abs(wanted[i])) continue;
    return testing::AssertionFailure() << "element " << i << " is " << actual[i] << ", not " << wanted[i];
  }
  return testing::AssertionSuccess();
}

}  // namespace tadpole::test
