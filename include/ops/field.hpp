// Pointwise ops of simulation codes: design mappings with their backward forms, and vector fields held as one array
// per component.
#pragma once

#include "op.hpp"
#include "unary/activations.hpp"

namespace tadpole::ops::field {

/// The base of the mappings onto [f_min, f_max], which have one more param.
struct Interpolation {
  enum Slot : std::uint8_t { kMin, kRange, kShape };
  static void prepare(const Params& p) {
    p.copy(kMin, 0);
    p.store(kRange, p[1] - p[0]);
    p.copy(kShape, 2);
  }
};

struct RampConvexDown : Map<1>, Interpolation {
  static constexpr Spec kSpec{.formula = "p0 + (p1 - p0) * x / (1 + p2 * (1 - x)); inputs: x",
                              .accuracy = Accuracy::Compound,
                              .params = "p0 = f_min, p1 = f_max, p2 = q"};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T x) {
    return c.get<T>(kMin) + (c.get<T>(kRange) * x / (1 + (c.get<T>(kShape) * (1 - x))));
  }
};

struct RampConvexDownBackward : Map<2>, Interpolation {
  static constexpr Spec kSpec{.formula = "g * (p1 - p0) * (1 + p2) / (1 + p2 * (1 - x))^2; inputs: g, x",
                              .accuracy = Accuracy::Compound,
                              .params = "p0 = f_min, p1 = f_max, p2 = q"};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T g, T x) {
    const T q = c.get<T>(kShape);
    const T denominator = 1 + (q * (1 - x));
    return g * (c.get<T>(kRange) * (1 + q) / (denominator * denominator));
  }
};

struct RampConvexUp : Map<1>, Interpolation {
  static constexpr Spec kSpec{.formula = "p0 + (p1 - p0) * (1 + p2) * x / (x + p2); inputs: x",
                              .accuracy = Accuracy::Compound,
                              .params = "p0 = f_min, p1 = f_max, p2 = q"};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T x) {
    const T q = c.get<T>(kShape);
    return c.get<T>(kMin) + (c.get<T>(kRange) * (1 + q) * x / (x + q));
  }
};

struct RampConvexUpBackward : Map<2>, Interpolation {
  static constexpr Spec kSpec{.formula = "g * (p1 - p0) * p2 * (1 + p2) / (x + p2)^2; inputs: g, x",
                              .accuracy = Accuracy::Compound,
                              .params = "p0 = f_min, p1 = f_max, p2 = q"};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T g, T x) {
    const T q = c.get<T>(kShape);
    return g * (c.get<T>(kRange) * q * (1 + q) / ((x + q) * (x + q)));
  }
};

struct Simp : Map<1>, Interpolation {
  static constexpr Spec kSpec{.formula = "p0 + (p1 - p0) * x^p2; inputs: x",
                              .accuracy = Accuracy::Compound,
                              .params = "p0 = f_min, p1 = f_max, p2 = exponent",
                              .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T x) {
    return c.get<T>(kMin) + (c.get<T>(kRange) * math::pow(x, c.get<T>(kShape)));
  }
};

struct SimpBackward : Map<2>, Interpolation {
  static constexpr Spec kSpec{.formula = "g * (p1 - p0) * p2 * x^(p2 - 1); inputs: g, x",
                              .accuracy = Accuracy::Compound,
                              .params = "p0 = f_min, p1 = f_max, p2 = exponent",
                              .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T g, T x) {
    const T exponent = c.get<T>(kShape);
    return g * (c.get<T>(kRange) * exponent * math::pow(x, exponent - 1));
  }
};

/// The base of the smoothed step and its backward form.
struct Projection {
  static constexpr const char* kParams = "p0 = beta, p1 = eta";
  enum Slot : std::uint8_t { kBeta, kEta, kOffset, kScale };
  static void prepare(const Params& p) {
    p.copy(kBeta, 0);
    p.copy(kEta, 1);
    p.store(kOffset, std::tanh(p[0] * p[1]));
    p.store(kScale, 1 / (std::tanh(p[0] * p[1]) + std::tanh(p[0] * (1 - p[1]))));
  }
};

struct Heaviside : Map<1>, Projection {
  static constexpr Spec kSpec{
      .formula = "(tanh(p0 * p1) + tanh(p0 * (x - p1))) / D, where D = tanh(p0 * p1) + tanh(p0 * (1 - p1)); inputs: x",
      .accuracy = Accuracy::Compound,
      .params = kParams,
      .longChain = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T x) {
    return (c.get<T>(kOffset) + math::tanh(c.get<T>(kBeta) * (x - c.get<T>(kEta)))) * c.get<T>(kScale);
  }
};

