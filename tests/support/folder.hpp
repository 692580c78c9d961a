#pragma once

#include <filesystem>
#include <random>
#include <string>

namespace tadpole::test {

/// A new, empty folder that goes away with this.
class Folder {
 public:
  Folder() { std::filesystem::create_directory(path_); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("tadpole-" + std::to_string(std::random_device{}()));
};

}  // namespace tadpole::test
