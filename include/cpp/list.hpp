// The type of list arguments.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <ranges>
#include <span>
#include <type_traits>

namespace tadpole {

/// Braces, or any contiguous range. It must not outlive the call that it is written in.
template <class T>
class List : public std::span<const T> {
 public:
  using std::span<const T>::span;
  List() = default;
  List(std::span<const T> values) : std::span<const T>(values) {}
  List(std::initializer_list<T> values) : std::span<const T>(values.begin(), values.size()) {}

  [[nodiscard]] std::int32_t count() const { return static_cast<std::int32_t>(this->size()); }
};

/// A list of numbers can also be kept in a variable, as in `const Options options{.params = {low, high}}`. It holds a
/// copy of braces or of a temporary container, and refers to any other range.
template <class T>
  requires std::is_arithmetic_v<T>
class List<T> : public std::span<const T> {
  using View = std::span<const T>;

 public:
  // NOLINTBEGIN(*-member-init, *-equals-default): `few_` is read only where hold() has written it.
  using View::View;
  List() {}
  List(View values) : View(values) {}
  List(std::initializer_list<T> values) { hold(values); }
  template <std::ranges::contiguous_range Range>
    requires(!std::ranges::borrowed_range<Range> && !std::is_same_v<Range, List> && std::is_convertible_v<Range, View>)
  List(Range&& values) {  // NOLINT(*-forwarding-reference-overload, *-missing-std-forward)
    hold(values);
  }
  List(const List& other) : View() { *this = other; }
  // NOLINTEND(*-member-init, *-equals-default)
  ~List() = default;

  List& operator=(const List& other) {
    if (this != &other) other.holdsCopy() ? hold(other) : referTo(other);
    return *this;
  }

  [[nodiscard]] std::int32_t count() const { return static_cast<std::int32_t>(this->size()); }

 private:
  [[nodiscard]] bool holdsCopy() const { return this->data() == few_.data() || (many_ && this->data() == many_.get()); }
  void referTo(View values) { View::operator=(values); }
  void hold(View values) {
    if (values.size() > few_.size()) many_ = std::make_unique<T[]>(values.size());
    T* copy = values.size() > few_.size() ? many_.get() : few_.data();
    std::ranges::copy(values, copy);
    referTo({copy, values.size()});
  }

  std::array<T, 8> few_;
  std::unique_ptr<T[]> many_;
};

}  // namespace tadpole