struct HeavisideBackward : Map<2>, Projection {
  static constexpr Spec kSpec{
      .formula = "g * p0 * (1 - tanh(p0 * (x - p1))^2) / D, with the D of Heaviside; inputs: g, x",
      .accuracy = Accuracy::Compound,
      .params = kParams};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T g, T x) {
    const T beta = c.get<T>(kBeta);
    return g * (beta * c.get<T>(kScale) * unary::TanhDerivative::op(beta * (x - c.get<T>(kEta))));
  }
};

/// The base of an op on vector fields of 2 or 3 components, followed by arrays that all components share. The op is
/// written for 3; in 2 dimensions the third components are zeros, and the third result is dropped.
template <int Fields, int Shared>
struct Componentwise : Map<(3 * Fields) + Shared> {
  static constexpr int kFields = Fields;
  static constexpr int kOutputs = 3;
};

struct OpChSign : Componentwise<1, 0> {
  static constexpr Spec kSpec{.formula = "z_k = -a_k; inputs: a_1..a_gdim"};
  template <std::floating_point T>
  TADPOLE_OP static Vector3<T> op(T a1, T a2, T a3) {
    return {{-a1, -a2, -a3}};
  }
};

struct OpColV : Componentwise<1, 1> {
  static constexpr Spec kSpec{.formula = "z_k = a_k * c; inputs: a_1..a_gdim, c", .accuracy = Accuracy::Rounded};
  template <std::floating_point T>
  TADPOLE_OP static Vector3<T> op(T a1, T a2, T a3, T s) {
    return {{a1 * s, a2 * s, a3 * s}};
  }
};

struct OpColV3c : Componentwise<1, 1> {
  static constexpr Spec kSpec{.formula = "z_k = b_k * c * p0; inputs: b_1..b_gdim, c",
                              .accuracy = Accuracy::Compound,
                              .params = "p0 = d",
                              .requiredParams = 1};
  template <std::floating_point T>
  TADPOLE_OP static Vector3<T> op(const Constants& c, T b1, T b2, T b3, T s) {
    const T d = c.get<T>(0);
    return {{b1 * s * d, b2 * s * d, b3 * s * d}};
  }
};

struct OpAdd2Col : Componentwise<2, 1> {
  static constexpr Spec kSpec{.formula = "z_k = a_k + b_k * c; inputs: a_1..a_gdim, b_1..b_gdim, c",
                              .accuracy = Accuracy::Compound};
  template <std::floating_point T>
  TADPOLE_OP static Vector3<T> op(T a1, T a2, T a3, T b1, T b2, T b3, T s) {
    return {{a1 + (b1 * s), a2 + (b2 * s), a3 + (b3 * s)}};
  }
};

struct OpAdd2cm : Componentwise<2, 0> {
  static constexpr Spec kSpec{.formula = "z_k = a_k + b_k * p0; inputs: a_1..a_gdim, b_1..b_gdim",
                              .accuracy = Accuracy::Compound,
                              .params = "p0 = c",
                              .requiredParams = 1};
  template <std::floating_point T>
  TADPOLE_OP static Vector3<T> op(const Constants& c, T a1, T a2, T a3, T b1, T b2, T b3) {
    return OpAdd2Col::op(a1, a2, a3, b1, b2, b3, c.get<T>(0));
  }
};

struct VDot3 : Map<6> {
  static constexpr Spec kSpec{.formula = "u_1 * v_1 + u_2 * v_2 + u_3 * v_3; inputs: u_1..u_3, v_1..v_3",
                              .accuracy = Accuracy::Compound};
  template <std::floating_point T>
  TADPOLE_OP static T op(T u1, T u2, T u3, T v1, T v2, T v3) {
    return (u1 * v1) + (u2 * v2) + (u3 * v3);
  }
};

struct VCross : Map<6> {
  static constexpr int kOutputs = 3;
  static constexpr Spec kSpec{
      .formula = "the three components of the cross product of u and v; inputs: u_1..u_3, v_1..v_3",
      .accuracy = Accuracy::Compound};
  template <std::floating_point T>
  TADPOLE_OP static Vector3<T> op(T u1, T u2, T u3, T v1, T v2, T v3) {
    return {{(u2 * v3) - (u3 * v2), (u3 * v1) - (u1 * v3), (u1 * v2) - (u2 * v1)}};
  }
};

struct Where : Map<3> {
  static constexpr Spec kSpec{.formula = "if c != 0 then x else y; inputs: c (of any type), x, y", .x = Reading::Truth};
  template <class T>
  TADPOLE_OP static T op(T condition, T x, T y) {
    return condition != 0 ? x : y;
  }
};

}  // namespace tadpole::ops::field
