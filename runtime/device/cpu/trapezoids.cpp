#include "device/cpu/trapezoids.hpp"

#include <cstdint>

namespace amr::detail {

AxisCut cut_axis(Range cells, bool wraps, int count, int greatest_lag) {
  const int length = cells.last - cells.first;
  count = std::clamp(length / least_stretch(greatest_lag), 1, count);
  const auto start = [&](std::int64_t number) { return cells.first + static_cast<int>(length * number / count); };
  AxisCut cut;
  for (int number = 0; number < count; ++number) {
    const bool has_gap = wraps || number > 0;
    cut.narrowing.push_back(
        {{start(number), start(number + 1)}, has_gap ? 1 : 0, wraps || number + 1 < count ? -1 : 0});
    if (has_gap) cut.widening.push_back({{start(number), start(number)}, -1, 1});
  }
  return cut;
}

}  // namespace amr::detail
