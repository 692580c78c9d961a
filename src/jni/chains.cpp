// The native methods of chains. A run's arguments are its arrays, and then its numbers.
#include <algorithm>
#include <memory>

#include "jni/call_list.hpp"
#include "jni/number.hpp"

using namespace tadpole;
using namespace tadpole::jni;

namespace {

const Chain& chainAt(jlong handle) { return *pointerTo<const Chain>(handle); }

}  // namespace

TADPOLE_NATIVE(jlong, createChain, jlongArray words, jint length, jint arrays) {
  return guarded(env, [&] {
    const auto list = std::make_shared<const CallList>(env, words, length, arrays);
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): guarded() catches it
    return reinterpret_cast<jlong>(new Chain(list->calls(), list));
  });
}

TADPOLE_NATIVE(void, freeChain, jlong chain) { delete &chainAt(chain); }

TADPOLE_NATIVE(jint, runChain, jlong chain, jlongArray arrays, jlongArray numbers, jintArray passOfCall) {
  return guarded(env, [&] {
    const Longs handles(env, arrays);
    const Longs words(env, numbers);
    const std::span<const std::int64_t> all = handles.list();
    const auto onGpu = std::ranges::find_if(all, [](jlong handle) { return arrayAt(handle).place().device != 0; });
    boost::container::small_vector<Number, 8> scalars;
    for (std::size_t k = 0; k < words.list().size(); k += 2) scalars.emplace_back(words.list()[k], words.list()[k + 1]);
    boost::container::small_vector<tadpole_array, 16> arguments;
    for (const jlong handle : all)
      arguments.push_back(operandFor(arrayAt(onGpu != all.end() ? *onGpu : handle), handle));
    for (const Number& scalar : scalars) arguments.push_back(scalar);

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
