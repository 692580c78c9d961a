#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "../helpers/tad.hpp"
#include "exec.hpp"

namespace tadpole {

/// An n-d array that shares the ownership of its memory with its copies and views. As with a pointer, const protects
/// the handle and not the elements.
///
/// On a GPU, its own work is queued on its Place's stream, and its memory is released there. That stream must outlive
/// it, and must be ordered after any work that other streams do on it.
class NDArray {
 public:
  using Extents = List<std::int64_t>;

  /// The elements start out unset.
  NDArray(DataType type, const Extents& extents, Place place = {}, Order order = Order::C)
      : shapeInfo_(makeShapeInfo(type, extents, order)), type_(type), place_(place) {
    std::int64_t bytes = 0;
    if (__builtin_mul_overflow(length(), sizeOf(type), &bytes))
      throw Error("extents " + formatExtents(extents) + " are too large");
    check(tadpole_allocate(bytes, place.device, place.stream, &data_));
    own();
  }

  NDArray(const NDArray&) = default;
  NDArray(NDArray&&) = default;
  /// Makes a variable refer to another array. A view such as `a.select(0, 0)` is written with assign().
  NDArray& operator=(const NDArray&) & = default;
  NDArray& operator=(NDArray&&) & = default;
  ~NDArray() = default;

  template <class T>
  static NDArray full(DataType type, const Extents& extents, T value, Place place = {}) {
    NDArray array(type, extents, place);
    array.assign(of<T>({}, {value}, place).broadcastTo(extents));
    return array;
  }
  static NDArray zeros(DataType type, const Extents& extents, Place place = {}) {
    return full(type, extents, 0, place);
  }

  /// A copy of values in c order.
  template <class T>
  static NDArray of(const Extents& extents, const List<T>& values, Place place = {}) {
    NDArray array(kDataTypeOf<T>, extents, place);
    if (std::ssize(values) != array.length()) {
      throw Error(std::to_string(values.size()) + " values do not fill extents " + formatExtents(extents));
    }
    check(tadpole_copy(array.data_, place.device, values.data(), 0, static_cast<std::int64_t>(values.size_bytes()),
                       place.stream));
    return array;
  }

  /// A dense array over someone else's memory. `owner`, if given, lives as long as any view of it.
  static NDArray wrap(void* data, DataType type, const Extents& extents, Place place = {},
                      std::shared_ptr<void> owner = {}) {
    return {std::move(owner), data, makeShapeInfo(type, extents), place};
  }

  /// The same for any layout. It copies the shapeInfo, and trusts it.
  static NDArray wrap(const tadpole_array& array, void* stream = nullptr, std::shared_ptr<void> owner = {}) {
    const auto words = ShapeView(array.shapeInfo).words();
    return {std::move(owner), array.data, {words.begin(), words.end()}, {array.device, stream}};
  }

  static NDArray load(const std::filesystem::path& path) {
    std::array<std::int64_t, TADPOLE_MAX_SHAPE_INFO> words{};
    void* data = nullptr;
    check(tadpole_load_npy(path.c_str(), &data, words.data()));
    const auto used = ShapeView(words.data()).words();
    NDArray array({}, data, {used.begin(), used.end()}, {});
    array.own();
    return array;
  }
  void save(const std::filesystem::path& path) const {
    const tadpole_array array = *this;
    check(tadpole_save_npy(path.c_str(), &array, place_.stream));
  }

  operator tadpole_array() const { return {data_, shapeInfo_.data(), place_.device}; }

  [[nodiscard]] ShapeView shape() const { return ShapeView(shapeInfo_.data()); }
  [[nodiscard]] DataType type() const { return type_; }
  [[nodiscard]] int rank() const { return shape().rank(); }
  [[nodiscard]] std::span<const std::int64_t> extents() const { return shape().extents(); }
  [[nodiscard]] std::span<const std::int64_t> strides() const { return shape().strides(); }
  [[nodiscard]] std::int64_t length() const { return shape().length(); }
  [[nodiscard]] Place place() const { return place_; }
  /// The element whose coordinates are all 0.
  [[nodiscard]] void* data() const { return data_; }
  /// Whether the elements follow each other in c order.
  [[nodiscard]] bool isDense() const {
    return length() == 0 || detail::constantStep(extents(), strides(), Order::C) == 1;
  }

  // ---- Views, which copy nothing. Negative axes and indices count from the end. ----

