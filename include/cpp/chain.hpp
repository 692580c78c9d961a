// Chains of ops that share passes over memory, and a builder of them. docs/chains.md has the rules.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <deque>
#include <memory>
#include <utility>
#include <variant>
#include <vector>

#include "exec.hpp"

namespace tadpole {

/// A checked list of calls. Any number of threads may run it at once.
class Chain {
 public:
  /// How a run is split.
  struct Passes {
    std::int32_t count = 0;
    /// The pass that finishes each call, or -1 if it has nothing to do.
    std::vector<std::int32_t> ofCall;
  };

  /// `owner`, if given, lives as long as the chain.
  explicit Chain(List<tadpole_call> calls, std::shared_ptr<const void> owner = {})
      : calls_(calls.size()), owner_(std::move(owner)) {
    tadpole_chain* chain = nullptr;
    check(tadpole_chain_create(calls.data(), calls.count(), &chain));
    chain_.reset(chain, tadpole_chain_free);
  }

  /// Of the options it reads the stream, and the params if they are to replace those of all calls.
  void run(List<tadpole_array> arguments, const Options& options = {}) const {
    const tadpole_bindings bindings = bind(arguments, options);
    check(tadpole_chain_run(chain_.get(), &bindings));
  }
  /// Unless the options name a stream, it runs on that of its arguments.
  void run(std::initializer_list<detail::Operand> arguments, const Options& options = {}) const {
    detail::unpack(arguments, [&](List<tadpole_array> arrays, void* stream) {
      run(arrays, {.params = std::span<const double>(options.params), .stream = options.streamOr(stream)});
    });
  }

  [[nodiscard]] Passes passes(List<tadpole_array> arguments, const Options& options = {}) const {
    const tadpole_bindings bindings = bind(arguments, options);
    Passes passes{0, std::vector<std::int32_t>(calls_)};
    check(tadpole_chain_passes(chain_.get(), &bindings, &passes.count, passes.ofCall.data()));
    return passes;
  }

 private:
  static tadpole_bindings bind(List<tadpole_array> arguments, const Options& options) {
    return {arguments.data(), options.params.data(), arguments.count(), options.params.count(), options.stream};
  }

  std::size_t calls_;
  std::shared_ptr<const void> owner_;
  std::shared_ptr<tadpole_chain> chain_;
};

class Expression;

/// Notes a call for each op on its Expressions, in the order in which they are written. It must outlive them.
class ChainBuilder {
 public:
  ChainBuilder() = default;
  ChainBuilder(const ChainBuilder&) = delete;
  ChainBuilder& operator=(const ChainBuilder&) = delete;
  ~ChainBuilder() = default;

  /// The next argument of each run: an array.
  Expression array();
  template <std::size_t Count>
  std::array<Expression, Count> arrays();
  /// The next argument of each run: a Scalar, which acts as a number does.
  Expression number();

  /// A number that is the same in each run.
  template <class T>
  tadpole_array constant(T value) {
    using Held = std::conditional_t<std::floating_point<T>, std::conditional_t<std::same_as<T, float>, float, double>,
                                    std::conditional_t<std::unsigned_integral<T>, std::uint64_t, std::int64_t>>;
    return std::get<Scalar<Held>>(constants_->emplace_back(Scalar<Held>(value)));
  }
  /// A new name. With no type, it has that which newResult would give.
  tadpole_array temporary(DataType type = {}) { return tadpole_temporary(temporaries_++, static_cast<int>(type)); }

  /// Notes any call.
  void call(std::int32_t family, std::int32_t opNum, List<tadpole_array> inputs, List<tadpole_array> outputs,
            const Options& options = {}) {
    calls_.push_back({family,
                      opNum,
                      {inputs.begin(), inputs.end()},
                      {outputs.begin(), outputs.end()},
                      {options.dimensions.begin(), options.dimensions.end()},
                      {options.params.begin(), options.params.end()}});
  }

  [[nodiscard]] Chain build() const {
    std::vector<tadpole_call> calls;
    calls.reserve(calls_.size());
    for (const Noted& call : calls_) {
      calls.push_back(callOf(call.family, call.opNum, call.inputs, call.outputs, {call.dimensions, call.params}));
    }
    return Chain(calls, constants_);
  }

 private:
  struct Noted {
    std::int32_t family, opNum;
    std::vector<tadpole_array> inputs, outputs;
    std::vector<std::int64_t> dimensions;
    std::vector<double> params;
  };
  using Constants =
      std::deque<std::variant<Scalar<float>, Scalar<double>, Scalar<std::int64_t>, Scalar<std::uint64_t>>>;

