#include <amr/detail/float_mode.hpp>
#include "solver/dense_cycle.hpp"

namespace amr::detail::dense {
namespace {

/// On one thread, since a pass is over before others could join it.
struct PlainLoops {
  /// The grid is a copy so that the compiler sees that no store changes it.
  template <class Body>
  [[gnu::flatten]] static void each(const Grid grid, Body body) {  // NOLINT(performance-unnecessary-value-param)
    const int width = grid.cells[0];  // GCC drops the pragma if the condition of the loop has a call
    for (int k = 0; k < grid.cells[2]; ++k)
      for (int j = 0; j < grid.cells[1]; ++j) {
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
        for (int i = 0; i < width; ++i) body(grid.cell(i, j, k, false));
        // To do the ends again is cheaper than to leave them out of the vectors.
        if (!grid.wraps_x) continue;
        body(grid.cell(0, j, k, true));
        body(grid.cell(width - 1, j, k, true));
      }
  }
};

}  // namespace

void run_on_cpu(const Work& work) {
  const KernelFloatMode mode;
  run<PlainLoops>(work);
}

}  // namespace amr::detail::dense
