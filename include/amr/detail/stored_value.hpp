// How a checkpoint sees a value of the user's.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <amr/detail/number_type.hpp>

namespace amr::detail {

struct StoredValue {
  NumberType type{};
  std::optional<std::size_t> count{};  ///< of numbers, unless it may change
  /// It may be collective.
  std::function<std::vector<std::byte>()> get{};
  /// Throws if `set` could not take these bytes. It may be empty.
  std::function<void(std::span<const std::byte>)> check{};
  /// Empty for a constant.
  std::function<void(std::span<const std::byte>)> set{};
};

}  // namespace amr::detail