  /// NumPy's start:stop:step along one axis.
  [[nodiscard]] NDArray slice(std::int64_t axis, std::optional<std::int64_t> start, std::optional<std::int64_t> stop,
                              std::int64_t step = 1) const {
    if (step == 0 || step == INT64_MIN) throw Error("the step of a slice is " + std::to_string(step));
    Geometry view(*this);
    const std::size_t k = checkedAxis(axis);
    const std::int64_t extent = view.extents[k];
    const std::int64_t least = step > 0 ? 0 : -1;
    const auto clamped = [&](std::int64_t index) {
      return std::clamp(index < 0 ? index + extent : index, least, extent + least);
    };
    const std::int64_t first = clamped(start.value_or(step > 0 ? 0 : extent));
    const std::int64_t end = clamped(stop.value_or(step > 0 ? extent : INT64_MIN));
    const std::int64_t distance = step > 0 ? end - first : first - end;
    view.extents[k] = distance > 0 ? 1 + ((distance - 1) / std::abs(step)) : 0;
    if (view.extents[k] > 0) view.offset = first * view.strides[k];
    if (view.extents[k] > 1) view.strides[k] *= step;
    return viewOf(view);
  }

  /// The sub-array at one index of an axis, without that axis.
  [[nodiscard]] NDArray select(std::int64_t axis, std::int64_t index) const {
    Geometry view(*this);
    const auto k = static_cast<std::ptrdiff_t>(checkedAxis(axis));
    view.offset = checkedIndex("index", index, view.extents[k]) * view.strides[k];
    view.extents.erase(view.extents.begin() + k);
    view.strides.erase(view.strides.begin() + k);
    return viewOf(view);
  }

  /// One element, as an array of rank 0.
  [[nodiscard]] NDArray element(const Extents& coordinates) const {
    if (std::ssize(coordinates) != rank())
      throw Error(formatExtents(coordinates) + " are no coordinates of " + formatExtents(extents()));
    Geometry view(Extents{});
    for (int k = 0; k < rank(); ++k) view.offset += checkedIndex("index", coordinates[k], extents()[k]) * strides()[k];
    return viewOf(view);
  }

  /// Axis k of the result is axis order[k] of this array.
  [[nodiscard]] NDArray permute(const Extents& order) const {
    if (std::ssize(order) != rank() || (rank() > 0 && tadAxes(order, rank()) != allAxes(rank()))) {
      throw Error(formatExtents(order) + " is no permutation of " + std::to_string(rank()) + " axes");
    }
    Geometry view(*this);
    for (std::size_t k = 0; k < order.size(); ++k) {
      view.extents[k] = extents()[checkedAxis(order[k])];
      view.strides[k] = strides()[checkedAxis(order[k])];
    }
    return viewOf(view);
  }

  /// Reverses the order of the axes.
  [[nodiscard]] NDArray transpose() const {
    Geometry view(*this);
    std::ranges::reverse(view.extents);
    std::ranges::reverse(view.strides);
    return viewOf(view);
  }

  /// Repeats the elements, NumPy style. The result can be read but not written.
  [[nodiscard]] NDArray broadcastTo(const Extents& target) const {
    Geometry view(target);
    const std::ptrdiff_t added = std::ssize(target) - rank();
    for (int k = 0; k < rank(); ++k) {
      if (added < 0 || (extents()[k] != 1 && extents()[k] != target[added + k])) {
        throw Error(formatExtents(extents()) + " does not broadcast to " + formatExtents(target));
      }
      view.strides[added + k] = extents()[k] == 1 ? 0 : strides()[k];
    }
    return viewOf(view);
  }

  /// The same elements in c order, with other extents, one of which may be -1. It copies only if no strides fit.
  [[nodiscard]] NDArray reshape(const Extents& target) const {
    Geometry view(inferExtents(target));
    if (length() != 0 && tryStrides(view)) return viewOf(view);
    view.strides = denseStrides(view.extents);
    return (length() == 0 ? *this : copy()).viewOf(view);
  }

  // ---- Copies ----

  /// Converts `source`, which has these extents and is on this device, into these elements.
  void assign(const tadpole_array& source) const {
    execTransformAny(TADPOLE_TRANSFORM_ANY_Assign, source, *this, {.stream = place_.stream});
  }

  /// A dense copy of another type.
  [[nodiscard]] NDArray astype(DataType type) const {
    NDArray result(type, extents(), place_);
    result.assign(*this);
    return result;
  }
  [[nodiscard]] NDArray copy() const { return astype(type_); }

  /// A dense copy at another place. A copy to or from the host is done when this returns.
  [[nodiscard]] NDArray to(Place place) const {
    const NDArray dense = isDense() ? *this : copy();
    NDArray result(type_, extents(), place);
    // Each GPU has a default stream of its own, although both are null.
    const bool changesStream =
        place.device != 0 && place_.device != 0 && (place.device != place_.device || place.stream != place_.stream);
    if (changesStream) synchronize();
    check(tadpole_copy(result.data_, place.device, dense.data_, place_.device, length() * sizeOf(type_),
                       place.device != 0 ? place.stream : place_.stream));
    if (changesStream) result.synchronize();
    return result;
  }

