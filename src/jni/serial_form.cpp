// Reads the arrays that version 0.1.0 serialised, as the bytes of a .npy file. SerialForm.java is the Java side.
#include <sstream>

#include "core/npy_header.hpp"
#include "jni/support.hpp"

using namespace tadpole;
using namespace tadpole::jni;

namespace {

/// Rank 32 needs under a thousand bytes.
constexpr jsize kHeaderRoom = 4096;

NDArray fromNpy(JNIEnv* env, jbyteArray npy, bool holdsBfloat16) {
  const jsize size = env->GetArrayLength(npy);
  std::string first(std::min(size, kHeaderRoom), '\0');
  env->GetByteArrayRegion(npy, 0, static_cast<jsize>(first.size()), reinterpret_cast<jbyte*>(first.data()));
  std::istringstream in(first);
  const core::NpyHeader header = core::readNpyHeader(in);
  if (header.bigEndian) throw Error("its elements are big-endian");
  if (holdsBfloat16 && header.type != DataType::UINT16) throw Error("its BFLOAT16 elements are not stored as UINT16");

  const auto start = static_cast<jsize>(in.tellg());
  const jsize bytes = size - start;
  const std::int64_t length = ShapeView(makeShapeInfo(header.type, header.extents).data()).length();
  if (length > bytes || length * sizeOf(header.type) != bytes) {
    throw Error(std::to_string(bytes) + " bytes are not the elements of " + nameOf(header.type) + " " +
                formatExtents(header.extents));
  }
  // A BOOL is 0 or 1, whatever the stream holds.
  const bool isBool = header.type == DataType::BOOL;
  const DataType type = holdsBfloat16 ? DataType::BFLOAT16 : header.type;
  const NDArray array(isBool ? DataType::UINT8 : type, header.extents, {}, header.order);
  env->GetByteArrayRegion(npy, start, bytes, static_cast<jbyte*>(array.data()));
  return isBool ? array.astype(type) : array;
}

}  // namespace

TADPOLE_NATIVE(jlong, fromNpy, jbyteArray npy, jboolean holdsBfloat16) {
  return newHandle(env, [&] { return fromNpy(env, npy, holdsBfloat16 != 0); });
}
