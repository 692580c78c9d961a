// The native methods that run ops. A call goes on z's stream.
#include "jni/number.hpp"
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

/// Runs an op into a new array.
NDArray compute(jint family, jint op, List<tadpole_array> inputs, Place place, List<std::int64_t> dimensions = {},
                List<double> params = {}) {
  NDArray z = newResult(family, op, inputs, dimensions, place, params);
  exec(family, op, inputs, {z}, {dimensions, params, place.stream});
  return z;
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

TADPOLE_NATIVE(void, execWithNumber, jint family, jint op, jlong x, jint type, jlong bits, jlong z,
               jdoubleArray params) {
  guarded(env, [&] {
    const NDArray& output = arrayAt(z);
    exec(family, op, {operandFor(output, x), Number(type, bits)}, {output},
         {{}, Doubles(env, params).list(), output.place().stream});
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

/// y is 0 for an op that has none.
TADPOLE_NATIVE(jlong, compute, jint family, jint op, jlong x, jlong y, jlongArray dimensions, jdoubleArray params) {
  return newHandle(env, [&] {
    const NDArray& first = arrayAt(x);
    return compute(family, op, listOf(operandsFor(first, {x, y})), first.place(), Longs(env, dimensions).list(),
                   Doubles(env, params).list());
  });
}

TADPOLE_NATIVE(jlong, computeWithNumber, jint family, jint op, jlong x, jint type, jlong bits) {
  return newHandle(env, [&] { return compute(family, op, {arrayAt(x), Number(type, bits)}, arrayAt(x).place()); });
}
