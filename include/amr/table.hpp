#pragma once

#include <array>
#include <bit>
#include <type_traits>

#include <amr/detail/watch.hpp>

namespace amr {
namespace detail {

/// The form in which the host passes a table to a kernel.
struct TableView {
  const void* values;
  int size;
};

}  // namespace detail

/// A read-only array whose length is known only at run time. The host passes a std::vector, or any contiguous range.
template <class T>
class Table {
  static_assert(std::is_trivially_copyable_v<T>, "a table's entries must be trivially copyable");

 public:
  AMR_DETAIL_ANYWHERE constexpr explicit Table(const detail::TableView& view)
      : values_(static_cast<const T*>(view.values)), size_(view.size) {}

  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr int size() const { return size_; }

  /// An index that is out of range makes the launch throw.
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr const T operator[](
      int index) const {  // NOLINT(readability-const-return-type)
#ifndef AMRCC
    if (watch_.stops_index(index, size_)) return std::bit_cast<T>(std::array<char, sizeof(T)>{});
#endif
    return values_[index];
  }

  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr const T* begin() const { return values_; }
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr const T* end() const { return values_ + size_; }

 private:
  friend struct detail::Guarded;

  const T* values_;
  int size_;
  detail::MayBeGuarded watch_;
};

}  // namespace amr
