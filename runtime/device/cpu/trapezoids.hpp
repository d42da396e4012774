// Cuts an axis into stretches on which a thread can run several launches without waiting for the other threads. Each
// launch reads beside its cells, so a later one covers less of a stretch. A second round fills the gaps:
//
//     launch 3    a a a a c c c c b b b b       a, b: narrowing, one for each thread
//     launch 2    a a a a a c c b b b b b       c: widening, once both are done
//     launch 1    a a a a a a b b b b b b
#pragma once

#include <algorithm>
#include <vector>

#include <amr/detail/work.hpp>

namespace amr::detail {

/// A launch lags behind the first by a number of cells, and each end of its stretch moves by that times its slope.
struct Trapezoid {
  [[nodiscard]] Range at(int lag) const { return {base.first + (first_slope * lag), base.last + (last_slope * lag)}; }

  /// Calls `visit(band)` for bands of `width` cells, in the order in which they must run. `band(lag)` is what a launch
  /// computes of one, which leans backwards.
  template <class Visit>
  void for_each_band(int width, int greatest_lag, Visit visit) const {
    for (int first = base.first; first < at(greatest_lag).last + greatest_lag; first += width)
      visit([&](int lag) -> Range {
        return {std::max(first - lag, at(lag).first), std::min(first + width - lag, at(lag).last)};
      });
  }

  Range base;
  int first_slope;
  int last_slope;
};

/// Those of one kind do not depend on each other. The widening ones fill the gaps that the narrowing ones leave.
struct AxisCut {
  std::vector<Trapezoid> narrowing;
  std::vector<Trapezoid> widening;
};

/// The shortest stretch that keeps its two gaps out of each other's reach.
constexpr int least_stretch(int greatest_lag) { return 2 * (greatest_lag + max_reach); }

/// Into at most `count` stretches. If the axis wraps, it must be as long as `least_stretch`, and the first gap reaches
/// below 0.
AxisCut cut_axis(Range cells, bool wraps, int count, int greatest_lag);

}  // namespace amr::detail
