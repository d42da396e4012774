#include <amr/detail/cuda/platform.hpp>

#include "device/cuda/calls.hpp"
#include "device/cuda/driver.hpp"
#include "solver/dense_cycle.hpp"

namespace amr::detail::dense {
namespace {

constexpr int most_threads = 1024;

struct ThreadBlock {
  template <class Body>
  __device__ static void each(const Grid& grid, Body body) {
    for (int number = cuda::Team::index(); number < grid.count(); number += cuda::Team::count()) {
      const int row = number / grid.cells[0];
      body(grid.cell(number % grid.cells[0], row % grid.cells[1], row / grid.cells[1], grid.wraps_x));
    }
    cuda::Team::barrier();
  }
};

__global__ void __launch_bounds__(most_threads) run_in_one_block(AMR_DETAIL_TEAM_WITH(Work)) {
  AMR_DETAIL_THREAD_BEGINS;
  run<ThreadBlock>(work);
}

}  // namespace
}  // namespace amr::detail::dense

extern "C" void amr_detail_run_dense_on_gpu(amr::detail::dense::Work& work) {
  using namespace amr::detail;
  const int lanes = cuda::warp_lanes();
  const int warps = (work.grids[0].count() + lanes - 1) / lanes;
  const int threads = std::min(warps * lanes, int{dense::most_threads});
  cuda::launch(cuda::code_of<dense::run_in_one_block>(), {1, threads}, &work, "the coarse grids of multigrid");
}
