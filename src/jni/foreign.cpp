// The native methods of tadpole.ForeignNative: calls on other libraries' memory, and loans of memory both ways.
#include <omp.h>

#include <optional>
#include <vector>

#include "jni/call_list.hpp"

#define TADPOLE_FOREIGN(Result, name, ...)                                                            \
  extern "C" JNIEXPORT Result JNICALL Java_tadpole_ForeignNative_##name([[maybe_unused]] JNIEnv* env, \
                                                                        jclass /*owner*/ __VA_OPT__(, ) __VA_ARGS__)

using namespace tadpole;
using namespace tadpole::jni;

namespace {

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

/// While it lives, this thread's calls run on its own OpenMP team.
class HostTeam {
 public:
  HostTeam() { tadpole_use_host_team(1); }
  ~HostTeam() { tadpole_use_host_team(0); }
  HostTeam(const HostTeam&) = delete;
  HostTeam& operator=(const HostTeam&) = delete;
};

/// The codes of ForeignChain.Team.
enum Team : std::uint8_t { kNoTeam, kWorkers, kHostTeam };

jint typesOf(const tadpole_op_info& op) {
  jint types = 0;
  for (const DataType type : kCommonTypes) {
    const auto code = static_cast<std::int32_t>(type);
    types |= tadpole_op_accepts(op.family, op.opNum, code) << code;
  }
  return types;
}

}  // namespace

TADPOLE_FOREIGN(jboolean, tryRun, jlongArray words, jint length, jint team) {
  return guarded(env, [&]() -> jboolean {
    const CallList list(env, words, length);
    const List<tadpole_call> calls = list.calls();
    std::optional<OneThread> alone;
    if (team == kNoTeam) alone.emplace();
    std::optional<HostTeam> shared;
    if (team == kHostTeam) shared.emplace();
    const std::int32_t status =
        calls.size() == 1 ? tadpole_exec(calls.data()) : tadpole_exec_chain(calls.data(), calls.count());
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
      types.push_back(typesOf(op));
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
    const DataType type = detail::dataTypeOf({nullptr, words.list().data(), 0});
    if (shape.isEmpty()) return shape.rank() == 0 ? NDArray(type, {0}) : NDArray(type, shape.extents());
    return NDArray::wrap({pointerTo(address), makeShapeInfo(type, shape.extents(), shape.strides()).data(), 0});
  });
}

TADPOLE_FOREIGN(jlong, share, jlong array) {
  return newHandle(env, [&] { return arrayAt(array); });
}
