// The entry points of chains.
#include "core/chain/run.hpp"
#include "core/stack.hpp"
#include "core/status.hpp"
#include "helpers/float_environment.hpp"

using namespace tadpole::core;

struct tadpole_chain : Chain {
  using Chain::Chain;
};

namespace {

template <class Body>
std::int32_t withRun(const char* context, const tadpole_chain* chain, const tadpole_bindings* bindings, Body body) {
  const tadpole::DefaultFloatEnvironment environment;
  return guarded(context, [&] {
    requirePointers(chain);
    const tadpole_bindings given = bindings != nullptr ? *bindings : tadpole_bindings{};
    withRoomOnStack([&] {
      ChainRun run(*chain, &given);
      body(run);
    });
  });
}

}  // namespace

// NOLINTBEGIN(performance-no-int-to-ptr): they are names, and never followed.
tadpole_array tadpole_temporary(intptr_t name, int32_t dataType) {
  return {reinterpret_cast<void*>(name), openDescriptor(dataType), TADPOLE_TEMPORARY};
}

tadpole_array tadpole_argument(int32_t index) {
  return {reinterpret_cast<void*>(intptr_t{index}), nullptr, kArgumentDevice};
}
// NOLINTEND(performance-no-int-to-ptr)

int32_t tadpole_exec_chain(const tadpole_call* calls, int32_t count) {
  const tadpole::DefaultFloatEnvironment environment;
  return guarded("tadpole_exec_chain", [&] {
    const Chain chain(calls, count);
    withRoomOnStack([&] { ChainRun(chain, nullptr).run(); });
  });
}

int32_t tadpole_chain_create(const tadpole_call* calls, int32_t count, tadpole_chain** chain) {
  return guarded("tadpole_chain_create", [&] {
    requirePointers(chain);
    *chain = new tadpole_chain(calls, count);  // NOLINT(bugprone-unhandled-exception-at-new): guarded() catches it
  });
}

int32_t tadpole_chain_run(const tadpole_chain* chain, const tadpole_bindings* bindings) {
  return withRun("tadpole_chain_run", chain, bindings, [](ChainRun& run) { run.run(); });
}

int32_t tadpole_chain_passes(const tadpole_chain* chain, const tadpole_bindings* bindings, int32_t* passes,
                             int32_t* passOfCall) {
  return withRun("tadpole_chain_passes", chain, bindings, [&](ChainRun& run) {
    requirePointers(passes);
    *passes = run.describe(passOfCall);
  });
}

void tadpole_chain_free(tadpole_chain* chain) { delete chain; }
