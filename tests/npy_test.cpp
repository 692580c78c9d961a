// .npy files. Those in tests/data/npy were written by NumPy.
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <tadpole/tadpole.hpp>

#include <csignal>
#include <fstream>
#include <sstream>

#include "support/backend.hpp"
#include "support/folder.hpp"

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
  setrlimit(RLIMIT_FSIZE, &usual);
  std::ignore = std::signal(SIGXFSZ, handler);

  EXPECT_EQ(contentsOf(path), contentsOf(sample("c-order")));
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder / "")), 1);
}

}  // namespace
}  // namespace tadpole::test
