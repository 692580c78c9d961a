// The header of a NumPy .npy file: a magic string, a version, and a Python dict literal.
#pragma once

#include <cstdint>
#include <istream>
#include <string>
#include <vector>

#include "helpers/shape_info.hpp"

namespace tadpole::core {

struct NpyHeader {
  DataType type;
  std::vector<std::int64_t> extents;
  Order order = Order::C;
  bool bigEndian = false;
};

/// Reads versions 1 to 3, and leaves the stream at the first element.
NpyHeader readNpyHeader(std::istream& in);
/// Version 1, little-endian.
std::string writeNpyHeader(const NpyHeader& header);

}  // namespace tadpole::core
