// The self-test's kernel, in the shape that amrcc would give it. The runtime is built without amrcc.
#include <amr/detail/cuda.hpp>

#include "api/self_test.hpp"

namespace amr::detail::trial {
namespace {

template <int Pack, bool Shares>
constexpr cuda::Way way = cuda::available({Pack, cuda::reduction_steps, !Shares, Shares});

template <int Pack, bool Shares>
__global__ void __launch_bounds__(cuda::kernel_threads, 2)
    cells(AMR_DETAIL_THREAD_WITH(cuda::Parameters<0, 1, 2, 1>::Cells)) {
  AMR_DETAIL_THREAD_BEGINS;
  using Tile = cuda::Tile<3, way<Pack, Shares>>;
  const Tile tile(work.head, this_thread);
  const cuda::Input<double, Tile, 0, around> input(tile, work.fields[0], work.halos);
  if (this_thread.is_in(cuda::Phase::boundaries)) input.fill_boundaries(work.head);
  if (!cuda::has_barriers && this_thread.is_in(cuda::Phase::boundaries)) return;
  this_thread.barrier();
  std::byte* memory = this_thread.shared();
  typename decltype(input)::Registers registers;
  const auto u = input.template reader<true>(memory, registers);
  this_thread.barrier();
  cuda::Output<double, Tile, 0> out(tile, work.fields[1]);
  cuda::Accumulator<Reduction::sum, std::int64_t, Tile> sum;
  if (tile.active && this_thread.is_in(cuda::Phase::cells)) {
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

#ifndef __HIP_DEVICE_COMPILE__
constinit const cuda::Kernel kernel{.entry = {}, .variants = variants, .shared = boxes};
#endif

}  // namespace amr::detail::trial
