// One run of a chain: its calls with their arrays filled in, checked and split into passes.
#pragma once

#include <deque>
#include <forward_list>
#include <map>
#include <vector>

#include "core/chain/chain.hpp"
#include "core/chain/schedule.hpp"

namespace tadpole::core {

class ChainRun {
 public:
  /// Throws for any fault of any call. Without bindings, each call keeps its own stream.
  ChainRun(const Chain& chain, const tadpole_bindings* bindings);

  void run();
  /// Gives the number of passes, and fills `passOfCall` unless it is null.
  int describe(std::int32_t* passOfCall);

 private:
  /// A temporary as its call has written it.
  struct Written {
    tadpole_array array;
    void* stream;
  };

  void bind(const tadpole_bindings* bindings);
  void resolve(std::size_t index);
  void broadcastPair(std::span<tadpole_array> pair);
  tadpole_array readTemporary(const Chain::Use& use, const tadpole_call& call, int slot);
  tadpole_array writeTemporary(const Chain::Use& use, const tadpole_call& call, const Entry& op);
  void computeNumber(std::size_t index);
  void keepY(std::size_t index, const Array& y);
  void rehearse();

  /// Whether a pass is all of one call, which then takes the ordinary way.
  [[nodiscard]] bool isWholeCall(const Pass& pass) const;
  /// The temporaries that a pass needs in memory.
  std::vector<Temporary*> temporariesOf(const Pass& pass);
  void allocateTemporaries(std::deque<Device>& owners);
  void runCall(int index);
  void runPlan(Pass& pass);

  const Chain* chain_;
  std::span<const tadpole_array> arguments_;
  std::vector<tadpole_call> calls_;
  std::vector<tadpole_array> arrays_;
  std::vector<std::vector<std::int64_t>> descriptors_;
  std::vector<Written> written_;
  std::forward_list<std::uint64_t> numbers_;
  Temporaries temporaries_;
  /// A temporary for each call that needs scratch.
  std::map<std::size_t, std::byte*> scratchOfCall_;
  std::vector<Node> nodes_;
  std::vector<Pass> passes_;
};

}  // namespace tadpole::core
