// Seeded random chains, against the same calls run one by one.
#include <tadpole/helpers/shape_info.hpp>

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <set>

#include "support/requests.hpp"

namespace tadpole::test {
namespace {

TADPOLE_SUITE_ON_EACH_BACKEND(ChainProperty);

/// Whether the order in which a loop takes the elements can change the result.
bool dependsOnOrder(const OpRow& row, const Request& request) {
  const bool counts = row.family == TADPOLE_INDEX_REDUCE || row.family == TADPOLE_IS_MAX ||
                      row.family == TADPOLE_REDUCE_BOOL || row.family == TADPOLE_REDUCE_LONG;
  return !isMap(row) && !counts && std::ranges::any_of(request.operands(), isFloat, &Tensor::type);
}

/// Calls over one index space, which mostly feed each other. The same seed gives the same chain in other memory.
class RandomChain {
 public:
  RandomChain(const std::vector<OpRow>& rows, std::int64_t mostElements, std::uint64_t seed)
      : rng_(seed),
        extents_(drawExtents(mostElements, rng_)),
        dimensions_(drawDimensions(std::ssize(extents_), rng_)),
        type_(rng_() % 4 != 0 ? oneOf(rng_, std::array{FLOAT32, DOUBLE}) : oneOf(rng_, kCommonTypes)),
        mixesTypes_(rng_() % 3 == 0),
        mixesLayouts_(rng_() % 2 == 0) {
    const std::int64_t length = between(rng_, 2, rng_() % 16 == 0 && mostElements < 1000 ? 70 : 9);
    for (int tries = 0; std::ssize(requests) < length && tries < 400; ++tries) {
      const bool wantsMap = rng_() % 4 != 0;
      OpRow row = oneOf(rng_, rows);
      while (isMap(row) != wantsMap) row = oneOf(rng_, rows);
      tryAdd(row, std::ssize(requests) + 1 >= length);
    }
  }

  [[nodiscard]] int runAsChain(int device) const {
    std::deque<std::vector<tadpole_array>> arrays;
    std::vector<tadpole_call> calls;
    for (const Request& request : requests) {
      arrays.emplace_back();
      for (const Tensor& tensor : request.operands()) {
        const bool isTemporary = temporaries_.contains(tensor.memory());
        tadpole_array& array = arrays.back().emplace_back(tensor.upload(isTemporary ? 0 : device));
        if (isTemporary) array = {const_cast<void*>(tensor.memory()), array.shapeInfo, TADPOLE_TEMPORARY};
        // The descriptor must outlive this copy of the tensor.
        const auto words = ShapeView(array.shapeInfo).words();
        array.shapeInfo = descriptors_.emplace_back(words.begin(), words.end()).data();
      }
      calls.push_back(request.asCall(arrays.back()));
    }
    const int status = tadpole_exec_chain(calls.data(), static_cast<std::int32_t>(calls.size()));
    std::ranges::for_each(arrays_, &Tensor::download);
    return status;
  }

  /// Those with memory.
  [[nodiscard]] const std::vector<Tensor>& arrays() const { return arrays_; }

  [[nodiscard]] std::string describe() const {
    std::map<const void*, std::size_t> numbers;
    std::string text;
    for (const Request& request : requests) {
      text += request.describe() + "\n  which are";
      for (const Tensor& tensor : request.operands()) {
        text += temporaries_.contains(tensor.memory()) ? " temporary " : " array ";
        text += std::to_string(numbers.try_emplace(tensor.memory(), numbers.size()).first->second);
      }
      text += "\n";
    }
    return text;
  }

  std::vector<Request> requests;

