// The native methods of tadpole.ForeignNative: calls on other libraries' memory, and loans of memory both ways.
#include <omp.h>

#include <array>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "jni/support.hpp"

#define TADPOLE_FOREIGN(Result, name, ...)                                                            \
  extern "C" JNIEXPORT Result JNICALL Java_tadpole_ForeignNative_##name([[maybe_unused]] JNIEnv* env, \
                                                                        jclass /*owner*/ __VA_OPT__(, ) __VA_ARGS__)

using namespace tadpole;
using namespace tadpole::jni;
using boost::container::small_vector;

namespace {

/// ForeignArray.Kind.
enum class Kind : std::uint8_t { Memory, Number, Temporary };

void* pointerTo(jlong address) { return reinterpret_cast<void*>(address); }  // NOLINT(performance-no-int-to-ptr)

/// The calls that a ForeignChain has written. They point into its words.
class Calls {
 public:
  explicit Calls(std::span<std::int64_t> words) : next_(words.data()) {
    while (next_ != words.data() + words.size()) readCall();
    for (std::size_t k = 0; k < calls_.size(); ++k) {
      calls_[k].inputs = operands_[k].data();
      calls_[k].outputs = calls_[k].inputs + calls_[k].numInputs;
    }
  }

  [[nodiscard]] std::int32_t run() const {
    const auto count = static_cast<std::int32_t>(calls_.size());
    return count == 1 ? tadpole_exec(calls_.data()) : tadpole_exec_chain(calls_.data(), count);
  }

 private:
  std::int64_t* take(std::int64_t count) { return std::exchange(next_, next_ + count); }
  std::int32_t readInt() { return static_cast<std::int32_t>(*take(1)); }

  tadpole_array readArray() {
    static constexpr std::array<std::int64_t, 4> kOneDouble{0, optionsOf(DataType::DOUBLE), 1, 'c'};
    const auto kind = static_cast<Kind>(readInt());
    std::int64_t* data = take(1);
    if (kind == Kind::Number) return {data, kOneDouble.data(), 0};
    if (kind == Kind::Temporary) return tadpole_temporary(*data, 0);
    return {pointerTo(*data), take((2 * *next_) + 4), 0};
  }

  void readCall() {
    tadpole_call& call = calls_.emplace_back();
    call.family = readInt();
    call.opNum = readInt();
    call.numInputs = readInt();
    call.numOutputs = 1;
    call.numDimensions = readInt();
    call.numParams = readInt();
    auto& operands = operands_.emplace_back();
    for (int k = 0; k <= call.numInputs; ++k) operands[k] = readArray();
    call.dimensions = take(call.numDimensions);
    call.params = reinterpret_cast<const double*>(take(call.numParams));
  }

  std::int64_t* next_;
  small_vector<tadpole_call, 16> calls_;
  small_vector<std::array<tadpole_array, 3>, 16> operands_;
};

/// While it lives, the engine's default is to keep this thread's calls on this thread.
class OneThread {
 public:
  OneThread() { omp_set_num_threads(1); }
  ~OneThread() { omp_set_num_threads(before_); }
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;

 private:
  int before_ = omp_get_max_threads();
};

jint typesNamed(std::string_view name) {
  jint types = 0;
  for (const DataType type : kCommonTypes) {
    const bool belongs = name == "all" || (isFloat(type) && name != "int") || (isInteger(type) && name != "float");
    if (belongs) types |= 1 << static_cast<int>(type);
  }
  return types;
}

}  // namespace

TADPOLE_FOREIGN(jboolean, tryRun, jlongArray chain, jint length, jboolean startsThreads) {
  return guarded(env, [&]() -> jboolean {
    small_vector<std::int64_t, 512> words(length, boost::container::default_init);
    env->GetLongArrayRegion(chain, 0, length, words.data());
    const Calls calls({words.data(), words.size()});
    std::optional<OneThread> alone;
    if (startsThreads == 0) alone.emplace();
    const std::int32_t status = calls.run();
    if (status == TADPOLE_INVALID_ARGUMENT) return JNI_FALSE;
    check(status);
    return JNI_TRUE;
  });
}

/// A word for each opNum from 0 to the family's last, which is 0 where there is no such op.
TADPOLE_FOREIGN(jintArray, acceptedTypes, jint family) {
  return guarded(env, [&] {
    std::vector<jint> types;
    for (int row = 0; row < tadpole_op_count(); ++row) {
      tadpole_op_info op{};
      check(tadpole_describe_op(row, &op));
      if (op.family != family) continue;
      types.resize(op.opNum);
      types.push_back(typesNamed(op.types));
    }
    jintArray result = env->NewIntArray(static_cast<jsize>(types.size()));
    if (result != nullptr) env->SetIntArrayRegion(result, 0, static_cast<jsize>(types.size()), types.data());
    return result;
  });
}

TADPOLE_FOREIGN(jlong, borrow, jlong address, jlongArray shapeInfo) {
  return newHandle(env, [&] {
    const Longs words(env, shapeInfo);
    const ShapeView shape(words.list().data());
    const auto type = shape.dataType();
    if (!type) throw Error("options word " + std::to_string(shape.options()) + " names no common type");
    if (shape.isEmpty()) return shape.rank() == 0 ? NDArray(*type, {0}) : NDArray(*type, shape.extents());
    return NDArray::wrap({pointerTo(address), makeShapeInfo(*type, shape.extents(), shape.strides()).data(), 0});
  });
}

TADPOLE_FOREIGN(jlong, share, jlong array) {
  return newHandle(env, [&] { return arrayAt(array); });
}

TADPOLE_FOREIGN(jlong, address, jlong array) { return reinterpret_cast<jlong>(arrayAt(array).data()); }
