#include "cpu/isa/isa.hpp"

namespace tadpole::cpu::TADPOLE_ISA {
namespace {

MapKernel findMapKernel(ops::OpId op, DataType type) {
  if (op.family <= ops::Family::BroadcastInt) return findBinaryKernel(op, type);
  if (op == loops::kIdentity) return {nullptr, type};
  return op.family <= ops::Family::TransformAny ? findUnaryKernel(op, type) : findSpecialKernel(op, type);
}

}  // namespace

const Isa kIsa{.name = BOOST_PP_STRINGIZE(TADPOLE_ISA), .findMapKernel = findMapKernel,
                                          .findHalfKernel = findHalfKernel, .findReduceKernels = findReduceKernels,
                                          .converters = &kConverters, .moversBySize = kMovers, .generate = generate,
                                          .stream = stream, .finishStreaming = finishStreaming};

}  // namespace tadpole::cpu::TADPOLE_ISA
