#include "cpu/isa/map_kernel.hpp"
#include "ops/tables/binary.hpp"

namespace tadpole::cpu::TADPOLE_ISA {

MapKernel findBinaryKernel(ops::OpId op, DataType type) {
  TADPOLE_DISPATCH(op, TADPOLE_BINARY_CASES, return kernelFor<Op, Accepted>(type));
  return {};
}

}  // namespace tadpole::cpu::TADPOLE_ISA
