#include <amr/detail/cuda/api.hpp>

#include "device/cuda/calls.hpp"
#include "solver/dense_cycle.hpp"

namespace amr::detail::dense {
namespace {

constexpr int most_threads = 1024;

struct ThreadBlock {
  template <class Body>
  __device__ static void each(const Grid& grid, Body body) {
    for (int number = threadIdx.x; number < grid.count(); number += blockDim.x) {
      const int row = number / grid.cells[0];
      body(grid.cell(number % grid.cells[0], row % grid.cells[1], row / grid.cells[1], grid.wraps_x));
    }
    __syncthreads();
  }
};

__global__ void __launch_bounds__(most_threads) run_in_one_block(const __grid_constant__ Work work) {
  run<ThreadBlock>(work);
}

}  // namespace
}  // namespace amr::detail::dense

extern "C" void amr_detail_run_dense_on_gpu(amr::detail::dense::Work& work) {
  using namespace amr::detail;
  const int warps = (work.grids[0].count() + cuda::warp_size - 1) / cuda::warp_size;
  const int threads = std::min(warps * cuda::warp_size, int{dense::most_threads});
  cuda::launch(cuda::code_of<dense::run_in_one_block>(), {1, threads}, &work, "the coarse grids of multigrid");
}
