// Round numbers along an axis or a colour bar, and their labels.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

namespace amr::detail::picture {

using Interval = std::array<double, 2>;

/// No label is wider than this one. Longer numbers share a power of ten, and if need be an offset.
constexpr const char* widest_label = "−0.0000";

struct Tick {
  double share;  ///< of the way from the lower end to the upper
  std::string label;
};

/// A tick stands for `offset` + its label × 10^`exponent`.
struct Scale {
  /// For example "x (m)", or "T − 300 (10⁻⁶ K)".
  [[nodiscard]] std::string caption(const std::string& name, const std::string& unit) const;

  std::vector<Tick> ticks{};
  int exponent = 0;
  double offset = 0;
};

/// From one to nine ticks, at the multiples of 1, 2 or 5 times a power of ten. `room` gives the share of the whole
/// length that a label needs. If the ends are equal but for rounding, one tick in the middle gives their value.
Scale scale_for(const Interval& range, const std::function<double(const std::string&)>& room);

/// For example "−2.5×10⁻⁷ m", with at most that many significant digits.
std::string quantity_text(double number, const std::string& unit, int digits = 6);

}  // namespace amr::detail::picture
