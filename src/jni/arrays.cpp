// The native methods that make, view, copy and free arrays.
#include <cstddef>
#include <memory>
#include <vector>

#include "jni/support.hpp"

using namespace tadpole;
using namespace tadpole::jni;

namespace {

/// The Java side passes only the codes of its DataType enum.
DataType typeOf(jint code) { return static_cast<DataType>(code); }

/// Calls use(data) with the elements of a Java primitive array that has one for each of `array`'s. The garbage
/// collector may have to wait meanwhile, so `use` must never wait for a GPU.
template <class Use>
void withElements(JNIEnv* env, jarray elements, const NDArray& array, Use use) {
  const jsize count = env->GetArrayLength(elements);
  if (count != array.length())
    throw Error(std::to_string(count) + " values do not fit extents " + formatExtents(array.extents()));
  const auto release = [=](void* data) { env->ReleasePrimitiveArrayCritical(elements, data, 0); };
  const std::unique_ptr<void, decltype(release)> data(env->GetPrimitiveArrayCritical(elements, nullptr), release);
  if (!data) throw JavaException{};
  use(data.get());
}

}  // namespace

TADPOLE_NATIVE(jlong, create, jint type, jlongArray extents, jint device, jint stream) {
  return newHandle(env, [&] { return NDArray(typeOf(type), Longs(env, extents).list(), placeOf(device, stream)); });
}

TADPOLE_NATIVE(jlong, wrap, jlong address, jlong bytes, jint type, jlongArray extents) {
  return newHandle(env, [&] {
    const NDArray array = NDArray::wrap(pointerTo(address), typeOf(type), Longs(env, extents).list());
    if (array.length() > bytes / sizeOf(array.type())) {
      throw Error("the buffer's " + std::to_string(bytes) + " bytes do not hold " + nameOf(array.type()) + " " +
                  formatExtents(array.extents()));
    }
    if (reinterpret_cast<std::uintptr_t>(array.data()) % sizeOf(array.type()) != 0) {
      throw Error(std::string("the buffer's position is not aligned for ") + nameOf(array.type()));
    }
    return array;
  });
}

TADPOLE_NATIVE(jlong, load, jbyteArray path) {
  return newHandle(env, [&] { return NDArray::load(textOf(env, path)); });
}

TADPOLE_NATIVE(void, save, jlong array, jbyteArray path) {
  guarded(env, [&] { arrayAt(array).save(textOf(env, path)); });
}

TADPOLE_NATIVE(void, free, jlong array) { delete &arrayAt(array); }

TADPOLE_NATIVE(jint, type, jlong array) { return static_cast<jint>(arrayAt(array).type()); }

TADPOLE_NATIVE(jlong, address, jlong array) { return reinterpret_cast<jlong>(arrayAt(array).data()); }

TADPOLE_NATIVE(jlong, hostBytes, jlong handle) {
  const NDArray& array = arrayAt(handle);
  return array.place().device == 0 ? array.length() * sizeOf(array.type()) : 0;
}

TADPOLE_NATIVE(jlongArray, shapeInfo, jlong array) {
  const auto words = arrayAt(array).shape().words();
  jlongArray result = env->NewLongArray(static_cast<jsize>(words.size()));
  if (result != nullptr) env->SetLongArrayRegion(result, 0, static_cast<jsize>(words.size()), words.data());
  return result;
}

TADPOLE_NATIVE(jlong, slice, jlong array, jint axis, jlong start, jlong stop, jlong step) {
  return newHandle(env, [&] { return arrayAt(array).slice(axis, start, stop, step); });
}

TADPOLE_NATIVE(jlong, select, jlong array, jint axis, jlong index) {
  return newHandle(env, [&] { return arrayAt(array).select(axis, index); });
}

TADPOLE_NATIVE(jlong, element, jlong array, jlongArray coordinates) {
  return newHandle(env, [&] { return arrayAt(array).element(Longs(env, coordinates).list()); });
}

TADPOLE_NATIVE(jdouble, getDouble, jlong array, jlongArray coordinates) {
  return guarded(env, [&] { return arrayAt(array).at<double>(Longs(env, coordinates).list()); });
}

TADPOLE_NATIVE(jlong, getLong, jlong array, jlongArray coordinates) {
  return guarded(env, [&] { return arrayAt(array).at<std::int64_t>(Longs(env, coordinates).list()); });
}

TADPOLE_NATIVE(jlong, permute, jlong array, jlongArray order) {
  return newHandle(env, [&] { return arrayAt(array).permute(Longs(env, order).list()); });
}

TADPOLE_NATIVE(jlong, transpose, jlong array) {
  return newHandle(env, [&] { return arrayAt(array).transpose(); });
}

TADPOLE_NATIVE(jlong, reshape, jlong array, jlongArray extents) {
  return newHandle(env, [&] { return arrayAt(array).reshape(Longs(env, extents).list()); });
}

TADPOLE_NATIVE(jlong, broadcastTo, jlong array, jlongArray extents) {
  return newHandle(env, [&] { return arrayAt(array).broadcastTo(Longs(env, extents).list()); });
}

TADPOLE_NATIVE(jlong, astype, jlong array, jint type) {
  return newHandle(env, [&] { return arrayAt(array).astype(typeOf(type)); });
}

TADPOLE_NATIVE(jlong, to, jlong array, jint device, jint stream) {
  return newHandle(env, [&] { return arrayAt(array).to(placeOf(device, stream)); });
}

TADPOLE_NATIVE(jlong, concat, jlongArray handles, jint axis) {
  return newHandle(env, [&] {
    std::vector<NDArray> parts;
    const Longs list(env, handles);
    for (const jlong handle : list.list()) parts.push_back(arrayAt(handle));
    return concat(parts, axis);
  });
}

TADPOLE_NATIVE(void, read, jlong array, jarray elements, jint type) {
  guarded(env, [&] {
    const NDArray& source = arrayAt(array);
    const auto readHost = [&](const NDArray& host) {
      withElements(env, elements, host, [&](void* data) { host.copyTo(data, typeOf(type)); });
    };
    source.place().device == 0 ? readHost(source) : readHost(source.to({}));
  });
}

TADPOLE_NATIVE(void, write, jlong array, jarray elements, jint type) {
  guarded(env, [&] {
    const NDArray& target = arrayAt(array);
    const auto writeHost = [&](const NDArray& host) {
      withElements(env, elements, host, [&](void* data) { host.copyFrom(data, typeOf(type)); });
    };
    if (target.place().device == 0) return writeHost(target);
    const NDArray staged(typeOf(type), target.extents());
    writeHost(staged);
    target.copyFrom(staged.data(), staged.type());
  });
}

TADPOLE_NATIVE(void, synchronize, jint device, jint stream) {
  guarded(env, [&] { check(tadpole_synchronize(device, placeOf(device, stream).stream)); });
}
