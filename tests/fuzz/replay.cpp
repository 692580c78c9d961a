// Stands in for libFuzzer: `TARGET CORPUS` runs each input of a corpus, which has one a line, in hexadecimal.
#include <boost/algorithm/hex.hpp>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "input.hpp"

int main(int argc, char** argv) try {
  std::ifstream corpus(argc == 2 ? argv[1] : "");
  int inputs = 0;
  for (std::string line; std::getline(corpus, line);) {
    if (line.starts_with('#')) continue;
    std::cout << line << '\n' << std::flush;
    std::vector<std::uint8_t> bytes;
    boost::algorithm::unhex(line, std::back_inserter(bytes));
    LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
    ++inputs;
  }
  return inputs > 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
