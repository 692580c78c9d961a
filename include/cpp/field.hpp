// The functions of field.h, typed by their pointers, with errors as exceptions.
#pragma once

#include "../field.h"
#include "exec.hpp"

namespace tadpole::field {

namespace detail {

template <class T, class Function, class... Arguments>
void call(Function function, std::int64_t n, Place place, Arguments... arguments) {
  const tadpole_field_space space{n, static_cast<std::int32_t>(kDataTypeOf<T>), place.device, place.stream};
  check(function(arguments..., &space));
}

}  // namespace detail

template <class T>
void rampConvexDown(double fMin, double fMax, double q, T* out, const T* x, std::int64_t n, Place place = {}) {
  detail::call<T>(tadpole_rampConvexDown, n, place, fMin, fMax, q, out, x);
}

template <class T>
void rampConvexDownBackward(double fMin, double fMax, double q, T* out, const T* g, const T* x, std::int64_t n,
                            Place place = {}) {
  detail::call<T>(tadpole_rampConvexDownBackward, n, place, fMin, fMax, q, out, g, x);
}

template <class T>
void rampConvexUp(double fMin, double fMax, double q, T* out, const T* x, std::int64_t n, Place place = {}) {
  detail::call<T>(tadpole_rampConvexUp, n, place, fMin, fMax, q, out, x);
}

template <class T>
void rampConvexUpBackward(double fMin, double fMax, double q, T* out, const T* g, const T* x, std::int64_t n,
                          Place place = {}) {
  detail::call<T>(tadpole_rampConvexUpBackward, n, place, fMin, fMax, q, out, g, x);
}

template <class T>
void simp(double fMin, double fMax, double exponent, T* out, const T* x, std::int64_t n, Place place = {}) {
  detail::call<T>(tadpole_simp, n, place, fMin, fMax, exponent, out, x);
}

template <class T>
void simpBackward(double fMin, double fMax, double exponent, T* out, const T* g, const T* x, std::int64_t n,
                  Place place = {}) {
  detail::call<T>(tadpole_simpBackward, n, place, fMin, fMax, exponent, out, g, x);
}

template <class T>
void heaviside(double beta, double eta, T* out, const T* x, std::int64_t n, Place place = {}) {
  detail::call<T>(tadpole_heaviside, n, place, beta, eta, out, x);
}

template <class T>
void heavisideBackward(double beta, double eta, T* out, const T* g, const T* x, std::int64_t n, Place place = {}) {
  detail::call<T>(tadpole_heavisideBackward, n, place, beta, eta, out, g, x);
}

template <class T>
void opchsign(T* a1, T* a2, std::type_identity_t<T>* a3, int gdim, std::int64_t n, Place place = {}) {
  detail::call<T>(tadpole_opchsign, n, place, a1, a2, a3, gdim);
}

template <class T>
void opcolv(T* a1, T* a2, std::type_identity_t<T>* a3, const T* c, int gdim, std::int64_t n, Place place = {}) {
  detail::call<T>(tadpole_opcolv, n, place, a1, a2, a3, c, gdim);
}

template <class T>
void opcolv3c(T* a1, T* a2, std::type_identity_t<T>* a3, const T* b1, const T* b2, const std::type_identity_t<T>* b3,
              const T* c, double d, int gdim, std::int64_t n, Place place = {}) {
  detail::call<T>(tadpole_opcolv3c, n, place, a1, a2, a3, b1, b2, b3, c, d, gdim);
}

template <class T>
void opadd2cm(T* a1, T* a2, std::type_identity_t<T>* a3, const T* b1, const T* b2, const std::type_identity_t<T>* b3,
              double c, int gdim, std::int64_t n, Place place = {}) {
  detail::call<T>(tadpole_opadd2cm, n, place, a1, a2, a3, b1, b2, b3, c, gdim);
}

template <class T>
void opadd2col(T* a1, T* a2, std::type_identity_t<T>* a3, const T* b1, const T* b2, const std::type_identity_t<T>* b3,
               const T* c, int gdim, std::int64_t n, Place place = {}) {
  detail::call<T>(tadpole_opadd2col, n, place, a1, a2, a3, b1, b2, b3, c, gdim);
}

template <class T>
void plus(T* z, const T* x, const T* y, std::int64_t n, Place place = {}) {
  detail::call<T>(tadpole_plus, n, place, z, x, y);
}

template <class T>
void subtract(T* z, const T* x, const T* y, std::int64_t n, Place place = {}) {
  detail::call<T>(tadpole_subtract, n, place, z, x, y);
}

template <class T>
void multiply(T* z, const T* x, const T* y, std::int64_t n, Place place = {}) {
  detail::call<T>(tadpole_multiply, n, place, z, x, y);
}

template <class T>
void divide(T* z, const T* x, const T* y, std::int64_t n, Place place = {}) {
  detail::call<T>(tadpole_divide, n, place, z, x, y);
}

template <class T>
void saxpy(T* z, const T* x, const T* y, double alpha, std::int64_t n, Place place = {}) {
  detail::call<T>(tadpole_saxpy, n, place, z, x, y, alpha);
}

}  // namespace tadpole::field
