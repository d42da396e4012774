#include "flat_diffusion.hpp"

#include "device/float_mode.hpp"
#include "seven_point.hpp"
#include "wide_stencils.hpp"

namespace bench {
namespace {

template <Scheme S, int N, bool Prefetch>
[[gnu::flatten, gnu::noinline]] void diffuse_row(const double* __restrict u, double* __restrict next) {
  using Array = Cube<S, N>;
  constexpr int piece = Prefetch ? 32 : N;
  for (int first = 0; first < N; first += piece) {
    for (int i = first; Prefetch && i < first + piece; i += Array::line) {
      __builtin_prefetch(u + i + (Array::ghosts * Array::plane) + Array::row);
      __builtin_prefetch(next + i + Array::row);
    }
#pragma omp simd
    for (int i = first; i < first + piece; ++i) {
      const FlatStencil<double, Array::row, Array::plane> around{u + i};
      if constexpr (S == Scheme::seven) next[i] = seven_point(around);
      if constexpr (S == Scheme::far) next[i] = long_star(around);
      if constexpr (S == Scheme::round) next[i] = full_box(around);
    }
  }
}

template <Scheme S, int N>
void diffuse(const Cube<S, N>& u, const Cube<S, N>& next, int rows, bool prefetch) {
#pragma omp parallel
  {
    const amr::detail::KernelFloatMode mode;
    for (int first = 0; first < N; first += rows) {
#pragma omp for schedule(static) nowait
      for (int k = 0; k < N; ++k)
        for (int j = first; j < first + rows; ++j)
          (prefetch ? diffuse_row<S, N, true> : diffuse_row<S, N, false>)(&u(0, j, k), &next(0, j, k));
    }
  }
}

}  // namespace

template <Scheme S, int N>
std::vector<Contestant> flat_diffusions(const Cube<S, N>& u, const Cube<S, N>& next) {
  std::vector<Contestant> tunings;
  for (const int rows : {8, 16, 32, 64, N})
    for (const bool prefetch : {false, true})
      tunings.emplace_back([&u, &next, rows, prefetch] {
        diffuse<S, N>(u, next, rows, prefetch);
        return 1.0 * N * N * N;
      });
  return tunings;
}

template std::vector<Contestant> flat_diffusions<Scheme::far, 256>(const Cube<Scheme::far, 256>&,
                                                                   const Cube<Scheme::far, 256>&);
template std::vector<Contestant> flat_diffusions<Scheme::round, 256>(const Cube<Scheme::round, 256>&,
                                                                     const Cube<Scheme::round, 256>&);
template std::vector<Contestant> flat_diffusions<Scheme::seven, 256>(const Cube<Scheme::seven, 256>&,
                                                                     const Cube<Scheme::seven, 256>&);
template std::vector<Contestant> flat_diffusions<Scheme::seven, 512>(const Cube<Scheme::seven, 512>&,
                                                                     const Cube<Scheme::seven, 512>&);

}  // namespace bench
