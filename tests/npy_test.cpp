// .npy files. Those in tests/data/npy were written by NumPy.
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <tadpole/tadpole.hpp>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>

#include "support/backend.hpp"
#include "support/folder.hpp"
#include "support/process.hpp"

namespace tadpole::test {
namespace {

using Doubles = std::vector<double>;
using testing::HasSubstr;

TADPOLE_SUITE_ON_EACH_BACKEND(NpyFiles);

std::string contentsOf(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::filesystem::path sample(const std::string& name) { return "tests/data/npy/" + name + ".npy"; }

std::string refusalOf(const std::filesystem::path& path) {
  try {
    NDArray::load(path);
  } catch (const Error& error) {
    return error.what();
  }
  return "it loaded";
}

TEST(Npy, LoadsEveryFormThatNumPyWrites) {
  for (const char* name : {"c-order", "f-order", "big-endian", "version-2", "version-3"}) {
    const NDArray array = NDArray::load(sample(name));
    EXPECT_EQ(formatExtents(array.extents()), "[2,3]") << name;
    EXPECT_EQ(array.toVector<double>(), (Doubles{0, 1, 2, 3, 4, -5.5})) << name;
  }
  EXPECT_EQ(NDArray::load(sample("rank-0")).at<int>({}), -7);
  EXPECT_EQ(formatExtents(NDArray::load(sample("empty")).extents()), "[0,4]");
  for (const DataType type : kCommonTypes) {
    if (type == BFLOAT16) continue;
    const NDArray array = NDArray::load(sample(nameOf(type)));
    EXPECT_EQ(array.type(), type);
    EXPECT_EQ(array.toVector<double>(), (type == BOOL ? Doubles{0, 1, 1} : Doubles{0, 1, 100}));
  }
}

TEST_P(NpyFiles, SaveWritesWhatNumPyDoes) {
  const Folder folder;
  for (const auto& [from, to] : {std::pair{"f-order", "c-order"},
                                 {"rank-0", "rank-0"},
                                 {"empty", "empty"},
                                 {"BOOL", "BOOL"},
                                 {"HALF", "HALF"}}) {
    const NDArray loaded = NDArray::load(sample(from));
    (device() == 0 ? loaded : loaded.transpose().to({device()}).transpose()).save(folder / "out.npy");
    EXPECT_EQ(contentsOf(folder / "out.npy"), contentsOf(sample(to))) << from;
  }
}

TEST(Npy, RefusesOtherFilesWithTheCause) {
  const Folder folder;
  const std::string good = contentsOf(sample("c-order"));
  const auto refusalOfBytes = [&](const std::string& bytes) {
    std::ofstream(folder / "bad.npy", std::ios::binary) << bytes;
    return refusalOf(folder / "bad.npy");
  };
  const auto edited = [&](const std::string& from, const std::string& to) {
    return std::string(good).replace(good.find(from), to.size(), to);
  };
  EXPECT_THAT(refusalOf(folder / "absent.npy"), HasSubstr("absent.npy: No such file"));
  EXPECT_THAT(refusalOf(folder / ""), HasSubstr("Is a directory"));
  EXPECT_THAT(refusalOf(sample("complex")), HasSubstr("'<c8' is none of the common types"));
  EXPECT_THAT(refusalOf(sample("structured")), HasSubstr("structured"));
  EXPECT_THAT(refusalOfBytes("1,2,3\n"), HasSubstr("no .npy file"));
  EXPECT_THAT(refusalOfBytes("PK\3\4 and so on"), HasSubstr(".npz"));
  EXPECT_THAT(refusalOfBytes(edited("(2", "(99999999999, 9999999),}")), HasSubstr("truncated"));
  EXPECT_THAT(refusalOfBytes(edited("(2", "(99999999999, 99999999999),}")), HasSubstr("overflows"));
  EXPECT_THAT(refusalOfBytes(edited("(2", "(0, 999999999999999999),}")), HasSubstr("more than 2^57"));
  EXPECT_THAT(refusalOfBytes(edited("(2", "(-2,3),}")), HasSubstr("no extent"));
  for (std::size_t length = 6; length < good.size(); ++length) {
    EXPECT_THAT(refusalOfBytes(good.substr(0, length)), HasSubstr("truncated"));
  }
}

TEST(Npy, TakesEachOfNumPysNamesForAType) {
  const Folder folder;
  const std::vector<std::pair<std::string, DataType>> names{
      {"?", BOOL},   {"|?", BOOL},   {"bool", BOOL},  {"b", INT8},    {"|B", UINT8},        {"uint8", UINT8},
      {"<h", INT16}, {"=H", UINT16}, {"intc", INT32}, {"I", UINT32},  {"<l", INT64},        {"int", INT64},
      {"Q", UINT64}, {"e", HALF},    {"<f", FLOAT32}, {"<d", DOUBLE}, {"float32", FLOAT32}, {"float", DOUBLE}};
  for (const auto& [name, type] : names) {
    std::string bytes = contentsOf(sample(nameOf(type)));
    bytes.replace(bytes.find("': '") + 4, 3, name);
    bytes[8] = static_cast<char>(bytes[8] + name.size() - 3);  // the header's length
    std::ofstream(folder / "named.npy", std::ios::binary) << bytes;
    const NDArray array = NDArray::load(folder / "named.npy");
    EXPECT_EQ(array.type(), type) << name;
    EXPECT_EQ(array.at<int>({1}), 1) << name;
  }
}

TEST(Npy, GoesThroughPipes) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const std::string reading = "/dev/fd/" + std::to_string(ends[0]);
  const std::string writing = "/dev/fd/" + std::to_string(ends[1]);
  {
    const std::jthread writer([&] {
      for (const int value : {1, 2}) NDArray::full(INT32, {100'000}, value).save(writing);
      const std::string cut = contentsOf(sample("c-order"));
      std::ofstream(writing, std::ios::binary) << cut.substr(0, cut.size() - 1);
      close(ends[1]);
    });
    for (const int value : {1, 2}) EXPECT_EQ(NDArray::load(reading).toVector<int>(), std::vector(100'000, value));
    EXPECT_THAT(refusalOf(reading), HasSubstr("6 elements, but 5 follow"));
  }
  close(ends[0]);
}

TEST(Npy, APipeWhoseReaderLeavesIsAnError) {
  const Folder folder;
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  const std::jthread reader([&] { std::ifstream(folder / "pipe").get(); });
  EXPECT_THAT([&] { NDArray::zeros(DOUBLE, {1 << 20}).save(folder / "pipe"); },
              testing::ThrowsMessage<Error>(HasSubstr("Broken pipe")));
}

TEST(Npy, SavingKeepsLinks) {
  const Folder folder;
  std::filesystem::create_symlink("target.npy", folder / "soft.npy");
  NDArray::load(sample("c-order")).save(folder / "soft.npy");
  EXPECT_TRUE(std::filesystem::is_symlink(folder / "soft.npy"));
  EXPECT_EQ(contentsOf(folder / "target.npy"), contentsOf(sample("c-order")));
  std::filesystem::create_hard_link(folder / "target.npy", folder / "hard.npy");
  NDArray::load(sample("rank-0")).save(folder / "soft.npy");
  EXPECT_EQ(contentsOf(folder / "hard.npy"), contentsOf(sample("rank-0")));
}

/// Saves over a file of this mode, in a folder of that one, and gives whether it then holds the new array.
bool replaces(mode_t fileMode, mode_t folderMode, std::int64_t length) {
  const Folder folder;
  const std::string path = folder / "old.npy";
  NDArray::full(INT32, {10}, 1).save(path);
  chmod(path.c_str(), fileMode);
  chmod((folder / "").c_str(), folderMode);
  const NDArray fresh = NDArray::full(INT32, {length}, 2);
  const tadpole_array array = fresh;
  const bool saved = tadpole_save_npy(path.c_str(), &array, nullptr) == TADPOLE_OK;
  chmod((folder / "").c_str(), 0700);
  if (NDArray::load(path).toVector<int>() != (saved ? std::vector(length, 2) : std::vector(10, 1))) _exit(1);
  return saved;
}

bool followsPermissions() {
  return giveUpRoot() && !replaces(0444, 0700, 3) && replaces(0644, 0500, 3) && replaces(0644, 0500, 1000);
}

TEST(Npy, OnlyTheFilesOwnPermissionDecides) { EXPECT_IN_FRESH_PROCESS(followsPermissions()); }

TEST(Npy, AFailedSaveLeavesTheOldFileWhole) {
  const Folder folder;
  const auto path = folder / "kept.npy";
  NDArray::load(sample("c-order")).save(path);
  EXPECT_THROW(NDArray::zeros(BFLOAT16, {2}).save(path), Error);

  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{4096, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_THROW(NDArray::zeros(DOUBLE, {10'000}).save(path), Error);
  std::filesystem::create_hard_link(path, folder / "link.npy");  // it is then written in place
  EXPECT_THROW(NDArray::zeros(DOUBLE, {10'000}).save(path), Error);
  std::filesystem::remove(folder / "link.npy");
  setrlimit(RLIMIT_FSIZE, &usual);
  std::ignore = std::signal(SIGXFSZ, handler);

  EXPECT_EQ(contentsOf(path), contentsOf(sample("c-order")));
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder / "")), 1);
}

}  // namespace
}  // namespace tadpole::test
