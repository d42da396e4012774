#include "flat_diffusion.hpp"

#include <array>
#include <atomic>

#include <amr/detail/cpu/rows.hpp>

#include <amr/detail/float_mode.hpp>
#include "seven_point.hpp"
#include "wide_stencils.hpp"

namespace bench {
namespace {

template <Scheme S, int N, Stores Way, bool Prefetch>
[[gnu::flatten, gnu::noinline]] void diffuse_row(const double* __restrict u, double* __restrict next) {
  using Array = Cube<S, N>;
  constexpr bool streams = Way == Stores::streaming;
  constexpr int piece = Prefetch || streams ? 32 : N;
  for (int first = 0; first < N; first += piece) {
    for (int i = first; Prefetch && i < first + piece; i += Array::line) {
      __builtin_prefetch(u + i + (Array::ghosts * Array::plane) + Array::row);
      if (!streams) __builtin_prefetch(next + i + Array::row);
    }
    alignas(64) std::array<double, piece> held;
    double* results = streams ? held.data() : next + first;
#pragma omp simd
    for (int i = 0; i < piece; ++i) {
      const FlatStencil<double, Array::row, Array::plane> around{u + first + i};
      if constexpr (S == Scheme::seven) results[i] = seven_point(around);
      if constexpr (S == Scheme::far) results[i] = long_star(around);
      if constexpr (S == Scheme::round) results[i] = full_box(around);
    }
    if constexpr (streams) amr::detail::cpu::store_row<piece>(results, next + first, true);
  }
}

template <int N, auto Row>
void diffuse(const auto& u, const auto& next, int rows) {
#pragma omp parallel
  {
    const amr::detail::KernelFloatMode mode;
    for (int first = 0; first < N; first += rows) {
#pragma omp for schedule(static) nowait
      for (int k = 0; k < N; ++k)
        for (int j = first; j < first + rows; ++j) Row(&u(0, j, k), &next(0, j, k));
    }
    std::atomic_thread_fence(std::memory_order_seq_cst);
  }
}

template <Scheme S, int N, Stores Way>
std::vector<Contestant> tunings_with(const Cube<S, N>& u, const Cube<S, N>& next) {
  std::vector<Contestant> tunings;
  for (const int rows : {8, 16, 32, 64, N})
    for (const bool prefetch : {false, true})
      tunings.emplace_back([&u, &next, rows, prefetch] {
        if (prefetch)
          diffuse<N, diffuse_row<S, N, Way, true>>(u, next, rows);
        else
          diffuse<N, diffuse_row<S, N, Way, false>>(u, next, rows);
        return 1.0 * N * N * N;
      });
  return tunings;
}

}  // namespace

template <Scheme S, int N>
std::vector<Contestant> FlatDiffusion<S, N>::tunings(Stores stores) const {
  return stores == Stores::plain ? tunings_with<S, N, Stores::plain>(u, next)
                                 : tunings_with<S, N, Stores::streaming>(u, next);
}

template struct FlatDiffusion<Scheme::far, 256>;
template struct FlatDiffusion<Scheme::round, 256>;
template struct FlatDiffusion<Scheme::seven, 256>;
template struct FlatDiffusion<Scheme::seven, 512>;

}  // namespace bench
