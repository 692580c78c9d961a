#include "cpu/isa/map_kernel.hpp"
#include "ops/tables/special.hpp"

namespace tadpole::cpu::TADPOLE_ISA {

MapKernel findSpecialKernel(ops::OpId op, DataType type) {
  TADPOLE_DISPATCH(op, TADPOLE_SPECIAL_CASES, return kernelFor<Op, Accepted>(type));
  return {};
}

}  // namespace tadpole::cpu::TADPOLE_ISA
