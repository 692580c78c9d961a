// Ownership and refusals of DLPack tensors. tests/python checks the exchange itself, with NumPy and PyTorch.
#include <gmock/gmock.h>
#include <tadpole/tadpole.hpp>

#include <functional>

#include "../src/interop/dlpack_abi.hpp"
#include "support/backend.hpp"

namespace tadpole::test {
namespace {

using dlpack::DeviceType;
using dlpack::TypeCode;
using Floats = std::vector<float>;
using testing::HasSubstr;

TADPOLE_SUITE_ON_EACH_BACKEND(DLPackExchange);

/// Another library's 2 x 3 tensor, which starts one element into its buffer and counts its deletions.
struct Foreign {
  Floats values{9, 0, 1, 2, 3, 4, 5};
  Extents extents{2, 3};
  int deletions = 0;
  DLManagedTensorVersioned managed{
      .majorVersion = 1,
      .minorVersion = 7,
      .context = &deletions,
      .deleter = [](DLManagedTensorVersioned* self) { ++*static_cast<int*>(self->context); },
      .flags = 0,
      .tensor = {values.data(), DeviceType::Cpu, 0, 2, {TypeCode::Float, 32, 1}, extents.data(), nullptr, 4}};
};

TEST_P(DLPackExchange, BothFormsKeepTypeLayoutDeviceAndMemory) {
  const std::int64_t before = tadpole_host_bytes_in_use();
  for (const DataType type : kCommonTypes) {
    const auto view = [&] {
      return NDArray::of<int>({2, 3}, {0, 1, 1, 0, 0, 1}, {device()}).astype(type).transpose().slice(0, {}, {}, -1);
    };
    for (const NDArray& array : {fromDLPack(toDLPack(view())), fromDLPack(toUnversionedDLPack(view()))}) {
      EXPECT_EQ(array.type(), type);
      EXPECT_EQ(array.place().device, device());
      EXPECT_EQ(formatExtents(array.strides()), "[-1,3]");
      EXPECT_EQ(array.toVector<float>(), (Floats{1, 1, 1, 0, 0, 0}));
    }
  }
  EXPECT_EQ(tadpole_host_bytes_in_use(), before);
}

TEST(DLPack, TheLastViewDeletesTheTensorOnce) {
  Foreign foreign;
  {
    const NDArray row = fromDLPack(&foreign.managed).select(0, 1);
    execTransformSame(TADPOLE_TRANSFORM_SAME_Neg, row, row);
    EXPECT_EQ(foreign.deletions, 0);
  }
  EXPECT_EQ(foreign.deletions, 1);
  EXPECT_EQ(foreign.values, (Floats{9, 0, 1, 2, -3, -4, -5}));
}

TEST(DLPack, PinnedMemoryIsTheHostsAndManagedMemoryAGpus) {
  for (const auto& [type, device] : {std::pair{DeviceType::CudaHost, 0}, {DeviceType::CudaManaged, 3}}) {
    Foreign foreign;
    foreign.managed.tensor.deviceType = type;
    foreign.managed.tensor.deviceId = 2;
    foreign.managed.deleter = nullptr;
    EXPECT_EQ(fromDLPack(&foreign.managed).place().device, device);
  }
}

TEST(DLPack, AnArrayWithOnlyTheEmptyFlagHasNoElements) {
  const Extents shapeInfo{0, 8200, 1, 99};
  EXPECT_EQ(fromDLPack(toDLPack(NDArray::wrap({nullptr, shapeInfo.data(), 0}))).length(), 0);
}

TEST(DLPack, OtherTensorsAreRefusedWithTheCauseAndDeleted) {
  const auto refusalAfter = [](const std::function<void(Foreign&, dlpack::Tensor&)>& spoil) {
    Foreign foreign;
    spoil(foreign, foreign.managed.tensor);
    std::string message;
    try {
      fromDLPack(&foreign.managed);
    } catch (const Error& error) {
      message = error.what();
    }
    EXPECT_EQ(foreign.deletions, 1);
    return message;
  };
  const Extents farApart{INT64_MAX, 1};
  EXPECT_THAT(refusalAfter([](auto& f, auto&) { f.managed.majorVersion = 2; }), HasSubstr("major version is 2"));
  EXPECT_THAT(refusalAfter([](auto& f, auto&) { f.managed.flags = 1; }), HasSubstr("read-only"));
  EXPECT_THAT(refusalAfter([](auto& f, auto&) { f.extents[1] = -3; }), HasSubstr("extent -3"));
  EXPECT_THAT(refusalAfter([](auto&, auto& t) { t.type.lanes = 4; }), HasSubstr("4 lane(s)"));
  EXPECT_THAT(refusalAfter([](auto&, auto& t) { t.type.bits = 8; }), HasSubstr("code 2, 8 bits"));
  EXPECT_THAT(refusalAfter([](auto&, auto& t) { t.deviceType = DeviceType{10}; }), HasSubstr("device type is 10"));
  EXPECT_THAT(refusalAfter([](auto&, auto& t) { t.rank = 33; }), HasSubstr("rank is 33"));
  EXPECT_THAT(refusalAfter([](auto&, auto& t) { t.extents = nullptr; }), HasSubstr("pointer is null"));
  EXPECT_THAT(refusalAfter([](auto&, auto& t) { t.data = nullptr; }), HasSubstr("null data pointer"));
  EXPECT_THAT(refusalAfter([](auto&, auto& t) { t.byteOffset = 2; }), HasSubstr("element size"));
  EXPECT_THAT(refusalAfter([](auto&, auto& t) { t.byteOffset = UINT64_MAX; }), HasSubstr("beyond any memory"));
  EXPECT_THAT(refusalAfter([&](auto&, auto& t) { t.strides = farApart.data(); }), HasSubstr("beyond any memory"));
  EXPECT_THROW(fromDLPack(static_cast<DLManagedTensor*>(nullptr)), Error);
}

TEST(DLPack, AFailedExportReleasesNothing) {
  const tadpole_array array{};
  int releases = 0;
  const auto release = [](void* count) { ++*static_cast<int*>(count); };
  DLManagedTensorVersioned* tensor = nullptr;
  EXPECT_EQ(tadpole_to_dlpack(&array, TADPOLE_READ_WRITE, release, &releases, &tensor), TADPOLE_INVALID_ARGUMENT);
  EXPECT_EQ(tensor, nullptr);
  EXPECT_EQ(releases, 0);
}

}  // namespace
}  // namespace tadpole::test
