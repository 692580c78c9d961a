// libnd4j's entry points. An operand is an NDArray, a Scalar or a tadpole_array over the caller's own memory.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "../helpers/data_type.hpp"
#include "../helpers/error.hpp"
#include "../tadpole.h"
#include "list.hpp"

namespace tadpole {

/// Throws the Error that a status of the C interface stands for.
inline void check(std::int32_t status) {
  if (status != TADPOLE_OK) throw Error(tadpole_last_error(), status);
}

/// Where memory lives, and the stream on which work on it is queued.
struct Place {
  std::int32_t device = 0;  ///< 0: host; k + 1: CUDA device k
  void* stream = nullptr;
};

struct Options {
  // NOLINTBEGIN(readability-redundant-member-init): they let a caller leave these out.
  List<std::int64_t> dimensions = {};
  List<double> params = {};
  // NOLINTEND(readability-redundant-member-init)
  /// Null stands for the stream of an NDArray z, and otherwise for CUDA's default stream.
  void* stream = nullptr;

  [[nodiscard]] void* streamOr(void* ofOperands) const { return stream != nullptr ? stream : ofOperands; }
  [[nodiscard]] tadpole_options toC(void* streamOfZ = nullptr) const {
    return {dimensions.data(), params.data(), dimensions.count(), params.count(), streamOr(streamOfZ)};
  }
};

namespace detail {

/// An operand, and its stream if it has one as an NDArray does.
struct Operand {
  Operand(void* data, const std::int64_t* shapeInfo, std::int32_t device = 0) : array{data, shapeInfo, device} {}
  template <std::convertible_to<tadpole_array> Array>
  Operand(const Array& given) : array(given) {
    if constexpr (requires { given.place().stream; }) stream = given.place().stream;
  }

  tadpole_array array;
  void* stream = nullptr;
};

/// Calls use(arrays, stream) with operands in braces, and the first stream that any of them has.
template <class Use>
void unpack(std::initializer_list<Operand> operands, Use use) {
  std::array<tadpole_array, 16> few;  // NOLINT(*-member-init): only what is written below is read.
  std::vector<tadpole_array> many(operands.size() > few.size() ? operands.size() : 0);
  tadpole_array* const arrays = many.empty() ? few.data() : many.data();
  std::ranges::transform(operands, arrays, &Operand::array);
  const auto* placed = std::ranges::find_if(operands, &Operand::stream);
  use(List<tadpole_array>(arrays, operands.size()), placed != operands.end() ? placed->stream : nullptr);
}

}  // namespace detail

/// A number as a rank-0 operand on the host, such as the y of execScalar.
template <class T>
class Scalar {
 public:
  static constexpr std::array<std::int64_t, 4> kShapeInfo{0, optionsOf(kDataTypeOf<T>), 1, 'c'};

  explicit Scalar(T value) : value_(value) {}
  operator tadpole_array() const { return {const_cast<T*>(&value_), kShapeInfo.data(), 0}; }

 private:
  T value_;
};

/// It points into its arguments, so braces among them last only to the end of the statement.
inline tadpole_call callOf(std::int32_t family, std::int32_t opNum, List<tadpole_array> inputs,
                           List<tadpole_array> outputs, const Options& options = {}) {
  return {family,
          opNum,
          inputs.count(),
          outputs.count(),
          options.dimensions.count(),
          options.params.count(),
          inputs.data(),
          outputs.data(),
          options.dimensions.data(),
          options.params.data(),
          options.stream};
}

namespace detail {

inline void exec(tadpole_call call, void* streamOfZ) {
  if (call.stream == nullptr) call.stream = streamOfZ;
  check(tadpole_exec(&call));
}

}  // namespace detail

/// Any op, by family and number.
inline void exec(std::int32_t family, std::int32_t opNum, List<tadpole_array> inputs, List<tadpole_array> outputs,
                 const Options& options = {}) {
  detail::exec(callOf(family, opNum, inputs, outputs, options), nullptr);
}
inline void exec(std::int32_t family, std::int32_t opNum, List<tadpole_array> inputs,
                 std::initializer_list<detail::Operand> outputs, const Options& options = {}) {
  detail::unpack(outputs, [&](List<tadpole_array> arrays, void* stream) {
    detail::exec(callOf(family, opNum, inputs, arrays, options), stream);
  });
}

#define TADPOLE_DEFINE(NAME, FAMILY)                                                                             \
  inline void NAME(std::int32_t opNum, const tadpole_array& x, const tadpole_array& y, const detail::Operand& z, \
                   const Options& options = {}) {                                                                \
    detail::exec(callOf(FAMILY, opNum, {x, y}, {&z.array, 1}, options), z.stream);                               \
  }
TADPOLE_BINARY_ENTRY_POINTS(TADPOLE_DEFINE)
#undef TADPOLE_DEFINE

#define TADPOLE_DEFINE(NAME, FAMILY)                                                     \
  inline void NAME(std::int32_t opNum, const tadpole_array& x, const detail::Operand& z, \
                   const Options& options = {}) {                                        \
    detail::exec(callOf(FAMILY, opNum, {&x, 1}, {&z.array, 1}, options), z.stream);      \
  }
TADPOLE_UNARY_ENTRY_POINTS(TADPOLE_DEFINE)
#undef TADPOLE_DEFINE

/// The state of a stream of random draws. Each random op advances it.
struct Generator {
  explicit Generator(std::uint64_t seed, std::uint64_t position = 0) : state{seed, position} {}
  std::array<std::uint64_t, 2> state;
};

/// `inputs` are the arrays that the op's row lists before z.
inline void execRandom(std::int32_t opNum, Generator& generator, List<tadpole_array> inputs, const detail::Operand& z,
                       const Options& options = {}) {
  if (inputs.size() > 2) throw Error("a random op takes at most two input arrays");
  const tadpole_options given = options.toC(z.stream);
  check(tadpole_execRandom(opNum, generator.state.data(), inputs.empty() ? nullptr : inputs.data(),
                           inputs.size() < 2 ? nullptr : &inputs[1], &z.array, &given));
}

inline void fillDimensionalIsMax(const tadpole_array& indices, const detail::Operand& z, const Options& options = {}) {
  const tadpole_options given = options.toC(z.stream);
  check(tadpole_fillDimensionalIsMax(&indices, &z.array, &given));
}

/// The opNum of an op, by the names of docs/ops.md.
inline std::int32_t findOp(const char* family, const char* name) {
  std::int32_t familyNum = 0;
  std::int32_t opNum = 0;
  check(tadpole_find_op(family, name, &familyNum, &opNum));
  return opNum;
}

}  // namespace tadpole