 private:
  void tryAdd(const OpRow& row, bool isLast) {
    // Maps also work on what reductions leave, and a few calls on another space or along other axes.
    Extents extents = extents_;
    Extents dimensions = rng_() % 10 == 0 ? drawDimensions(std::ssize(extents), rng_) : dimensions_;
    if (isMap(row) && !readable_.empty() && rng_() % 3 == 0 && readable_.back().extents() != extents) {
      extents = readable_.back().extents();
      dimensions.clear();
    }
    std::vector<Tensor> made;
    Request request = makeRequest(
        row, extents, dimensions,
        [&](int index, const Extents& own) { return index < 0 ? newOutput(row, own) : pickInput(own, made); }, rng_);
    const bool takesNumber = request.inputs.back().staysOnHost();
    if (takesNumber) request.inputs.back() = pickNumber(request.inputs.back(), request.inputs[0].type());
    if (!computeTypeOf(request)) return;

    const bool isSettled = dependsOnOrder(row, request);
    for (const Tensor& input : made) add(input, false);
    for (Tensor& output : request.outputs) {
      const auto choice = rng_() % 8;
      const Tensor* earlier = request.outputs.size() == 1 ? pick(writable_, output.extents()) : nullptr;
      if (isSettled || choice == 0 || (isLast && choice > 2)) {
        add(output, !isSettled);
      } else if (choice <= 2 && earlier != nullptr && earlier->type() == output.type()) {
        output = perhapsReversed(*earlier);
        readable_.push_back(*earlier);
      } else if (isHalf(output.type())) {
        add(output, true);  // a temporary might stay in FLOAT32
      } else {
        output = Tensor(output.type(), output.extents());
        temporaries_.insert(output.memory());
        readable_.push_back(output);
        writable_.push_back(output);
      }
    }
    requests.push_back(request);
    if (takesNumber && rng_() % 4 != 0) overwrite(request.inputs.back());
  }

  /// A y on the host. The value of one that the chain has written could change the compute type of an integer x.
  Tensor pickNumber(const Tensor& drawn, DataType x) {
    if (isFloat(x) && !numbers_.empty() && rng_() % 2 == 0) return oneOf(rng_, numbers_);
    arrays_.push_back(numbers_.emplace_back(drawn.type(), drawn.extents(), drawn.values()).onHost());
    return numbers_.back();
  }

  /// The calls before this one must not see the new value, wherever they end up.
  void overwrite(const Tensor& number) {
    if (number.type() != BOOL) requests.push_back({"transform_same", "OneMinus", {number}, {number}});
  }

  void add(const Tensor& array, bool isWritable) {
    arrays_.push_back(array);
    readable_.push_back(array);
    if (isWritable) writable_.push_back(array);
  }

  /// One of the latest.
  const Tensor* pick(const std::vector<Tensor>& tensors, const Extents& extents) {
    const Tensor* found = nullptr;
    for (auto tensor = tensors.rbegin(); tensor != tensors.rend() && (found == nullptr || rng_() % 2 == 0); ++tensor) {
      if (tensor->extents() == extents) found = &*tensor;
    }
    return found;
  }

  /// A view that overlaps the array at other coordinates, which no pass may both read and write.
  Tensor perhapsReversed(const Tensor& array) {
    if (temporaries_.contains(array.memory()) || array.extents().empty() || rng_() % 8 != 0) return array;
    Extents strides = array.strides();
    const std::int64_t last = (array.extents()[0] - 1) * strides[0];
    strides[0] = -strides[0];
    return array.view(array.extents(), strides, last);
  }

  Tensor newArray(DataType usual, const Extents& extents, bool mayBroadcast) {
    const DataType type = mixesTypes_ && rng_() % 3 == 0 ? oneOf(rng_, kCommonTypes) : usual;
    return mixesLayouts_ ? Tensor::scrambled(type, extents, rng_, mayBroadcast) : Tensor(type, extents);
  }

  Tensor newOutput(const OpRow& row, const Extents& extents) {
    return newArray(usualOutputType(row, type_), extents, false);
  }

  Tensor pickInput(const Extents& extents, std::vector<Tensor>& made) {
    const Tensor* earlier = pick(readable_, extents);
    if (earlier != nullptr && rng_() % 5 != 0) return perhapsReversed(*earlier);
    const bool mayBroadcast = rng_() % 2 == 0;
    Tensor input = newArray(type_, extents, mayBroadcast);
    if (!mayBroadcast) writable_.push_back(input);
    mayBroadcast ? made.push_back(input) : add(input, false);
    return input;
  }

