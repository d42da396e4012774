// The self-test's kernel, in the shape that amrcc would give it. The runtime is built without amrcc.
#include <amr/detail/cuda.hpp>

#include "api/self_test.hpp"

namespace amr::detail::trial {
namespace {

template <int Pack, bool Shares>
constexpr cuda::Way way{Pack, cuda::reduction_steps, !Shares, Shares};

template <int Pack, bool Shares>
__global__ void __launch_bounds__(cuda::kernel_threads, 2)
    cells(const __grid_constant__ cuda::Parameters<0, 1, 2, 1>::Cells work) {
  using Tile = cuda::Tile<3, way<Pack, Shares>>;
  const Tile tile(work.head);
  const cuda::Input<double, Tile, 0, around> input(tile, work.fields[0], work.halos);
  input.fill_boundaries(work.head);
  __syncthreads();
  std::byte* memory = cuda::shared_memory();
  typename decltype(input)::Registers registers;
  const auto u = input.template reader<true>(memory, registers);
  __syncthreads();
  cuda::Output<double, Tile, 0> out(tile, work.fields[1]);
  cuda::Accumulator<Reduction::sum, std::int64_t, Tile> sum;
  if (tile.active) {
#pragma unroll
    for (int number = 0; number < Tile::steps * Tile::pack; ++number) {
      const double value = stencil(u.in(Tile::shift(number / Tile::pack, number % Tile::pack)));
      out.put(value, number / Tile::pack, number % Tile::pack);
      sum.add(summand(value), number % Tile::pack);
    }
    out.finish();
  }
  sum.finish(tile, work.head);
}

template <int Pack, bool Shares>
constexpr cuda::Variant variant() {
  return {way<Pack, Shares>, cuda::code_of<cells<Pack, Shares>>()};
}

constexpr std::array variants{variant<1, false>(), variant<2, false>(), variant<1, true>()};
constexpr std::array boxes{cuda::SharedBox{{2, 2, 2}, sizeof(double)}};

}  // namespace

constinit const cuda::Kernel kernel{.entry = {}, .variants = variants, .shared = boxes};

}  // namespace amr::detail::trial
