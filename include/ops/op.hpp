// What an op struct is made of. docs/architecture.md shows how to add one.
#pragma once

#include <concepts>
#include <cstdint>
#include <span>

#include "../helpers/data_type.hpp"
#include "math.hpp"

namespace tadpole::ops {

/// The bound on a float result's error; docs/calls.md spells each out.
enum class Accuracy : std::uint8_t { Exact, Rounded, Elementary, Compound, Summed, Multiplied, Sampled };

/// How an input becomes a value of the compute type.
enum class Reading : std::uint8_t {
  Value,         ///< promoted with the others and converted
  Truth,         ///< outside the promotion: 1 unless it is 0
  ShiftCount,    ///< outside the promotion: an integer, with every one outside [0, 64) read as 64
  RotationCount  ///< outside the promotion: an integer, wrapped
};

template <std::integral T>
TADPOLE_OP std::uint8_t readShiftCount(T count) {
  return static_cast<std::uint8_t>(static_cast<math::Bits<T>>(count) < 64 ? count : 64);
}

/// What the engine and the op reference need to know of a struct, besides its mathematics.
struct Spec {
  const char* formula;
  Accuracy accuracy = Accuracy::Exact;
  const char* params = "";
  /// Without a prepare(), this many params become the first constants.
  int requiredParams = 0;
  Reading x = Reading::Value;
  Reading y = Reading::Value;
  /// As a scalar op it tests y, which must then be rounded as x's elements were. All of scalar_bool does.
  bool comparesY = false;
  /// Much of the work depends on y alone, so a loop with one y for all of x pays.
  bool hoistsY = false;
  /// A much-used op that is one long chain of arithmetic: the CPU works on several vectors of it in turn.
  bool longChain = false;
  /// Too long to unroll: the device calls it instead of inlining it.
  bool outOfLine = false;
};

/// Values that an op prepares once per call.
struct Constants {
  static constexpr int kSlots = 8;
  std::uint64_t words[kSlots];

  template <class T>
  [[nodiscard]] TADPOLE_OP T get(int slot) const {
    return bitCast<T>(static_cast<math::Bits<T>>(words[slot]));
  }
  template <class T>
  void set(int slot, T value) {
    words[slot] = bitCast<math::Bits<T>>(value);
  }
};

/// A call's params, as an op's `static void prepare(const Params&)` sees them. It throws for a missing or unfit one.
class Params {
 public:
  Params(std::span<const double> values, DataType computeType, DataType kernelType, DataType outputType,
         Constants& constants)
      : values_(values),
        computeType_(computeType),
        kernelType_(kernelType),
        outputType_(outputType),
        constants_(&constants) {}

  /// Param `index`, rounded to float32 if the op computes in it.
  [[nodiscard]] double operator[](int index) const;
  [[nodiscard]] double orDefault(int index, double fallback) const;
  [[nodiscard]] DataType computeType() const { return computeType_; }
  [[nodiscard]] DataType outputType() const { return outputType_; }
  [[nodiscard]] Constants& constants() const { return *constants_; }

  /// Stores param `index` in the kernel's type. An integer compute type must hold it exactly.
  void copy(int slot, int index) const;
  /// Stores a value in the kernel's type, converted as Assign does.
  void store(int slot, double value) const;
  /// Prepares a Condition: cond(v, p0, eps, mode). p0 is rounded to a float compute type, and is 0 if left out.
  void storeCondition(double eps, double mode) const;
  /// Prepares a PairCondition: cond(v, c, eps, mode) for a c that is an element.
  void storePairCondition(double eps, double mode) const;
  /// Stores the bounds of a clamp, which an integer compute type must hold unless no value lies beyond them.
  void storeBounds(int lowIndex, int highIndex) const;
  /// The largest value of the output's float type that is below `limit`.
  [[nodiscard]] double largestOutputBelow(double limit) const;
  /// Throws unless `holds`, saying that param `index` must be as `expectation` describes.
  void require(bool holds, int index, const char* expectation) const;

 private:
  std::span<const double> values_;
  DataType computeType_;
  DataType kernelType_;
  DataType outputType_;
  Constants* constants_;
};

/// The base of a map op. Its `op` takes that many values, after the Constants if it has any. It may add a struct
/// `Shortcut`, whose `op` gives the same bits in fewer steps for the values that it `serves`: on the CPU, and with
/// `kOnGpu` on both.
template <int Inputs>
struct Map {
  static constexpr int kInputs = Inputs;
};
using Unary = Map<1>;
using Binary = Map<2>;

/// What an op with several outputs returns.
template <class T>
struct Vector3 {
  T components[3];
};

template <class Op, class... Values>
concept TakesConstants = requires(const Constants& constants, Values... values) { Op::op(constants, values...); };

template <class Op, class... Values>
TADPOLE_OP auto apply(const Constants& constants, Values... values) {
  if constexpr (TakesConstants<Op, Values...>) {
    return Op::op(constants, values...);
  } else {
    return Op::op(values...);
  }
}

/// The third column of a table: the compute types that a row accepts.
enum class TypeSet : std::uint8_t { All, Numeric, Float, Int };

constexpr bool accepts(TypeSet set, DataType type) {
  if (set == TypeSet::Float) return isFloat(type);
  if (set == TypeSet::Int) return isInteger(type);
  return set == TypeSet::All || type != DataType::BOOL;
}

template <TypeSet Set>
struct Types {
  static constexpr TypeSet kSet = Set;
  template <class T>
  static constexpr bool kHas = accepts(Set, kDataTypeOf<T>);
};
using AllTypes = Types<TypeSet::All>;
using NumericTypes = Types<TypeSet::Numeric>;
using FloatTypes = Types<TypeSet::Float>;
using IntTypes = Types<TypeSet::Int>;

}  // namespace tadpole::ops
