#include "flat_diffusion.hpp"

#include "device/float_mode.hpp"
#include "seven_point.hpp"

namespace bench {
namespace {

template <bool Prefetch>
void diffuse_row(const double* __restrict u, double* __restrict next) {
  constexpr int piece = Prefetch ? 32 : cube_edge;
  for (int first = 0; first < cube_edge; first += piece) {
    for (int i = first; Prefetch && i < first + piece; i += Cube::line) {
      __builtin_prefetch(u + i + Cube::plane + Cube::row);
      __builtin_prefetch(next + i + Cube::row);
    }
#pragma omp simd
    for (int i = first; i < first + piece; ++i)
      next[i] = seven_point(FlatStencil<double, Cube::row, Cube::plane>{u + i});
  }
}

}  // namespace

void flat_diffuse(const Cube& u, const Cube& next, int rows, bool prefetch) {
#pragma omp parallel
  {
    const amr::detail::KernelFloatMode mode;
    for (int first = 0; first < cube_edge; first += rows) {
#pragma omp for schedule(static) nowait
      for (int k = 0; k < cube_edge; ++k)
        for (int j = first; j < first + rows; ++j)
          (prefetch ? diffuse_row<true> : diffuse_row<false>)(&u(0, j, k), &next(0, j, k));
    }
  }
}

}  // namespace bench
