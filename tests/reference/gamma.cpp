#include <boost/math/special_functions/gamma.hpp>

#include "reference/reference.hpp"

namespace tadpole::test {

Real regularisedGamma(Real a, Real x, bool upper) {
  if (!(a > 0 && x >= 0) || (std::isinf(a) && std::isinf(x))) return kNan;
  // Boost's series give up on a huge a; the distribution is then a step, hundreds of deviations from x.
  const bool farOff = std::isinf(a) || std::isinf(x) || (a > 1e3 && std::abs(x - a) > 0.9L * a + (300 * std::sqrt(a)));
  if (farOff || a > 1e30) return x == a ? 0.5L : static_cast<Real>((x > a) != upper);
  using namespace boost::math::policies;
  const policy<overflow_error<ignore_error>, evaluation_error<ignore_error>> lenient;
  return upper ? boost::math::gamma_q(a, x, lenient) : boost::math::gamma_p(a, x, lenient);
}

}  // namespace tadpole::test
