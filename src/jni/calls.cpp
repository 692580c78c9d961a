// The native methods that run ops. A call goes on z's stream.
#include "jni/support.hpp"

using namespace tadpole;
using namespace tadpole::jni;

namespace {

using Operands = boost::container::small_vector<tadpole_array, 4>;

Operands operandsFor(const NDArray& z, List<std::int64_t> handles) {
  Operands operands;
  for (const jlong handle : handles) {
    if (handle != 0) operands.push_back(operandFor(z, handle));
  }
  return operands;
}

List<tadpole_array> listOf(const Operands& operands) { return {operands.data(), operands.size()}; }

/// Calls use(y) with the long, or the bits of a double, as an operand.
template <class Use>
auto withNumber(jlong bits, jboolean isDouble, Use use) {
  return isDouble != 0 ? use(Scalar(bitCast<double>(bits))) : use(Scalar<std::int64_t>(bits));
}

}  // namespace

/// y is 0 for an op that has none.
TADPOLE_NATIVE(void, exec, jint family, jint op, jlong x, jlong y, jlong z, jlongArray dimensions,
               jdoubleArray params) {
  guarded(env, [&] {
    const NDArray& output = arrayAt(z);
    exec(family, op, listOf(operandsFor(output, {x, y})), {output},
         {Longs(env, dimensions).list(), Doubles(env, params).list(), output.place().stream});
  });
}

TADPOLE_NATIVE(void, execWithNumber, jint family, jint op, jlong x, jlong bits, jboolean isDouble, jlong z,
               jdoubleArray params) {
  guarded(env, [&] {
    const NDArray& output = arrayAt(z);
    withNumber(bits, isDouble, [&](const tadpole_array& y) {
      exec(family, op, {operandFor(output, x), y}, {output}, {{}, Doubles(env, params).list(), output.place().stream});
    });
  });
}

TADPOLE_NATIVE(void, execMany, jint family, jint op, jlongArray operands, jint inputCount, jlongArray dimensions,
               jdoubleArray params) {
  guarded(env, [&] {
    const Longs handles(env, operands);
    if (std::ssize(handles.list()) == inputCount) throw Error("a call needs an output");
    const NDArray& z = arrayAt(handles.list().back());
    const Operands all = operandsFor(z, handles.list());
    exec(family, op, listOf(all).first(inputCount), listOf(all).subspan(inputCount),
         {Longs(env, dimensions).list(), Doubles(env, params).list(), z.place().stream});
  });
}

/// Gives the generator's new position.
TADPOLE_NATIVE(jlong, execRandom, jint op, jlong seed, jlong position, jlong x, jlong y, jlong z, jdoubleArray params) {
  return guarded(env, [&] {
    const NDArray& output = arrayAt(z);
    Generator generator(seed, position);
    execRandom(op, generator, listOf(operandsFor(output, {x, y})), output,
               {{}, Doubles(env, params).list(), output.place().stream});
    return static_cast<jlong>(generator.state[1]);
  });
}

TADPOLE_NATIVE(void, fillDimensionalIsMax, jlong indices, jlong z, jlongArray dimensions) {
  guarded(env, [&] {
    const NDArray& output = arrayAt(z);
    fillDimensionalIsMax(operandFor(output, indices), output,
                         {Longs(env, dimensions).list(), {}, output.place().stream});
  });
}

TADPOLE_NATIVE(jlong, newResult, jint family, jint op, jlong x, jlong y, jlongArray dimensions) {
  return newHandle(env, [&] {
    const Longs axes(env, dimensions);
    const NDArray& first = arrayAt(x);
    return newResult(family, op, listOf(operandsFor(first, {x, y})), axes.list(), first.place());
  });
}

TADPOLE_NATIVE(jlong, newResultWithNumber, jint family, jint op, jlong x, jlong bits, jboolean isDouble) {
  return newHandle(env, [&] {
    return withNumber(bits, isDouble, [&](const tadpole_array& y) {
      return newResult(family, op, {arrayAt(x), y}, {}, arrayAt(x).place());
    });
  });
}
