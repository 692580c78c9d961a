// How calls fare in a whole program: of mixed sizes, from many threads, beside a busy core and between the host's own
// OpenMP loops. An argument picks the cases whose names contain it.
#include <sys/wait.h>
#include <tadpole/tadpole.hpp>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <latch>
#include <set>
#include <string_view>
#include <thread>
#include <vector>

namespace {

using namespace tadpole;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Run = std::function<void()>;

constexpr int kRounds = 9;

/// Adds a number to this many floats, in place.
Run scalarAdd(std::int64_t length) {
  return [x = NDArray::full(DataType::FLOAT32, {length}, 0.5)] { execScalar(TADPOLE_SCALAR_Add, x, Scalar(1.5F), x); };
}

double microsecondsOf(const Run& run, int repeats = 1) {
  const auto start = Clock::now();
  for (int k = 0; k < repeats; ++k) run();
  return std::chrono::duration<double, std::micro>(Clock::now() - start).count() / repeats;
}

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
}

/// The medians of two measurements that take turns, so that a drifting machine favours neither.
std::pair<double, double> mediansOf(const std::function<double()>& first, const std::function<double()>& second) {
  std::vector<double> ofFirst;
  std::vector<double> ofSecond;
  for (int round = 0; round < kRounds; ++round) {
    ofFirst.push_back(first());
    ofSecond.push_back(second());
  }
  return {quantile(ofFirst, 0.5), quantile(ofSecond, 0.5)};
}

/// The microseconds of one `a` and one `b`, when many of each are grouped and when they take turns.
std::pair<double, double> groupedAndInTurn(const Run& a, const Run& b) {
  constexpr int kRepeats = 200;
  const Run both = [&] {
    a();
    b();
  };
  return mediansOf([&] { return microsecondsOf(a, kRepeats) + microsecondsOf(b, kRepeats); },
                   [&] { return microsecondsOf(both, kRepeats); });
}

std::set<std::filesystem::path> threadsOfProcess() {
  return {std::filesystem::directory_iterator("/proc/self/task"), std::filesystem::directory_iterator()};
}

