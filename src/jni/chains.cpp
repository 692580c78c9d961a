// The native methods of chains. A run's arguments are its arrays, and then its numbers.
#include <algorithm>
#include <utility>
#include <vector>

#include "jni/support.hpp"

using namespace tadpole;
using namespace tadpole::jni;

namespace {

/// The first word of an operand, as in ChainBuilder.java. The second is an index, or the bits of a constant.
enum Kind : std::uint8_t { kArray, kNumber, kLong, kDouble, kTemporary };

/// Reads what ChainBuilder.java has written: the number of arrays, and then each call.
class Reader {
 public:
  Reader(List<std::int64_t> code, List<double> params) : code_(code), params_(params), arrays_(next()) {}

  Chain read() {
    while (!code_.empty()) {
      const auto family = static_cast<std::int32_t>(next());
      const auto opNum = static_cast<std::int32_t>(next());
      const std::vector<tadpole_array> inputs = operands();
      const std::vector<tadpole_array> outputs = operands();
      const List<std::int64_t> dimensions = take(code_, next());
      builder_.call(family, opNum, inputs, outputs, {dimensions, take(params_, next())});
    }
    return builder_.build();
  }

 private:
  template <class T>
  static List<T> take(List<T>& list, std::size_t count) {
    return std::exchange(list, list.subspan(count)).first(count);
  }
  std::int64_t next() { return take(code_, 1)[0]; }

  std::vector<tadpole_array> operands() {
    std::vector<tadpole_array> list(next());
    for (tadpole_array& operand : list) {
      const std::int64_t kind = next();
      const std::int64_t value = next();
      if (kind <= kNumber)
        operand = tadpole_argument(static_cast<std::int32_t>(kind == kArray ? value : arrays_ + value));
      if (kind == kLong) operand = builder_.constant(value);
      if (kind == kDouble) operand = builder_.constant(bitCast<double>(value));
      if (kind >= kTemporary) operand = tadpole_temporary(value, static_cast<std::int32_t>(kind - kTemporary));
    }
    return list;
  }

  List<std::int64_t> code_;
  List<double> params_;
  std::int64_t arrays_;
  ChainBuilder builder_;
};

const Chain& chainAt(jlong handle) {
  return *reinterpret_cast<const Chain*>(handle);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

TADPOLE_NATIVE(jlong, createChain, jlongArray code, jdoubleArray params) {
  return guarded(env, [&] {
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): guarded() catches it
    return reinterpret_cast<jlong>(new Chain(Reader(Longs(env, code).list(), Doubles(env, params).list()).read()));
  });
}

TADPOLE_NATIVE(void, freeChain, jlong chain) { delete &chainAt(chain); }

TADPOLE_NATIVE(jint, runChain, jlong chain, jlongArray arrays, jdoubleArray numbers, jintArray passOfCall) {
  return guarded(env, [&] {
    const Longs handles(env, arrays);
    const Doubles values(env, numbers);
    const List<std::int64_t> all = handles.list();
    const auto onGpu = std::ranges::find_if(all, [](jlong handle) { return arrayAt(handle).place().device != 0; });
    boost::container::small_vector<Scalar<double>, 8> scalars;
    for (const double value : values.list()) scalars.emplace_back(value);
    boost::container::small_vector<tadpole_array, 16> arguments;
    for (const jlong handle : all)
      arguments.push_back(operandFor(arrayAt(onGpu != all.end() ? *onGpu : handle), handle));
    for (const Scalar<double>& scalar : scalars) arguments.push_back(scalar);

    const List<tadpole_array> list(arguments.data(), arguments.size());
    const Options options{.stream = onGpu != all.end() ? arrayAt(*onGpu).place().stream : nullptr};
    if (passOfCall == nullptr) {
      chainAt(chain).run(list, options);
      return 0;
    }
    const Chain::Passes passes = chainAt(chain).passes(list, options);
    env->SetIntArrayRegion(passOfCall, 0, static_cast<jsize>(passes.ofCall.size()), passes.ofCall.data());
    return passes.count;
  });
}
