// The native methods that run ops. A call goes on z's stream.
#include <array>
#include <span>

#include "jni/number.hpp"
#include "jni/support.hpp"

using namespace tadpole;
using namespace tadpole::jni;

namespace {

using Operands = boost::container::small_vector<tadpole_array, 4>;
using Arrays = std::span<const tadpole_array>;

Operands operandsFor(const NDArray& z, std::span<const jlong> handles) {
  Operands operands;
  for (const jlong handle : handles) {
    if (handle != 0) operands.push_back(operandFor(z, handle));
  }
  return operands;
}

Arrays listOf(const Operands& operands) { return {operands.data(), operands.size()}; }

/// Runs an op with one output. It goes straight to the C interface, since building the C++ one's lists and options
/// would add a tenth to the time of a small call.
void run(jint family, jint op, Arrays inputs, const NDArray& z, std::span<const std::int64_t> dimensions = {},
         std::span<const double> params = {}) {
  const tadpole_array output = z;
  const tadpole_call call{family,
                          op,
                          static_cast<std::int32_t>(inputs.size()),
                          1,
                          static_cast<std::int32_t>(dimensions.size()),
                          static_cast<std::int32_t>(params.size()),
                          inputs.data(),
                          &output,
                          dimensions.data(),
                          params.data(),
                          z.place().stream};
  check(tadpole_exec(&call));
}

/// Runs an op into a new array.
NDArray compute(jint family, jint op, Arrays inputs, Place place, std::span<const std::int64_t> dimensions = {},
                std::span<const double> params = {}) {
  NDArray z = newResult(family, op, inputs, dimensions, place, params);
  run(family, op, inputs, z, dimensions, params);
  return z;
}

}  // namespace

/// y is 0 for an op that has none.
TADPOLE_NATIVE(void, exec, jint family, jint op, jlong x, jlong y, jlong z, jlongArray dimensions,
               jdoubleArray params) {
  guarded(env, [&] {
    const NDArray& output = arrayAt(z);
    run(family, op, listOf(operandsFor(output, std::array{x, y})), output, Longs(env, dimensions).list(),
        Doubles(env, params).list());
  });
}

TADPOLE_NATIVE(void, execWithNumber, jint family, jint op, jlong x, jint type, jlong bits, jlong z,
               jdoubleArray params) {
  guarded(env, [&] {
    const NDArray& output = arrayAt(z);
    run(family, op, std::array<tadpole_array, 2>{operandFor(output, x), Number(type, bits)}, output, {},
        Doubles(env, params).list());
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
    execRandom(op, generator, listOf(operandsFor(output, std::array{x, y})), output,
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
    return compute(family, op, listOf(operandsFor(first, std::array{x, y})), first.place(),
                   Longs(env, dimensions).list(), Doubles(env, params).list());
  });
}

TADPOLE_NATIVE(jlong, computeWithNumber, jint family, jint op, jlong x, jint type, jlong bits) {
  return newHandle(env, [&] {
    return compute(family, op, std::array<tadpole_array, 2>{arrayAt(x), Number(type, bits)}, arrayAt(x).place());
  });
}
