// Plain arithmetic on 16-bit floats, where going through tiles of floats would take three times as long as the op.
#include "cpu/isa/halves.hpp"
#include "cpu/isa/isa.hpp"
#include "helpers/dispatch.hpp"
#include "ops/tables/binary.hpp"

namespace tadpole::cpu::TADPOLE_ISA {
namespace {

template <class Op, class Half, bool ConstantY>
void mapHalves(const MapTile& given, const ops::Constants& givenConstants) {
  const MapTile tile = given;
  const ops::Constants constants = givenConstants;
  const float constant = ConstantY ? *static_cast<const float*>(tile.inputs[1]) : 0;
  for (std::int64_t first = 0; first < tile.blocks * kBlock; first += kBlock) {
    float x[kBlock];
    float y[kBlock];
    widenBlock<Half>(static_cast<const std::uint16_t*>(tile.inputs[0]) + first, x);
    if constexpr (!ConstantY) widenBlock<Half>(static_cast<const std::uint16_t*>(tile.inputs[1]) + first, y);
#pragma omp simd simdlen(8)
    for (int i = 0; i < kBlock; ++i) x[i] = ops::apply<Op>(constants, x[i], ConstantY ? constant : y[i]);
    narrowBlock<Half>(x, static_cast<std::uint16_t*>(tile.outputs[0]) + first);
  }
}

template <class Op>
MapKernel halfKernelFor(DataType type, bool constantY) {
  if constexpr (Op::kSpec.accuracy == ops::Accuracy::Rounded && !Op::kSpec.outOfLine) {
    BUILD_SINGLE_SELECTOR(type, Half, TADPOLE_HALF_TYPES,
                          return {constantY ? mapHalves<Op, Half, true> : mapHalves<Op, Half, false>, type});
  }
  return {};
}

}  // namespace

MapKernel findHalfKernel(ops::OpId op, DataType type, bool constantY) {
  TADPOLE_DISPATCH(op, TADPOLE_BINARY_CASES, return halfKernelFor<Op>(type, constantY));
  return {};
}

}  // namespace tadpole::cpu::TADPOLE_ISA