  std::vector<Noted> calls_;
  std::shared_ptr<Constants> constants_ = std::make_shared<Constants>();
  std::int32_t arguments_ = 0;
  std::intptr_t temporaries_ = 0;
};

template <class T>
concept Term = std::same_as<T, Expression> || std::integral<T> || std::floating_point<T>;

/// An argument of a chain, or the result of an op. Arrays broadcast NumPy style, and a reduction keeps its axes with
/// extent 1. Results have the types that newResult gives.
class Expression {
 public:
  using Dimensions = List<std::int64_t>;

  Expression(const Expression&) = default;
  /// Makes a variable stand for another expression. Elements are written with assign().
  Expression& operator=(const Expression&) & = default;
  ~Expression() = default;

  /// Sets the elements of this argument. Ops that follow see the new ones.
  void assign(const Expression& source) const {
    if (isNumber_ || array_.device == TADPOLE_TEMPORARY) throw Error("only an array of the chain can be assigned to");
    builder_->call(TADPOLE_TRANSFORM_ANY, TADPOLE_TRANSFORM_ANY_Assign, {source.in(builder_)}, {array_});
  }

  /// Any op with one output, on this and further inputs.
  [[nodiscard]] Expression apply(std::int32_t family, std::int32_t opNum, List<Expression> others = {},
                                 const Options& options = {}, DataType type = {}) const {
    std::vector<tadpole_array> inputs{array_};
    for (const Expression& other : others) inputs.push_back(other.in(builder_));
    const bool isNumber = isNumber_ && std::ranges::all_of(others, &Expression::isNumber_);
    const Expression result(builder_, builder_->temporary(type), isNumber);
    builder_->call(family, opNum, inputs, {result.array_}, options);
    return result;
  }

