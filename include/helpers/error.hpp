#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace tadpole {

/// What the C++ interface throws. `status` is the tadpole_status that the C interface returns for the same fault.
class __attribute__((visibility("default"))) Error : public std::runtime_error {
 public:
  static constexpr std::int32_t kInvalidArgument = 1;

  explicit Error(const std::string& message, std::int32_t status = kInvalidArgument)
      : std::runtime_error(message), status_(status) {}

  [[nodiscard]] std::int32_t status() const { return status_; }

 private:
  std::int32_t status_;
};

}  // namespace tadpole
