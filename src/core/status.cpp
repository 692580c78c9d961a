#include "core/status.hpp"

#include <array>
#include <cstdio>
#include <exception>
#include <new>
#include <system_error>

namespace tadpole::core {
namespace {

static_assert(Error::kInvalidArgument == TADPOLE_INVALID_ARGUMENT);

// A fixed buffer, so that running out of memory can be reported too.
thread_local std::array<char, 1024> lastError{};

std::int32_t report(std::int32_t status, const char* context, const char* message) {
  static_cast<void>(std::snprintf(lastError.data(), lastError.size(), "%s: %s", context, message));
  return status;
}

}  // namespace

std::int32_t reportCurrentException(const char* context) noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return report(error.status(), context, error.what());
  } catch (const std::bad_alloc&) {
    return report(TADPOLE_OUT_OF_MEMORY, context, "out of host memory");
  } catch (const std::system_error& error) {
    return report(TADPOLE_IO_ERROR, context, error.code().message().c_str());
  } catch (const std::exception& error) {
    return report(TADPOLE_INTERNAL_ERROR, context, error.what());
  }
}

}  // namespace tadpole::core

const char* tadpole_last_error() { return tadpole::core::lastError.data(); }
