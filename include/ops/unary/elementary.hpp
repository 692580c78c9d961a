// Elementary functions and their derivatives.
#pragma once

#include "../op.hpp"

namespace tadpole::ops::unary {

struct Exp : Unary {
  static constexpr Spec kSpec{.formula = "exp(x)", .accuracy = Accuracy::Elementary, .longChain = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::exp(x);
  }
  struct Shortcut {
    template <std::floating_point T>
    TADPOLE_OP static bool serves(T x) {
      return math::abs(x) <= math::simd::kExpNormal<T>;
    }
    template <std::floating_point T>
    TADPOLE_OP static T op(T x) {
      return math::simd::normalExp(x);
    }
  };
};

struct Expm1 : Unary {
  static constexpr Spec kSpec{.formula = "exp(x) - 1", .accuracy = Accuracy::Elementary, .longChain = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::expm1(x);
  }
};

struct Log : Unary {
  static constexpr Spec kSpec{.formula = "ln(x)", .accuracy = Accuracy::Elementary, .longChain = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::log(x);
  }
  struct Shortcut {
    template <std::floating_point T>
    TADPOLE_OP static bool serves(T x) {
      return math::simd::isPositiveNormal(x);
    }
    template <std::floating_point T>
    TADPOLE_OP static T op(T x) {
      return math::simd::logOfNormal(x);
    }
  };
};

struct Log1p : Unary {
  static constexpr Spec kSpec{.formula = "ln(1 + x)", .accuracy = Accuracy::Elementary, .longChain = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::log1p(x);
  }
};

struct Sin : Unary {
  static constexpr Spec kSpec{.formula = "sin(x)", .accuracy = Accuracy::Elementary, .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::sin(x);
  }
};

struct Cosine : Unary {
  static constexpr Spec kSpec{.formula = "cos(x)", .accuracy = Accuracy::Elementary, .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::cos(x);
  }
};

struct Tan : Unary {
  static constexpr Spec kSpec{.formula = "tan(x)", .accuracy = Accuracy::Elementary, .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::tan(x);
  }
};

struct TanDerivative : Unary {
  static constexpr Spec kSpec{.formula = "1 / cos(x)^2", .accuracy = Accuracy::Compound, .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    const T cosine = math::cos(x);
    return 1 / (cosine * cosine);
  }
};

struct ASin : Unary {
  static constexpr Spec kSpec{.formula = "asin(x)", .accuracy = Accuracy::Elementary, .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::asin(x);
  }
};

struct ACos : Unary {
  static constexpr Spec kSpec{.formula = "acos(x)", .accuracy = Accuracy::Elementary, .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::acos(x);
  }
};

struct ATan : Unary {
  static constexpr Spec kSpec{.formula = "atan(x)", .accuracy = Accuracy::Elementary, .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::atan(x);
  }
};

struct Sinh : Unary {
  static constexpr Spec kSpec{.formula = "sinh(x)", .accuracy = Accuracy::Elementary, .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::sinh(x);
  }
};

struct Cosh : Unary {
  static constexpr Spec kSpec{.formula = "cosh(x)", .accuracy = Accuracy::Elementary, .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::cosh(x);
  }
};

using SinhDerivative = Cosh;

struct Tanh : Unary {
  static constexpr Spec kSpec{.formula = "tanh(x)", .accuracy = Accuracy::Elementary, .longChain = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::tanh(x);
  }
};

struct ASinh : Unary {
  static constexpr Spec kSpec{.formula = "asinh(x)", .accuracy = Accuracy::Elementary, .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::asinh(x);
  }
};

struct ASinhDerivative : Unary {
  static constexpr Spec kSpec{.formula = "1 / sqrt(x^2 + 1)", .accuracy = Accuracy::Compound, .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    const T hypotenuse = math::sqrt((x * x) + 1);
    return 1 / (math::isInf(hypotenuse) ? math::abs(x) : hypotenuse);
  }
};

struct ACosh : Unary {
  static constexpr Spec kSpec{.formula = "acosh(x)", .accuracy = Accuracy::Elementary, .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::acosh(x);
  }
};

struct ACoshDerivative : Unary {
  static constexpr Spec kSpec{
      .formula = "1 / (sqrt(x - 1) * sqrt(x + 1))", .accuracy = Accuracy::Compound, .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return 1 / math::sqrt(x - 1) / math::sqrt(x + 1);
  }
};

struct ATanh : Unary {
  static constexpr Spec kSpec{.formula = "atanh(x)", .accuracy = Accuracy::Elementary, .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::atanh(x);
  }
};

struct Erf : Unary {
  static constexpr Spec kSpec{.formula = "erf(x)", .accuracy = Accuracy::Elementary, .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::erf(x);
  }
};

struct Erfc : Unary {
  static constexpr Spec kSpec{.formula = "erfc(x)", .accuracy = Accuracy::Elementary, .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::erfc(x);
  }
};

}  // namespace tadpole::ops::unary