  /// Converts the elements to `type`, into host memory in c order.
  void copyTo(void* host, DataType type) const {
    if (place_.device == 0) return wrap(host, type, extents()).assign(*this);
    const NDArray dense = type == type_ && isDense() ? *this : astype(type);
    check(tadpole_copy(host, 0, dense.data_, place_.device, length() * sizeOf(type), place_.stream));
  }

  template <class T>
    requires(!std::same_as<T, bool>)
  [[nodiscard]] std::vector<T> toVector() const {
    std::vector<T> values(length());
    copyTo(values.data(), kDataTypeOf<T>);
    return values;
  }

  /// Converts elements of `type`, in host memory and in c order, into these.
  void copyFrom(const void* host, DataType type) const {
    const NDArray source = wrap(const_cast<void*>(host), type, extents());
    assign(place_.device == 0 ? source : source.to(place_));
  }

  /// One element, converted to T.
  template <class T>
  [[nodiscard]] T at(const Extents& coordinates) const {
    T value{};
    element(coordinates).copyTo(&value, kDataTypeOf<T>);
    return value;
  }

  /// Waits for the work queued on its stream.
  void synchronize() const { check(tadpole_synchronize(place_.device, place_.stream)); }

 private:
  struct Geometry {
    explicit Geometry(const NDArray& array)
        : extents(array.extents().begin(), array.extents().end()),
          strides(array.strides().begin(), array.strides().end()) {}
    /// All strides start as 0.
    explicit Geometry(std::span<const std::int64_t> given)
        : extents(given.begin(), given.end()), strides(denseStrides(given).size()) {}

    std::vector<std::int64_t> extents;
    std::vector<std::int64_t> strides;
    std::int64_t offset = 0;
  };

  NDArray(std::shared_ptr<void> owner, void* data, std::vector<std::int64_t> shapeInfo, Place place)
      : owner_(std::move(owner)),
        data_(data),
        shapeInfo_(std::move(shapeInfo)),
        type_(shape().dataType().value_or(DataType{})),
        place_(place) {}

  void own() {
    owner_.reset(data_, [place = place_](void* data) { tadpole_free(data, place.device, place.stream); });
  }

  [[nodiscard]] NDArray viewOf(const Geometry& view) const {
    void* data = length() == 0 ? nullptr : static_cast<std::byte*>(data_) + (view.offset * sizeOf(type_));
    return {owner_, data, makeShapeInfo(type_, view.extents, view.strides), place_};
  }

  static std::int64_t checkedIndex(const std::string& what, std::int64_t index, std::int64_t count) {
    if (index < -count || index >= count)
      throw Error(what + " " + std::to_string(index) + " is out of range for " + std::to_string(count));
    return index < 0 ? index + count : index;
  }
  [[nodiscard]] std::size_t checkedAxis(std::int64_t axis) const { return checkedIndex("axis", axis, rank()); }

  [[nodiscard]] std::vector<std::int64_t> inferExtents(const Extents& target) const {
    std::vector<std::int64_t> result(target.begin(), target.end());
    const auto product = [&] { return ShapeView(makeShapeInfo(type_, result).data()).length(); };
    if (const auto open = std::ranges::find(result, -1); open != result.end()) {
      *open = 1;
      if (product() == 0) throw Error("the -1 in " + formatExtents(target) + " is ambiguous beside an extent of 0");
      *open = length() / product();
    }
    if (product() != length())
      throw Error(formatExtents(extents()) + " cannot be reshaped to " + formatExtents(target));
    return result;
  }

  /// Cuts the new axes, from the last, out of runs of the old ones that have one step.
  bool tryStrides(Geometry& view) const {
    int old = rank();
    std::int64_t left = 1;
    std::int64_t step = 1;
    for (std::size_t k = view.extents.size(); k-- > 0;) {
      while (left % view.extents[k] != 0) {
        if (extents()[--old] == 1) continue;
        if (left == 1) step = strides()[old];
        if (strides()[old] != step * left) return false;
        left *= extents()[old];
      }
      view.strides[k] = step;
      step *= view.extents[k];
      left /= view.extents[k];
    }
    return true;
  }

  std::shared_ptr<void> owner_;
  void* data_ = nullptr;
  std::vector<std::int64_t> shapeInfo_;
  DataType type_;
  Place place_;
};

}  // namespace tadpole
