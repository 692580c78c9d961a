// A list of calls, checked as far as it can be without its arguments.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/registry.hpp"
#include "helpers/error.hpp"
#include "tadpole.h"

namespace tadpole::core {

/// The device of what tadpole_argument gives.
inline constexpr std::int32_t kArgumentDevice = -2;

/// The descriptor of a temporary whose extents follow from its call. Null for a code that is neither 0 nor a type.
const std::int64_t* openDescriptor(std::int32_t dataType);

class Chain {
 public:
  /// An operand of a call.
  struct Use {
    enum Kind : std::uint8_t { kGiven, kArgument, kTemporary };
    static constexpr int kNoDescriptor = -1;

    Kind kind;
    /// Of the argument, or of the temporary. Each write of a name makes a new temporary.
    int index = 0;
    void* data = nullptr;
    std::int32_t device = 0;
    /// Where its shapeInfo starts among the words. A temporary's is dense, in c order.
    int descriptor = kNoDescriptor;
    /// Of a temporary without a descriptor: a type's code, or 0.
    std::int32_t dataType = 0;
  };

  struct Link {
    const Entry* op;
    /// Without the pointers to its lists.
    tadpole_call call;
    std::size_t firstUse, firstDimension, firstParam;
  };

  Chain(const tadpole_call* calls, std::int32_t count);

  [[nodiscard]] std::span<const Link> links() const { return links_; }
  [[nodiscard]] std::span<const Use> uses() const { return uses_; }
  /// The calls' dimensions and descriptors.
  [[nodiscard]] const std::int64_t* words() const { return words_.data(); }
  [[nodiscard]] std::span<const double> params() const { return params_; }
  [[nodiscard]] int arguments() const { return arguments_; }
  [[nodiscard]] int temporaries() const { return temporaries_; }

 private:
  class Names;

  void addLink(const tadpole_call& call, const Entry& op, Names& names);
  Use useOf(const tadpole_array& array, const char* name);

  std::vector<Link> links_;
  std::vector<Use> uses_;
  std::vector<std::int64_t> words_;
  std::vector<double> params_;
  int arguments_ = 0;
  int temporaries_ = 0;
};

/// Runs `body`, and names a chain's call in any error that it throws. `op` may be null.
template <class Body>
void forCall(std::size_t index, const Entry* const& op, Body body) {
  try {
    body();
  } catch (const Error& error) {
    const std::string name = op == nullptr ? "" : std::string(", ") + familyName(op->id.family) + " " + op->name;
    throw Error("call " + std::to_string(index) + name + ": " + error.what(), error.status());
  }
}

}  // namespace tadpole::core
