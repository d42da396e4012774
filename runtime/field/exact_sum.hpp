#pragma once

#include <array>
#include <cstdint>

namespace amr::detail {

/// Adds up to 2^30 doubles without rounding, so that their order cannot matter.
class ExactSum {
 public:
  void add(double value);
  /// The nearest double, given that the thread rounds to nearest.
  [[nodiscard]] double rounded() const;

 private:
  /// Digit `i` counts units of 2^(32 i - 1074). Carries wait in the upper halves.
  std::array<std::int64_t, 68> digits_{};
  double not_finite_ = 0;
};

}  // namespace amr::detail
