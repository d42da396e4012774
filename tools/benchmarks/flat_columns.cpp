#include "flat_columns.hpp"

#include <omp.h>

#include <algorithm>

#include <amr/detail/float_mode.hpp>
#include "thomas.hpp"

namespace bench {
namespace {

using At = std::ptrdiff_t;

/// Some rows of every layer.
struct Slab {
  At points;
  At plane;
  double* u;
  const double* conductance;
  double* factor;
  At factor_plane;
};

void eliminate(const Slab& s) {
  for (At k = 0; k < column_layers; ++k) {
    double* u = s.u + (k * s.plane);
    double* factor = s.factor + (k * s.factor_plane);
    const double* lower = s.conductance + (k * s.plane);
    const auto sweep = [&](auto below) {
#pragma omp simd
      for (At i = 0; i < s.points; ++i) {
        const Row row = eliminated(below(i), lower[i], lower[i + s.plane], u[i]);
        factor[i] = row.factor;
        u[i] = row.value;
      }
    };
    if (k == 0)
      sweep([](At /*i*/) { return Row{}; });
    else
      sweep([&](At i) { return Row{factor[i - s.factor_plane], u[i - s.plane]}; });
  }
}

void substitute(const Slab& s) {
  for (At k = column_layers - 2; k >= 0; --k) {
    double* u = s.u + (k * s.plane);
    const double* factor = s.factor + (k * s.factor_plane);
#pragma omp simd
    for (At i = 0; i < s.points; ++i) u[i] += factor[i] * u[i + s.plane];
  }
}

void for_each_slab(const FlatColumns& a, int rows, auto work) {
#pragma omp parallel
  {
    const amr::detail::KernelFloatMode mode;
    const At plane = a.width * column_rows;
#pragma omp for schedule(static)
    for (At first = 0; first < plane; first += rows * a.width)
      work(Slab{rows * a.width, plane, a.u + first, a.conductance + first, a.factor + first, plane}, first);
  }
}

}  // namespace

[[gnu::flatten]] void flat_solve(const FlatColumns& arrays, int rows, bool fuses) {
  if (!fuses) {
    for_each_slab(arrays, rows, [](const Slab& slab, At /*first*/) { eliminate(slab); });
    return for_each_slab(arrays, rows, [](const Slab& slab, At /*first*/) { substitute(slab); });
  }
  for_each_slab(arrays, rows, [&](Slab slab, At /*first*/) {
    slab.factor = arrays.factor + (omp_get_thread_num() * slab.points * column_layers);
    slab.factor_plane = slab.points;
    eliminate(slab);
    substitute(slab);
  });
}

void flat_sum(const FlatColumns& arrays, int rows) {
  for_each_slab(arrays, rows, [&](const Slab& slab, At first) {
    double* sum = arrays.sum + first;
    std::fill_n(sum, slab.points, 0);
    for (At k = 0; k < column_layers; ++k) {
      const double* u = slab.u + (k * slab.plane);
#pragma omp simd
      for (At i = 0; i < slab.points; ++i) sum[i] += u[i];
    }
  });
}

}  // namespace bench
