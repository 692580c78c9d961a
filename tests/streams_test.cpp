// Rule 9 of docs/calls.md: CUDA calls run on the caller's stream, do not wait, and can be captured.
#include <cuda_runtime_api.h>
#include <tadpole/tadpole.hpp>

#include <algorithm>
#include <atomic>
#include <functional>
#include <thread>

#include "support/backend.hpp"

namespace tadpole::test {
namespace {

class Streams : public BackendTest {
 protected:
  void SetUp() override { use("cuda"); }
};

using Stream = std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)>;

Stream newStream() {
  cudaStream_t stream = nullptr;
  EXPECT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  return {stream, cudaStreamDestroy};
}

using Graph = std::unique_ptr<CUgraphExec_st, decltype(&cudaGraphExecDestroy)>;

Graph capture(const Stream& stream, const std::function<void()>& queue) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  EXPECT_EQ(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal), cudaSuccess);
  queue();
  EXPECT_EQ(cudaStreamEndCapture(stream.get(), &graph), cudaSuccess);
  EXPECT_EQ(cudaGraphInstantiate(&executable, graph), cudaSuccess);
  cudaGraphDestroy(graph);
  return {executable, cudaGraphExecDestroy};
}

/// Takes a pass for the mean of x, and one for the rest.
Chain sumByWayOfMean() {
  ChainBuilder builder;
  const auto [x, total] = builder.arrays<2>();
  total.assign((((x + 1).mean() * 2) - x - 2).sum());
  return builder.build();
}

/// Calls that need scratch of each kind: for an overlap, for a split TAD, for the passes of a long one, and for a
/// chain's temporaries.
struct Pipeline {
  explicit Pipeline(Place place)
      : x(NDArray::zeros(FLOAT32, {1 << 20}, place)), marks(x.copy()), total(FLOAT32, {}, place) {}

  /// Round k leaves k + 1 in every element, and (k + 1) * 2^20 as the total and as the first mark.
  void queue() const {
    const Options options{.stream = x.place().stream};
    execScalar(TADPOLE_SCALAR_Add, x.slice(0, {}, {}, -1), Scalar(1), x, options);
    execIsMax(TADPOLE_IS_MAX_IndexMax, x, marks, options);
    execReduceSame(TADPOLE_REDUCE_SAME_Sum, x, total, options);
    execScalar(TADPOLE_SCALAR_Multiply, marks, total, marks, options);
    sum.run({x, total}, options);
  }
  [[nodiscard]] float rounds() const { return (total.at<float>({}) + marks.at<float>({0})) / (2 << 20); }

  NDArray x, marks, total;
  Chain sum = sumByWayOfMean();
};

TEST_F(Streams, CallsAreCapturedInAGraph) {
  const Stream stream = newStream();
  const Pipeline pipeline({1, stream.get()});
  const Graph graph = capture(stream, [&] { pipeline.queue(); });
  for (int round = 0; round < 3; ++round) ASSERT_EQ(cudaGraphLaunch(graph.get(), stream.get()), cudaSuccess);
  EXPECT_EQ(pipeline.rounds(), 3);
}

TEST_F(Streams, CallsOnNDArraysTakeTheirStream) {
  const Stream stream = newStream();
  const NDArray x = NDArray::full(FLOAT32, {8}, 1, {1, stream.get()});
  const NDArray total = x.element({0}).copy();
  const Chain sum = sumByWayOfMean();
  Generator generator(1);
  const Graph graph = capture(stream, [&] {
    execRandom(TADPOLE_RANDOM_Linspace, generator, {}, x, {.params = {1, 8, 0}});
    execScalar(TADPOLE_SCALAR_Add, x, Scalar(1), x);
    exec(TADPOLE_PAIRWISE, TADPOLE_PAIRWISE_Add, {x, x}, {x});
    sum.run({x, total});
  });
  EXPECT_EQ(x.toVector<int>(), std::vector(8, 1));
  ASSERT_EQ(cudaGraphLaunch(graph.get(), stream.get()), cudaSuccess);
  EXPECT_EQ(total.at<int>({}), 88);
}

