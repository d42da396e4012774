#include "flat_dendrite.hpp"

#include <algorithm>
#include <array>

#include <amr/detail/cpu/row_loop.hpp>

#include <amr/detail/float_mode.hpp>

namespace bench {
namespace {

using Stencil = FlatStencil<float, Square::row, 0>;

/// With `ScalarBytes` of 4 it takes two vectors at a time where generated code does.
template <bool Prefetch, int ScalarBytes>
[[gnu::flatten, gnu::noinline]] void grow_row(const float* __restrict phi, const float* __restrict u,
                                              float* __restrict next_phi, float* __restrict next_u,
                                              const dendrite::Model model, float inverse_h2, int j,
                                              std::uint32_t step) {
  constexpr int piece = Prefetch ? 128 : square_edge;
  for (int first = 0; first < square_edge; first += piece) {
    for (int i = first; Prefetch && i < first + piece; i += Square::line) {
      for (const float* read : {phi, u}) __builtin_prefetch(read + i + Square::row + 512);
      for (const float* written : {next_phi, next_u}) __builtin_prefetch(written + i + 512);
    }
    amr::detail::cpu::row_loop<piece, ScalarBytes>([&](int offset) {
      const int i = first + offset;
      const dendrite::State next =
          dendrite::advance(Stencil{phi + i}, Stencil{u + i}, model, inverse_h2, dendrite::random_at(i, j, step));
      next_phi[i] = next.phi;
      next_u[i] = next.u;
    });
  }
}

constexpr std::array<decltype(&grow_row<false, 8>), dendrite_tunings> tunings{grow_row<false, 8>, grow_row<true, 8>,
                                                                              grow_row<false, 4>, grow_row<true, 4>};

void mirror_row(const Square& values, int j) {
  constexpr int last = square_edge - 1;
  values(-1, j) = values(0, j);
  values(last + 1, j) = values(last, j);
  if (j == 0 || j == last) std::copy_n(&values(-1, j), square_edge + 2, &values(-1, j == 0 ? -1 : last + 1));
}

}  // namespace

void flat_grow(const Melt& now, const Melt& next, const dendrite::Model& model, double spacing, std::uint32_t step,
               int tuning) {
  const auto inverse_h2 = static_cast<float>(1 / (spacing * spacing));
#pragma omp parallel
  {
    const amr::detail::KernelFloatMode mode;
#pragma omp for schedule(static)
    for (int j = 0; j < square_edge; ++j) {
      tunings[tuning](&now.phi(0, j), &now.u(0, j), &next.phi(0, j), &next.u(0, j), model, inverse_h2, j, step);
      mirror_row(next.phi, j);
      mirror_row(next.u, j);
    }
  }
}

}  // namespace bench
