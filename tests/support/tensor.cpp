#include "support/tensor.hpp"

#include <tadpole/helpers/shape_info.hpp>

#include <algorithm>
#include <boost/align/aligned_allocator.hpp>
#include <numeric>
#include <stdexcept>

namespace tadpole::test {
namespace {

constexpr std::int64_t kGuardBytes = 256;
constexpr auto kFiller = std::byte{0xa5};

void require(std::int32_t status) {
  if (status != TADPOLE_OK) throw std::runtime_error(tadpole_last_error());
}

}  // namespace

struct Tensor::Memory {
  std::vector<std::byte, boost::alignment::aligned_allocator<std::byte, 64>> host;
  std::shared_ptr<void> onDevice;
  int device = 0;
};

std::int64_t lengthOf(const Extents& extents) {
  return std::accumulate(extents.begin(), extents.end(), std::int64_t{1}, std::multiplies{});
}

Extents offsetsOf(const Extents& extents, const Extents& strides) {
  Extents offsets{0};
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    Extents longer;
    longer.reserve(offsets.size() * extents[axis]);
    for (const std::int64_t offset : offsets) {
      for (std::int64_t k = 0; k < extents[axis]; ++k) longer.push_back(offset + (k * strides[axis]));
    }
    offsets = std::move(longer);
  }
  return offsets;
}

Tensor::Tensor(DataType type, Extents extents, Layout layout) : type_(type), extents_(std::move(extents)) {
  Extents padded = extents_;
  if (layout == Layout::Sliced) std::ranges::for_each(padded, [](std::int64_t& extent) { ++extent; });
  strides_ = denseStrides(padded, layout == Layout::FOrder ? Order::F : Order::C);
  if (layout == Layout::Sliced && strides_.size() == 1) strides_[0] = 3;
  if (layout == Layout::Reversed) std::ranges::for_each(strides_, [](std::int64_t& stride) { stride = -stride; });
  if (layout == Layout::Broadcast && !strides_.empty()) strides_[strides_.size() / 2] = 0;
  allocate(layout == Layout::Misaligned ? 1 : 0);
}

Tensor::Tensor(DataType type, Extents extents, const Values& values, Layout layout)
    : Tensor(type, std::move(extents), layout) {
  assign(values);
}

Tensor Tensor::scrambled(DataType type, const Extents& extents, Rng& rng, bool mayBroadcast) {
  Tensor tensor;
  tensor.type_ = type;
  tensor.extents_ = extents;
  tensor.strides_.resize(extents.size());
  std::vector<std::size_t> order(extents.size());
  std::iota(order.rbegin(), order.rend(), 0);
  const auto kind = rng() % 6;
  if (kind == 0) std::ranges::reverse(order);
  if (kind == 1 || kind == 2) std::ranges::shuffle(order, rng);
  const bool plain = rng() % 2 == 0;
  std::int64_t step = plain || rng() % 2 == 0 ? 1 : between(rng, 2, 5);
  for (const std::size_t axis : order) {
    tensor.strides_[axis] = !plain && rng() % 5 == 0 ? -step : step;
    if (mayBroadcast && rng() % 12 == 0) tensor.strides_[axis] = 0;
    step *= std::max<std::int64_t>(extents[axis], 1) + (plain ? 0 : between(rng, 0, 1));
  }
  tensor.allocate(rng() % 3 == 0 ? between(rng, 1, 17) : 0);
  return tensor;
}

void Tensor::allocate(std::int64_t misalignment) {
  std::int64_t below = 0;
  std::int64_t above = 1;
  for (std::size_t axis = 0; axis < extents_.size(); ++axis) {
    (strides_[axis] < 0 ? below : above) += std::abs(strides_[axis]) * std::max<std::int64_t>(extents_[axis] - 1, 0);
  }
  offset_ = (kGuardBytes / sizeOf(type_)) + below + misalignment;
  memory_ = std::make_shared<Memory>();
  memory_->host.assign(byteOffset(above) + kGuardBytes, kFiller);
  shapeInfo_ = makeShapeInfo(type_, extents_, strides_);
}

Tensor Tensor::view(Extents extents, Extents strides, std::int64_t offset) const {
  Tensor other = *this;
  other.shapeInfo_ = makeShapeInfo(type_, extents, strides);
  other.extents_ = std::move(extents);
  other.strides_ = std::move(strides);
  other.offset_ += offset;
  return other;
}

std::string Tensor::describe() const {
  return nameOf(type_) + formatExtents(extents_) + " strides " + formatExtents(strides_) + " at " +
         std::to_string(offset_);
}

void Tensor::assign(const Values& values) const {
  std::size_t next = 0;
  for (const std::int64_t offset : offsetsOf(extents_, strides_)) {
    encode(type_, assignTo(type_, values[next++ % values.size()]), &memory_->host[byteOffset(offset)]);
  }
}

Values Tensor::values() const {
  Values values;
  for (const std::int64_t offset : offsetsOf(extents_, strides_))
    values.push_back(decode(type_, &memory_->host[byteOffset(offset)]));
  return values;
}

std::vector<std::byte> Tensor::bytes(const std::vector<Tensor>& blanked) const {
  std::vector<std::byte> copy(memory_->host.begin(), memory_->host.end());
  for (const Tensor& other : blanked) {
    if (other.memory_ != memory_) continue;
    for (const std::int64_t offset : offsetsOf(other.extents_, other.strides_)) {
      std::fill_n(&copy[other.byteOffset(offset)], sizeOf(other.type_), std::byte{});
    }
  }
  return copy;
}

tadpole_array Tensor::upload(int device) const {
  memory_->device = staysOnHost_ ? 0 : device;
  std::byte* base = memory_->host.data();
  if (memory_->device != 0) {
    const auto size = std::ssize(memory_->host);
    if (!memory_->onDevice) {
      void* data = nullptr;
      require(tadpole_allocate(size, device, nullptr, &data));
      memory_->onDevice.reset(data, [device](void* memory) { tadpole_free(memory, device, nullptr); });
    }
    require(tadpole_copy(memory_->onDevice.get(), device, base, 0, size, nullptr));
    base = static_cast<std::byte*>(memory_->onDevice.get());
  }
  return {length() == 0 ? nullptr : base + byteOffset(0), shapeInfo_.data(), memory_->device};
}

void Tensor::download() const {
  if (memory_->device == 0) return;
  require(tadpole_copy(memory_->host.data(), 0, memory_->onDevice.get(), memory_->device, std::ssize(memory_->host),
                       nullptr));
}

}  // namespace tadpole::test