TEST_F(Streams, CallsDoNotWait) {
  const Stream stream = newStream();
  const Pipeline pipeline({1, stream.get()});
  pipeline.queue();  // loading a kernel may wait
  std::atomic<bool> open = false;
  const auto gate = [](void* flag) { static_cast<std::atomic<bool>*>(flag)->wait(false); };
  ASSERT_EQ(cudaLaunchHostFunc(stream.get(), gate, &open), cudaSuccess);
  pipeline.queue();
  EXPECT_EQ(cudaStreamQuery(stream.get()), cudaErrorNotReady);
  open = true;
  open.notify_all();
  EXPECT_EQ(pipeline.rounds(), 2);
}

/// Replayed from a graph, each kernel starts as early as it can.
TEST_F(Streams, EachKernelSeesAllThatTheOneBeforeWrote) {
  constexpr int kRounds = 100;
  const Stream stream = newStream();
  const Options options{.stream = stream.get()};
  for (const std::int64_t rows : {64, 1500}) {
    const NDArray x = NDArray::zeros(INT32, {rows, rows, 2}, {1, stream.get()});
    const NDArray largest = x.select(2, 0).copy();
    const Graph graph = capture(stream, [&] {
      for (int round = 0; round < kRounds; ++round) {
        execReduceSame(TADPOLE_REDUCE_SAME_Max, x, largest, {.dimensions = {2}, .stream = stream.get()});
        execScalar(TADPOLE_SCALAR_Add, largest.transpose(), Scalar(1), x.select(2, round % 2), options);
      }
    });
    ASSERT_EQ(cudaGraphLaunch(graph.get(), stream.get()), cudaSuccess);
    const std::vector<int> values = largest.toVector<int>();
    EXPECT_EQ(std::ranges::count(values, kRounds - 1), rows * rows);
  }
}

TEST_F(Streams, SeveralRunAtOnce) {
  std::vector<std::jthread> threads;
  for (int rounds = 10; rounds < 14; ++rounds) {
    threads.emplace_back([rounds] {
      const Stream stream = newStream();
      const Pipeline pipeline({1, stream.get()});
      for (int round = 0; round < rounds; ++round) pipeline.queue();
      EXPECT_EQ(pipeline.rounds(), rounds);
    });
  }
}

TEST_F(Streams, OtherMixesOfDevicesAreRefused) {
  const Tensor x(FLOAT32, {4}, Values{1});
  expectRefusal({"pairwise", "Add", {x, Tensor(FLOAT32, {4}, Values{1}).onHost()}, {x}}, "y is on device 0");
}

TEST_F(Streams, AHostAddressMarkedAsADevicesIsRefused) {
  const NDArray onHost = NDArray::zeros(FLOAT32, {4});
  const NDArray z = onHost.to({1});
  const tadpole_array x{onHost.data(), onHost.shape().words().data(), 1};
  const tadpole_array output = z;
  const tadpole_call call = callOf(TADPOLE_TRANSFORM_STRICT, TADPOLE_TRANSFORM_STRICT_Exp, {&x, 1}, {&output, 1});
  EXPECT_EQ(tadpole_exec(&call), TADPOLE_INVALID_ARGUMENT);
  EXPECT_EQ(tadpole_exec_chain(&call, 1), TADPOLE_INVALID_ARGUMENT);
  EXPECT_NE(std::string(tadpole_last_error()).find("x is marked as device 1"), std::string::npos);
  EXPECT_EQ(z.at<int>({0}), 0);
}

TEST_F(Streams, RunningOutOfMemoryIsAnErrorThatPasses) {
  void* memory = nullptr;
  EXPECT_EQ(tadpole_allocate(std::int64_t{1} << 44, 1, nullptr, &memory), TADPOLE_OUT_OF_MEMORY);
  EXPECT_EQ(NDArray::full(INT32, {3}, 5, {1}).at<int>({2}), 5);
}

}  // namespace
}  // namespace tadpole::test
