// The files of this folder are compiled once per ISA, each time into the namespace that TADPOLE_ISA names.
#pragma once

#include "cpu/kernels.hpp"

namespace tadpole::cpu::TADPOLE_ISA {

MapKernel findBinaryKernel(ops::OpId op, DataType type);
MapKernel findHalfKernel(ops::OpId op, DataType type, bool constantY);
MapKernel findUnaryKernel(ops::OpId op, DataType type);
MapKernel findSpecialKernel(ops::OpId op, DataType type);
const ReduceKernels* findReduceKernels(ops::OpId op, DataType type);
void generate(const loops::Operand& operand, ops::random::Generator generator, const Grid& grid, void* to,
              std::int64_t pitch);
void stream(const void* source, void* target, std::int64_t bytes);
void finishStreaming();

extern const Converters kConverters;
extern const Movers kMovers[4];
extern const Isa kIsa;

}  // namespace tadpole::cpu::TADPOLE_ISA
