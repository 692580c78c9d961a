// How an error travels from where it is found to the C interface.
#pragma once

#include <cstdint>
#include <sstream>

#include "helpers/error.hpp"
#include "tadpole.h"

namespace tadpole::core {

/// Throws an invalid-argument Error whose message is the parts, written one after another. By value, so that
/// callers keep theirs in registers.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(Parts... parts) {  // NOLINT(performance-unnecessary-value-param)
  std::ostringstream message;
  message.precision(15);
  (message << ... << parts);
  throw Error(message.str());
}

template <class... Pointers>
void requirePointers(Pointers... pointers) {
  if (!(static_cast<bool>(pointers) && ...)) fail("a required pointer is null");
}

/// Stores the exception being handled as this thread's last error, behind `context` and a colon, and gives its status.
std::int32_t reportCurrentException(const char* context) noexcept;

/// The body of a C entry point: no exception leaves it.
template <class Body>
std::int32_t guarded(const char* context, Body&& body) noexcept {
  try {
    body();
    return TADPOLE_OK;
  } catch (...) {
    return reportCurrentException(context);
  }
}

}  // namespace tadpole::core
