// Any call is either run within its operands, or refused with nothing written.
#include <algorithm>

#include "calls.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tadpole::fuzz;
  Input input(data, size);
  const Words extents = drawExtents(input);
  const auto call = drawCall(input, extents);
  if (!call) return -1;
  const std::vector<Operand>& operands = call->operands;
  const std::vector<tadpole_array> arrays = call->arrays();

  const std::vector<Bytes> before = contentsOf(operands);
  const tadpole_call given = call->toC(arrays);
  const std::int32_t status = tadpole_exec(&given);
  const std::vector<Bytes> after = contentsOf(operands);

  requireOf({&given, 1}, tadpole_host_bytes_in_use() == 0, "a call frees its scratch");
  if (status != TADPOLE_OK) {
    requireOf({&given, 1}, status == TADPOLE_INVALID_ARGUMENT, "a small call fails only for its arguments");
    requireOf({&given, 1}, after == before, "a refused call writes nothing");
    return 0;
  }
  requireOf({&given, 1}, std::ranges::none_of(operands, &Operand::isBad), "a bad descriptor is refused");
  // A random op also writes its last input, the generator.
  const int readOnly = call->inputs - (call->family == TADPOLE_RANDOM ? 1 : 0);
  for (int k = 0; k < readOnly; ++k) {
    const bool isShared =
        std::ranges::count(std::span(operands).subspan(readOnly), operands[k].memory, &Operand::memory) > 0;
    requireOf({&given, 1}, isShared || after[k] == before[k], "a call leaves its inputs alone");
  }
  return 0;
}
