// Mixed calls from eight threads leave memory flat. TADPOLE_TEST_EFFORT=50 makes them 10^7.
#include <malloc.h>
#include <tadpole/tadpole.hpp>

#include <atomic>
#include <thread>

#include "support/backend.hpp"
#include "support/process.hpp"

namespace tadpole::test {
namespace {

constexpr int kThreads = 8;
constexpr int kCallsPerRound = 10;
constexpr int kCalls = 20'000;

/// It takes several passes, so its temporaries get memory.
Chain makeChain() {
  ChainBuilder builder;
  const Expression x = builder.array();
  x.assign((x.exp() - x.mean({0})) * x.max({1}));
  return builder.build();
}

/// Makes kCallsPerRound calls on new arrays, besides those that read the results, and says whether all were right. One
/// round in 500 is large enough for OpenMP and for the allocator's cache.
bool playRound(Rng& rng, Generator& generator) {
  const std::int64_t rows = between(rng, 2, rng() % 500 == 0 ? 4000 : 12);
  const std::int64_t columns = between(rng, 2, 40);
  const DataType type = oneOf(rng, kFloatTypes);
  const NDArray x(type, {rows, columns}, {}, rng() % 2 == 0 ? Order::C : Order::F);
  const NDArray marks(INT32, x.extents());
  const NDArray perRow(DOUBLE, {rows});
  const NDArray total(DOUBLE, {});

  execRandom(TADPOLE_RANDOM_UniformDistribution, generator, {}, x, {.params = {0, 1}});
  execScalar(TADPOLE_SCALAR_Multiply, x, Scalar(-2), x);
  makeChain().run({x});
  execIsMax(TADPOLE_IS_MAX_IndexMax, x, marks, {.dimensions = {1}});
  execPairwiseTransform(TADPOLE_PAIRWISE_Add, marks, marks.slice(0, {}, {}, -1), marks);  // copies its y
  execReduceSame(TADPOLE_REDUCE_SAME_Sum, marks, perRow, {.dimensions = {1}});
  execBroadcast(TADPOLE_BROADCAST_Multiply, marks, perRow, marks, {.dimensions = {0}});
  execSoftmax(TADPOLE_SOFTMAX_SoftMax, x, x, {.dimensions = {0}});
  execReduceSame(TADPOLE_REDUCE_SAME_Sum, fromDLPack(toDLPack(marks)), total);
  const tadpole_array misfits[] = {x, perRow};
  const bool refused = tadpole_execTransformSame(TADPOLE_TRANSFORM_SAME_Abs, misfits, misfits + 1, nullptr) != 0;
  return refused && total.at<std::int64_t>({}) == 4 * rows;
}

/// On new threads, so that what a thread leaves behind counts too.
void playOnNewThreads(int seed, int calls) {
  std::atomic<int> wrong = 0;
  std::vector<std::jthread> threads;
  threads.reserve(kThreads);
  for (int t = 0; t < kThreads; ++t) {
    threads.emplace_back([&, own = (seed * kThreads) + t] {
      Rng rng(own);
      Generator generator(own);
      for (int round = 0; round < calls / kThreads / kCallsPerRound; ++round)
        wrong += playRound(rng, generator) ? 0 : 1;
    });
  }
  threads.clear();
  EXPECT_EQ(wrong, 0);
}

/// Once what is kept for reuse is given back: the bytes that malloc has handed out, and those that are resident.
std::pair<std::int64_t, std::int64_t> settledMemory() {
  tadpole_trim_memory();
  malloc_trim(0);
  const struct mallinfo2 heap = mallinfo2();
  return {heap.uordblks + heap.hblkhd, Footprint().resident};
}

/// The same calls without the measuring, which a sanitizer's own memory spoils.
TEST(Soak, MixedCallsFromEightThreadsAreRight) {
  const ThreadCount threads(2);
  playOnNewThreads(0, 2 * kCalls);
}

TEST(Soak, MixedCallsFromEightThreadsLeaveMemoryFlat) {
  // By default malloc comes to keep megabytes free in each of its arenas, which malloc_trim leaves.
  mallopt(M_TRIM_THRESHOLD, 128 << 10);
  const ThreadCount threads(2);
  const std::int64_t inUse = tadpole_host_bytes_in_use();
  playOnNewThreads(0, kCalls);
  const auto [heapBefore, residentBefore] = settledMemory();
  for (int seed = 1; seed <= 10; ++seed) playOnNewThreads(seed, kCalls * effort());
  const auto [heap, resident] = settledMemory();

  RecordProperty("heapGrowth", std::to_string(heap - heapBefore));
  RecordProperty("residentGrowth", std::to_string(resident - residentBefore));
  EXPECT_EQ(tadpole_host_bytes_in_use(), inUse);
  // The smallest leak in one call of each round would take 640 KB.
  EXPECT_LT(heap - heapBefore, 256 << 10);
  EXPECT_LT(resident - residentBefore, 4 << 20);
}

}  // namespace
}  // namespace tadpole::test