  Rng rng_;
  Extents extents_, dimensions_;
  DataType type_;
  bool mixesTypes_, mixesLayouts_;
  std::vector<Tensor> arrays_, readable_, writable_, numbers_;
  std::set<const void*> temporaries_;
  mutable std::deque<Extents> descriptors_;
};

/// Maps give the same bits. A float reduction may give another of the values that the reference admits, and the calls
/// after it then go on from that.
testing::AssertionResult matchesOneByOne(const BackendTest& backend, const RandomChain& fused,
                                         const RandomChain& plain) {
  if (fused.runAsChain(backend.device()) != TADPOLE_OK) return testing::AssertionFailure() << tadpole_last_error();
  for (std::size_t index = 0; index < plain.requests.size(); ++index) {
    const Request& request = plain.requests[index];
    const Values alone = backend.run(request);
    if (!dependsOnOrder(findRow(request.family, request.name), request)) continue;
    const Values chained = fused.requests[index].outputs[0].values();
    if (!agree(chained, alone)) {
      const auto [least, greatest] = admittedRange(request, 0);
      for (std::size_t k = 0; k < chained.size(); ++k) {
        if (agree({chained[k]}, {alone[k]}) || greatest[k] < least[k]) continue;
        if (chained[k] >= least[k] && chained[k] <= greatest[k]) continue;
        return testing::AssertionFailure() << "call " << index << " gives " << chained[k] << " at " << k << ", not "
                                           << least[k] << " to " << greatest[k];
      }
    }
    request.outputs[0].assign(chained);
  }
  for (std::size_t index = 0; index < plain.arrays().size(); ++index) {
    const Tensor& actual = fused.arrays()[index];
    const Tensor& wanted = plain.arrays()[index];
    if (auto same = agree(actual.values(), wanted.values()); !same) return same << " in " << actual.describe();
    if (actual.bytes({actual}) != wanted.bytes({wanted}))
      return testing::AssertionFailure() << "bytes around " << actual.describe() << " have changed";
  }
  return testing::AssertionSuccess();
}

std::vector<OpRow> rowsThatDrawNothing() {
  std::vector<OpRow> rows = allRows();
  std::erase_if(rows, [](const OpRow& row) { return row.family == TADPOLE_RANDOM; });
  return rows;
}

void checkRandomChains(const BackendTest& backend, std::int64_t mostElements, int chains) {
  const std::vector<OpRow> rows = rowsThatDrawNothing();
  const ThreadCount threads(3);
  for (int seed = firstSeed(); seed < firstSeed() + (chains * effort()); ++seed) {
    const RandomChain fused(rows, mostElements, seed + mostElements);
    const RandomChain plain(rows, mostElements, seed + mostElements);
    ASSERT_TRUE(matchesOneByOne(backend, fused, plain)) << "seed " << seed << "\n" << fused.describe();
  }
}

TEST_P(ChainProperty, SmallChainsOfEveryOp) { checkRandomChains(*this, 300, 1000); }

TEST_P(ChainProperty, AWrongExtentAnywhereRunsNothing) {
  const std::vector<OpRow> rows = rowsThatDrawNothing();
  for (int seed = firstSeed(); seed < firstSeed() + (300 * effort()); ++seed) {
    RandomChain broken(rows, 60, seed);
    const RandomChain untouched(rows, 60, seed);
    Rng rng(seed);
    if (!tryBreakingShape(broken.requests[rng() % broken.requests.size()], rng)) continue;
    ASSERT_EQ(broken.runAsChain(device()), TADPOLE_INVALID_ARGUMENT) << "seed " << seed << "\n" << broken.describe();
    ASSERT_TRUE(std::ranges::equal(broken.arrays(), untouched.arrays(),
                                   [](const Tensor& a, const Tensor& b) { return a.bytes() == b.bytes(); }))
        << "seed " << seed;
  }
}

TEST_P(ChainProperty, ChainsOverManyTiles) { checkRandomChains(*this, 60'000, 40); }

}  // namespace
}  // namespace tadpole::test
