// DLPack's binary layout, major version 1. Debian's and Ubuntu's dlpack.h is 0.6, which has neither versioned tensors
// nor bool. The tests against NumPy hold these declarations to the real thing.
#pragma once

#include <cstdint>

namespace tadpole::dlpack {

inline constexpr std::uint32_t kMajorVersion = 1;
inline constexpr std::uint64_t kReadOnlyFlag = 1;

enum class DeviceType : std::int32_t { Cpu = 1, Cuda = 2, CudaHost = 3, CudaManaged = 13 };  // NOLINT(*-enum-size)
enum class TypeCode : std::uint8_t { Int = 0, UInt = 1, Float = 2, Bfloat = 4, Bool = 6 };

struct ElementType {
  TypeCode code;
  std::uint8_t bits;
  std::uint16_t lanes;

  bool operator==(const ElementType&) const = default;
};

struct Tensor {
  void* data;
  DeviceType deviceType;
  std::int32_t deviceId;
  std::int32_t rank;
  ElementType type;
  const std::int64_t* extents;
  /// In elements. Null means dense, in c order.
  const std::int64_t* strides;
  std::uint64_t byteOffset;
};

}  // namespace tadpole::dlpack

struct DLManagedTensor {
  tadpole::dlpack::Tensor tensor;
  void* context;
  void (*deleter)(DLManagedTensor*);
};

/// Another major version keeps only the fields up to the deleter.
struct DLManagedTensorVersioned {
  std::uint32_t majorVersion;
  std::uint32_t minorVersion;
  void* context;
  void (*deleter)(DLManagedTensorVersioned*);
  std::uint64_t flags;
  tadpole::dlpack::Tensor tensor;
};
