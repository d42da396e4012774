#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace amr::app::detail {

/// The dotted key that `typed` was most likely meant to be, if any is close. It sees through letter case, slips of
/// the hand, and a missing or wrong table.
std::optional<std::string> nearest_key(std::string_view typed, std::span<const std::string> keys);

}  // namespace amr::app::detail
