#include "cpu/isa/map_kernel.hpp"
#include "ops/tables/unary.hpp"

namespace tadpole::cpu::TADPOLE_ISA {

MapKernel findUnaryKernel(ops::OpId op, DataType type) {
  TADPOLE_DISPATCH(op, TADPOLE_UNARY_CASES, return kernelFor<Op, Accepted>(type));
  return {};
}

}  // namespace tadpole::cpu::TADPOLE_ISA
