// The native methods of tadpole.SerialForm.Npy: arrays to and from the bytes of a .npy file.
#include <limits>
#include <sstream>

#include "core/npy_header.hpp"
#include "jni/support.hpp"

using namespace tadpole;
using namespace tadpole::jni;

namespace {

/// JVMs keep a few of a byte[]'s 2^31 places for themselves.
constexpr std::int64_t kMostBytes = std::numeric_limits<jsize>::max() - 16;
/// Rank 32 needs under a thousand bytes.
constexpr jsize kHeaderRoom = 4096;

jbyteArray toNpy(JNIEnv* env, const NDArray& array) {
  const DataType stored = array.type() == DataType::BFLOAT16 ? DataType::UINT16 : array.type();
  const std::string header = core::writeNpyHeader({stored, {array.extents().begin(), array.extents().end()}});
  const auto start = static_cast<jsize>(header.size());
  if (array.length() > (kMostBytes - start) / sizeOf(stored)) {
    throw Error(nameOf(array.type()) + (" " + formatExtents(array.extents())) +
                " is too large to serialise, at 2 GiB or more; split it, or use save()");
  }
  const auto bytes = static_cast<jsize>(array.length() * sizeOf(stored));
  const NDArray onHost = array.place().device == 0 ? array : array.to({});
  const NDArray dense = onHost.isDense() ? onHost : onHost.copy();
  jbyteArray npy = env->NewByteArray(start + bytes);
  if (npy == nullptr) throw JavaException{};
  env->SetByteArrayRegion(npy, 0, start, reinterpret_cast<const jbyte*>(header.data()));
  env->SetByteArrayRegion(npy, start, bytes, static_cast<const jbyte*>(dense.data()));
  return npy;
}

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

extern "C" JNIEXPORT jbyteArray JNICALL Java_tadpole_SerialForm_00024Npy_write(JNIEnv* env, jclass /*owner*/,
                                                                               jlong array) {
  return guarded(env, [&] { return toNpy(env, arrayAt(array)); });
}

extern "C" JNIEXPORT jlong JNICALL Java_tadpole_SerialForm_00024Npy_read(JNIEnv* env, jclass /*owner*/, jbyteArray npy,
                                                                         jboolean holdsBfloat16) {
  return newHandle(env, [&] { return fromNpy(env, npy, holdsBfloat16 != 0); });
}