  [[nodiscard]] Expression astype(DataType type) const {
    return apply(TADPOLE_TRANSFORM_ANY, TADPOLE_TRANSFORM_ANY_Assign, {}, {}, type);
  }
  [[nodiscard]] Expression clip(double low, double high) const {
    return apply(TADPOLE_TRANSFORM_SAME, TADPOLE_TRANSFORM_SAME_ClipByValue, {}, {.params = {low, high}});
  }
  /// x where this is not 0, and y elsewhere.
  [[nodiscard]] Expression where(const Expression& x, const Expression& y) const {
    return apply(TADPOLE_FIELD, TADPOLE_FIELD_Where, {x, y});
  }
  [[nodiscard]] Expression dot(const Expression& y, const Dimensions& dimensions = {}) const {
    return apply(TADPOLE_REDUCE3, TADPOLE_REDUCE3_Dot, {y}, {dimensions});
  }
  Expression operator-() const { return apply(TADPOLE_TRANSFORM_SAME, TADPOLE_TRANSFORM_SAME_Neg); }

#define TADPOLE_DEFINE(NAME, FAMILY, OP) \
  [[nodiscard]] Expression NAME() const { return apply(TADPOLE_##FAMILY, TADPOLE_##FAMILY##_##OP); }
  TADPOLE_DEFINE(abs, TRANSFORM_SAME, Abs)
  TADPOLE_DEFINE(square, TRANSFORM_SAME, Square)
  TADPOLE_DEFINE(sqrt, TRANSFORM_FLOAT, Sqrt)
  TADPOLE_DEFINE(exp, TRANSFORM_STRICT, Exp)
  TADPOLE_DEFINE(log, TRANSFORM_STRICT, Log)
  TADPOLE_DEFINE(tanh, TRANSFORM_STRICT, Tanh)
  TADPOLE_DEFINE(sigmoid, TRANSFORM_STRICT, Sigmoid)
#undef TADPOLE_DEFINE

#define TADPOLE_DEFINE(NAME, FAMILY, OP)                                       \
  [[nodiscard]] Expression NAME(const Dimensions& dimensions = {}) const {     \
    return apply(TADPOLE_##FAMILY, TADPOLE_##FAMILY##_##OP, {}, {dimensions}); \
  }
  TADPOLE_DEFINE(sum, REDUCE_SAME, Sum)
  TADPOLE_DEFINE(max, REDUCE_SAME, Max)
  TADPOLE_DEFINE(min, REDUCE_SAME, Min)
  TADPOLE_DEFINE(mean, REDUCE_FLOAT, Mean)
  TADPOLE_DEFINE(norm2, REDUCE_FLOAT, Norm2)
  TADPOLE_DEFINE(variance, SUMMARY_STATS, SummaryStatsVariance)
  TADPOLE_DEFINE(deviation, SUMMARY_STATS, SummaryStatsStandardDeviation)
  TADPOLE_DEFINE(argMax, INDEX_REDUCE, IndexMax)
  TADPOLE_DEFINE(isMax, IS_MAX, IndexMax)
  TADPOLE_DEFINE(softmax, SOFTMAX, SoftMax)
#undef TADPOLE_DEFINE

  /// Either side may be a number. SWAPPED is the op that takes its operands the other way round.
#define TADPOLE_DEFINE(NAME, KIND, OP, SWAPPED)                                                  \
  template <Term X, Term Y>                                                                      \
    requires std::same_as<X, Expression> || std::same_as<Y, Expression>                          \
  friend Expression NAME(const X& x, const Y& y) {                                               \
    return combine(x, y,                                                                         \
                   {TADPOLE_PAIRWISE##KIND, TADPOLE_PAIRWISE##KIND##_##OP, TADPOLE_SCALAR##KIND, \
                    TADPOLE_SCALAR##KIND##_##OP, TADPOLE_SCALAR##KIND##_##SWAPPED});             \
  }
  TADPOLE_DEFINE(operator+, , Add, Add)
  TADPOLE_DEFINE(operator-, , Subtract, ReverseSubtract)
  TADPOLE_DEFINE(operator*, , Multiply, Multiply)
  TADPOLE_DEFINE(operator/, , Divide, ReverseDivide)
  TADPOLE_DEFINE(pow, , Pow, ReversePow)
  TADPOLE_DEFINE(maximum, , MaxPairwise, MaxPairwise)
  TADPOLE_DEFINE(minimum, , MinPairwise, MinPairwise)
  TADPOLE_DEFINE(operator<, _BOOL, LessThan, GreaterThan)
  TADPOLE_DEFINE(operator>, _BOOL, GreaterThan, LessThan)
  TADPOLE_DEFINE(operator<=, _BOOL, LessThanOrEqual, GreaterThanOrEqual)
  TADPOLE_DEFINE(operator>=, _BOOL, GreaterThanOrEqual, LessThanOrEqual)
  TADPOLE_DEFINE(equal, _BOOL, EqualTo, EqualTo)
#undef TADPOLE_DEFINE

 private:
  friend class ChainBuilder;

  struct BinaryOp {
    std::int32_t pairwiseFamily, pairwise, scalarFamily, scalar, swappedScalar;
  };

  Expression(ChainBuilder* builder, const tadpole_array& array, bool isNumber)
      : builder_(builder), array_(array), isNumber_(isNumber) {}

  [[nodiscard]] tadpole_array in(const ChainBuilder* builder) const {
    if (builder != builder_) throw Error("the expressions are of different chains");
    return array_;
  }

  /// A number that meets this expression. Beside another number, a float must not narrow the result.
  template <class T>
  [[nodiscard]] Expression literal(T value) const {
    const bool widens = isNumber_ && std::floating_point<T>;
    return {builder_, widens ? builder_->constant(static_cast<double>(value)) : builder_->constant(value), true};
  }

  template <class X, class Y>
  static Expression combine(const X& x, const Y& y, BinaryOp op) {
    if constexpr (!std::same_as<X, Expression>) {
      return combine(y.literal(x), y, op);
    } else if constexpr (!std::same_as<Y, Expression>) {
      return combine(x, x.literal(y), op);
    } else {
      if (!x.isNumber_ && !y.isNumber_) return x.apply(op.pairwiseFamily, op.pairwise, {y});
      return y.isNumber_ ? x.apply(op.scalarFamily, op.scalar, {y}) : y.apply(op.scalarFamily, op.swappedScalar, {x});
    }
  }

  ChainBuilder* builder_;
  tadpole_array array_;
  bool isNumber_;
};

inline Expression ChainBuilder::array() { return {this, tadpole_argument(arguments_++), false}; }
inline Expression ChainBuilder::number() { return {this, tadpole_argument(arguments_++), true}; }

template <std::size_t Count>
std::array<Expression, Count> ChainBuilder::arrays() {
  return [this]<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::array{(static_cast<void>(Index), array())...};
  }(std::make_index_sequence<Count>{});
}

}  // namespace tadpole
