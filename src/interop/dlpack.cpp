#include "dlpack.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "core/array.hpp"
#include "core/status.hpp"
#include "interop/dlpack_abi.hpp"

namespace tadpole::dlpack {
namespace {

using core::fail;

ElementType elementTypeOf(DataType type) {
  TypeCode code = isSignedInteger(type) ? TypeCode::Int : TypeCode::UInt;
  if (isFloat(type)) code = type == DataType::BFLOAT16 ? TypeCode::Bfloat : TypeCode::Float;
  if (type == DataType::BOOL) code = TypeCode::Bool;
  return {code, static_cast<std::uint8_t>(8 * sizeOf(type)), 1};
}

DataType dataTypeOf(const ElementType& given) {
  const auto* found = std::ranges::find(kCommonTypes, given, elementTypeOf);
  if (found == std::end(kCommonTypes)) {
    fail("the type with code ", static_cast<int>(given.code), ", ", static_cast<int>(given.bits), " bits and ",
         given.lanes, " lane(s) is none of the common types");
  }
  return *found;
}

std::int32_t deviceOf(const Tensor& tensor) {
  if (tensor.deviceType == DeviceType::Cpu || tensor.deviceType == DeviceType::CudaHost) return 0;
  if (tensor.deviceType != DeviceType::Cuda && tensor.deviceType != DeviceType::CudaManaged)
    fail("the device type is ", static_cast<int>(tensor.deviceType), ", which is neither the host nor CUDA");
  if (tensor.deviceId < 0 || tensor.deviceId == INT32_MAX) fail("the device id is ", tensor.deviceId);
  return tensor.deviceId + 1;
}

bool isReadOnly(std::int32_t access) {
  if (access != TADPOLE_READ_WRITE && access != TADPOLE_READ_ONLY) fail("the access is ", access);
  return access == TADPOLE_READ_ONLY;
}

void importTensor(const Tensor& tensor, tadpole_array& array, std::int64_t* shapeInfo) {
  if (tensor.rank < 0 || tensor.rank > kMaxRank) fail("the rank is ", tensor.rank, ", not 0 to ", kMaxRank);
  if (tensor.rank > 0) core::requirePointers(tensor.extents);
  const std::span extents(tensor.extents, tensor.rank);
  const DataType type = dataTypeOf(tensor.type);
  const auto words = tensor.strides == nullptr ? makeShapeInfo(type, extents)
                                               : makeShapeInfo(type, extents, {tensor.strides, extents.size()});
  if (tensor.byteOffset > UINTPTR_MAX - reinterpret_cast<std::uintptr_t>(tensor.data) || tensor.byteOffset > INT64_MAX)
    fail("the byte offset is ", tensor.byteOffset, ", which reaches beyond any memory");
  void* data = tensor.data == nullptr ? nullptr : static_cast<std::byte*>(tensor.data) + tensor.byteOffset;
  const std::int32_t device = deviceOf(tensor);
  core::Array checked{};
  core::checkArray({data, words.data(), device}, "the tensor", checked);
  std::ranges::copy(words, shapeInfo);
  array = {data, shapeInfo, device};
}

/// A tensor of either form, with what it points to.
template <class Managed>
struct Export {
  Managed managed{};
  std::vector<std::int64_t> extentsAndStrides;
  void (*release)(void*) = nullptr;
  void* owner = nullptr;
};

template <class Managed>
Managed* exportArray(const tadpole_array& given, void (*release)(void*), void* owner) {
  core::Array array{};
  core::checkArray(given, "the array", array);
  auto made = std::make_unique<Export<Managed>>();
  made->release = release;
  made->owner = owner;
  // One word more, so that rank 0 has no null pointers either.
  std::vector<std::int64_t>& words = made->extentsAndStrides;
  words.resize((2 * array.rank) + 1);
  std::copy_n(array.strides, array.rank, std::copy_n(array.extents, array.rank, words.begin()));
  made->managed.tensor = {.data = array.data,
                          .deviceType = array.device == 0 ? DeviceType::Cpu : DeviceType::Cuda,
                          .deviceId = std::max(array.device - 1, 0),
                          .rank = array.rank,
                          .type = elementTypeOf(array.type),
                          .extents = words.data(),
                          .strides = words.data() + array.rank,
                          .byteOffset = 0};
  made->managed.context = made.get();
  made->managed.deleter = [](Managed* managed) {
    const std::unique_ptr<Export<Managed>> ending(static_cast<Export<Managed>*>(managed->context));
    if (ending->release != nullptr) ending->release(ending->owner);
  };
  return &made.release()->managed;
}

template <class Managed>
void callDeleter(Managed* managed) {
  if (managed != nullptr && managed->deleter != nullptr) managed->deleter(managed);
}

}  // namespace
}  // namespace tadpole::dlpack

using namespace tadpole::core;
using namespace tadpole::dlpack;

int32_t tadpole_from_dlpack(const DLManagedTensorVersioned* tensor, int32_t access, tadpole_array* array,
                            int64_t shapeInfo[TADPOLE_MAX_SHAPE_INFO]) {
  return guarded("tadpole_from_dlpack", [&] {
    requirePointers(tensor, array, shapeInfo);
    if (tensor->majorVersion != kMajorVersion)
      fail("the tensor's major version is ", tensor->majorVersion, ", not ", kMajorVersion);
    if (!isReadOnly(access) && (tensor->flags & kReadOnlyFlag) != 0)
      fail("the tensor is read-only; import it with TADPOLE_READ_ONLY");
    importTensor(tensor->tensor, *array, shapeInfo);
  });
}

int32_t tadpole_to_dlpack(const tadpole_array* array, int32_t access, void (*release)(void*), void* owner,
                          DLManagedTensorVersioned** tensor) {
  return guarded("tadpole_to_dlpack", [&] {
    requirePointers(array, tensor);
    const std::uint64_t flags = isReadOnly(access) ? kReadOnlyFlag : 0;
    *tensor = exportArray<DLManagedTensorVersioned>(*array, release, owner);
    (*tensor)->majorVersion = kMajorVersion;
    (*tensor)->flags = flags;
  });
}

void tadpole_delete_dlpack(DLManagedTensorVersioned* tensor) { callDeleter(tensor); }

int32_t tadpole_from_dlpack_unversioned(const DLManagedTensor* tensor, tadpole_array* array,
                                        int64_t shapeInfo[TADPOLE_MAX_SHAPE_INFO]) {
  return guarded("tadpole_from_dlpack_unversioned", [&] {
    requirePointers(tensor, array, shapeInfo);
    importTensor(tensor->tensor, *array, shapeInfo);
  });
}

int32_t tadpole_to_dlpack_unversioned(const tadpole_array* array, void (*release)(void*), void* owner,
                                      DLManagedTensor** tensor) {
  return guarded("tadpole_to_dlpack_unversioned", [&] {
    requirePointers(array, tensor);
    *tensor = exportArray<DLManagedTensor>(*array, release, owner);
  });
}

void tadpole_delete_dlpack_unversioned(DLManagedTensor* tensor) { callDeleter(tensor); }
