// Runs a test on each ISA that the machine has, and on CUDA.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "support/tensor.hpp"

namespace tadpole::test {

using enum DataType;

inline constexpr DataType kFloatTypes[] = {HALF, BFLOAT16, FLOAT32, DOUBLE};
inline const std::vector<std::string> kBackends{"baseline", "avx2", "avx512", "cuda"};

using OpRow = tadpole_op_info;
std::vector<OpRow> allRows();
OpRow findRow(const std::string& family, const std::string& name);

/// A call, by the names of docs/ops.md.
struct Request {
  std::string family;
  std::string name;
  std::vector<Tensor> inputs;
  std::vector<Tensor> outputs;
  // NOLINTBEGIN(readability-redundant-member-init): they let a test leave these out.
  Extents dimensions = {};
  std::vector<double> params = {};
  // NOLINTEND(readability-redundant-member-init)

  [[nodiscard]] std::string describe() const;
  /// The inputs, then the outputs.
  [[nodiscard]] std::vector<Tensor> operands() const;
  /// With an array for each operand. The call points into those and into this.
  [[nodiscard]] tadpole_call asCall(const std::vector<tadpole_array>& arrays) const;
};

/// Sets the thread count while it lives.
class ThreadCount {
 public:
  explicit ThreadCount(int count) { tadpole_set_threads(count); }
  ThreadCount(const ThreadCount&) = delete;
  ThreadCount& operator=(const ThreadCount&) = delete;
  ~ThreadCount() { tadpole_set_threads(0); }
};

/// TADPOLE_TEST_EFFORT multiplies the number of random cases in the tests that draw them.
int effort();
/// TADPOLE_TEST_SEED is the first of their seeds, so that several processes can draw different ones.
int firstSeed();

class BackendTest : public testing::Test {
 public:
  [[nodiscard]] int device() const { return device_; }

  /// Gives the call's status.
  [[nodiscard]] int tryRun(const Request& request) const;
  /// Gives the values of the first output, and throws if the call fails.
  Values run(const Request& request) const;  // NOLINT(modernize-use-nodiscard): tests also read the outputs themselves.
  /// Checks that the call is refused with nothing written, by a message that holds `cause`.
  void expectRefusal(const Request& request, const std::string& cause) const;

 protected:
  /// Skips the test if the machine lacks the backend.
  void use(const std::string& backend);
  void runOnDefaultCpu() {
    device_ = 0;
    tadpole_set_isa(nullptr);
  }
  void TearDown() override { tadpole_set_isa(nullptr); }

 private:
  int device_ = 0;
};

class OnEachBackend : public BackendTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override { use(GetParam()); }
};

#define TADPOLE_SUITE_ON_EACH_BACKEND(Suite) \
  using Suite = OnEachBackend;               \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::ValuesIn(kBackends), [](const auto& test) { return test.param; })

/// Equal, or both NaN, or within `relative` of the wanted value.
testing::AssertionResult agree(const Values& actual, const Values& wanted, Real relative = 0);

}  // namespace tadpole::test
