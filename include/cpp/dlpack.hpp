// NDArrays from and to DLPack tensors. Both sides share the memory, which lives as long as either needs it.
#pragma once

#include <array>
#include <memory>

#include "../dlpack.h"
#include "ndarray.hpp"

namespace tadpole {

namespace detail {

inline void deleteArray(void* array) { delete static_cast<NDArray*>(array); }

/// `describe` is a C import, over the tensor that `owner` holds.
template <class Describe>
NDArray importTensor(std::shared_ptr<void> owner, void* stream, Describe describe) {
  std::array<std::int64_t, TADPOLE_MAX_SHAPE_INFO> shapeInfo{};
  tadpole_array array{};
  check(describe(&array, shapeInfo.data()));
  return NDArray::wrap(array, stream, std::move(owner));
}

/// `make` is a C export, which takes over a copy of the handle if it succeeds.
template <class Managed, class Make>
Managed* exportArray(const NDArray& array, Make make) {
  auto owner = std::make_unique<NDArray>(array);
  const tadpole_array given = array;
  Managed* tensor = nullptr;
  check(make(&given, owner.get(), &tensor));
  static_cast<void>(owner.release());  // NOLINT(bugprone-unused-return-value): the tensor has it now.
  return tensor;
}

}  // namespace detail

/// Takes the tensor over, even if it throws: the last view calls its deleter. `stream` becomes the array's. With
/// TADPOLE_READ_ONLY the caller promises not to write.
inline NDArray fromDLPack(DLManagedTensorVersioned* tensor, void* stream = nullptr,
                          tadpole_access access = TADPOLE_READ_WRITE) {
  return detail::importTensor({tensor, tadpole_delete_dlpack}, stream, [&](auto* array, auto* shapeInfo) {
    return tadpole_from_dlpack(tensor, access, array, shapeInfo);
  });
}

inline NDArray fromDLPack(DLManagedTensor* tensor, void* stream = nullptr) {
  return detail::importTensor({tensor, tadpole_delete_dlpack_unversioned}, stream, [&](auto* array, auto* shapeInfo) {
    return tadpole_from_dlpack_unversioned(tensor, array, shapeInfo);
  });
}

/// The receiver must call the tensor's deleter. This does not wait for the array's stream.
[[nodiscard]] inline DLManagedTensorVersioned* toDLPack(const NDArray& array,
                                                        tadpole_access access = TADPOLE_READ_WRITE) {
  return detail::exportArray<DLManagedTensorVersioned>(array, [access](auto* given, void* owner, auto* tensor) {
    return tadpole_to_dlpack(given, access, detail::deleteArray, owner, tensor);
  });
}

[[nodiscard]] inline DLManagedTensor* toUnversionedDLPack(const NDArray& array) {
  return detail::exportArray<DLManagedTensor>(array, [](auto* given, void* owner, auto* tensor) {
    return tadpole_to_dlpack_unversioned(given, detail::deleteArray, owner, tensor);
  });
}

}  // namespace tadpole