void mixedSizes() {
  const Run small = scalarAdd(100'000);
  const Run large = scalarAdd(2'000'000);
  microsecondsOf(large, 1000);
  const auto before = threadsOfProcess();
  const auto [grouped, inTurn] = groupedAndInTurn(small, large);
  large();
  const auto started = std::ranges::count_if(threadsOfProcess(), [&](const auto& id) { return !before.contains(id); });
  std::printf("400 KB and 8 MB: %.1f us grouped, %.1f us in turn (%.2fx); %td new threads\n", grouped, inTurn,
              inTurn / grouped, started);
}

double callsPerSecond(int callers, int threadsPerCall) {
  check(tadpole_set_threads(threadsPerCall));
  std::latch ready(callers + 1);
  std::atomic<std::int64_t> calls = 0;
  std::vector<std::jthread> threads;
  threads.reserve(callers);
  for (int k = 0; k < callers; ++k) {
    threads.emplace_back([&](const std::stop_token& stop) {
      const Run call = scalarAdd(250'000);
      ready.arrive_and_wait();
      for (; !stop.stop_requested(); ++calls) call();
    });
  }
  ready.arrive_and_wait();
  std::this_thread::sleep_for(20ms);
  const std::int64_t before = calls;
  const double microseconds = microsecondsOf([] { std::this_thread::sleep_for(60ms); });
  const auto done = static_cast<double>(calls - before);
  for (std::jthread& thread : threads) thread.request_stop();
  return done / microseconds * 1e6;
}

void manyCallers() {
  for (const int callers : {4, 64}) {
    const auto [alone, usual] =
        mediansOf([=] { return callsPerSecond(callers, 1); }, [=] { return callsPerSecond(callers, 0); });
    std::printf("%d callers of 1 MB: %.0f calls/s with one thread per call, %.0f by default (%.2fx)\n", callers, alone,
                usual, usual / alone);
  }
}

void printLatencies(const char* setting, const Run& call) {
  std::vector<double> times;
  for (const auto end = Clock::now() + 2s; Clock::now() < end;) times.push_back(microsecondsOf(call));
  const double median = quantile(times, 0.5);
  const double tail = quantile(times, 0.99);
  std::printf("16 MB, %s: median %.0f us, 99th percentile %.0f us (%.2fx), mean %.0f us\n", setting, median, tail,
              tail / median, 2e6 / static_cast<double>(times.size()));
}

void endWorkers() {
  check(tadpole_set_threads(1));
  check(tadpole_set_threads(0));
  std::this_thread::sleep_for(20ms);
}

void busyCore() {
  const Run call = scalarAdd(4'000'000);
  printLatencies("idle machine", call);
  const pid_t neighbour = fork();
  if (neighbour < 0) throw Error("cannot fork");
  if (neighbour == 0) {
    const auto end = Clock::now() + 10s;
    while (Clock::now() < end) {
    }
    _exit(0);
  }
  printLatencies("one core taken", call);
  kill(neighbour, SIGKILL);
  waitpid(neighbour, nullptr, 0);
}

void afterPauses() {
  const Run call = scalarAdd(4'000'000);
  for (const auto pause : {300us, 3'000us, 30'000us}) {
    std::vector<double> times;
    for (int round = 0; round < 3 * kRounds; ++round) {
      std::this_thread::sleep_for(pause);
      times.push_back(microsecondsOf(call));
    }
    std::printf("16 MB after a pause of %.1f ms: %.0f us\n", 1e-3 * static_cast<double>(pause.count()),
                quantile(times, 0.5));
  }
}

void teamStart() {
  const Run call = scalarAdd(32'000'000);
  std::vector<double> first;
  std::vector<double> later;
  for (int round = 0; round < kRounds; ++round) {
    endWorkers();
    first.push_back(microsecondsOf(call));
    call();
    later.push_back(microsecondsOf(call));
  }
  std::printf("128 MB: %.0f us in a call that starts the workers, %.0f us later\n", quantile(first, 0.5),
              quantile(later, 0.5));
}

void besideOpenMp() {
  for (const std::int64_t length : {200'000, 4'000'000, 32'000'000}) {
    std::vector<float> values(length);
    const Run hostLoop = [&] {
#pragma omp parallel for
      for (std::int64_t k = 0; k < length; ++k) values[k] += 1.5F;
    };
    const Run call = scalarAdd(length);
    const int repeats = static_cast<int>(400'000'000 / length / 10) + 3;
    const Run both = [&] {
      hostLoop();
      call();
    };
    const auto medianOf = [&](const Run& run) {
      std::vector<double> times(kRounds);
      std::ranges::generate(times, [&] { return microsecondsOf(run, repeats); });
      return quantile(times, 0.5);
    };
    endWorkers();
    const double ofLoop = medianOf(hostLoop);
    check(tadpole_use_host_team(1));
    const double onHostTeam = medianOf(both);
    check(tadpole_use_host_team(0));
    std::this_thread::sleep_for(50ms);  // the host's threads stop spinning
    const double ofCall = medianOf(call);
    const double inTurn = medianOf(both);
    std::printf(
        "%.1f MB: an OpenMP loop %.0f us, a call %.0f us, both in turn %.0f us (%.0f on the host's team), the loop "
        "afterwards %.0f us\n",
        4e-6 * static_cast<double>(length), ofLoop, ofCall, inTurn, onHostTeam, medianOf(hostLoop));
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::pair<std::string_view, void (*)()> cases[] = {
      {"mixed_sizes", mixedSizes}, {"busy_core", busyCore},       {"after_pauses", afterPauses},
      {"team_start", teamStart},   {"many_callers", manyCallers}, {"beside_openmp", besideOpenMp}};
  std::printf("%d threads\n", tadpole_get_threads());
  for (const auto& [name, run] : cases) {
    if (argc < 2 || name.find(argv[1]) != std::string_view::npos) run();
  }
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
