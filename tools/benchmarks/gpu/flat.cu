#include <amr/detail/cuda/api.hpp>

#include "gpu/flat.hpp"
#include "seven_point.hpp"

namespace bench::gpu {
namespace {

using amr::detail::cuda::start;

template <class T, int N>
struct alignas(N * sizeof(T)) Pack {
  std::array<T, N> values;
};

template <int N, class T>
__device__ Pack<T, N> load(const T* __restrict__ first) {
  return *reinterpret_cast<const Pack<T, N>*>(first);
}

/// A thread's place in a tiling of a square or a cube, x fastest.
struct Seat {
  __device__ Seat(int columns_log2, int rows_log2, int width_log2) {
    const int height_log2 = 8 - width_log2;
    const int across_log2 = columns_log2 - width_log2;
    const int down_log2 = rows_log2 - height_log2;
    const auto block = static_cast<int>(blockIdx.x);
    const auto thread = static_cast<int>(threadIdx.x);
    x = ((block & ((1 << across_log2) - 1)) << width_log2) + (thread & ((1 << width_log2) - 1));
    y = (((block >> across_log2) & ((1 << down_log2) - 1)) << height_log2) + (thread >> width_log2);
    z = block >> (across_log2 + down_log2);
  }
  int x;
  int y;
  int z;
};

__global__ void copy(const Copy work) {
  const std::int64_t at = (std::int64_t{blockIdx.x} * threads) + threadIdx.x;
  static_cast<Pack<int, 4>*>(work.to)[at] = static_cast<const Pack<int, 4>*>(work.from)[at];
}

template <class T, int N>
__device__ __forceinline__ void march(const T* __restrict__ u, T* __restrict__ next, const Diffusion<T>& work) {
  Pack<T, N> below = load<N>(u - work.plane);
  Pack<T, N> centre = load<N>(u);
#pragma unroll 4
  for (int step = 0; step < work.steps; ++step, u += work.plane, next += work.plane) {
    const Pack<T, N> above = load<N>(u + work.plane);
    const Pack<T, N> south = load<N>(u - work.row);
    const Pack<T, N> north = load<N>(u + work.row);
    Pack<T, N> result;
#pragma unroll
    for (int i = 0; i < N; ++i)
      result.values[i] = seven_point([&](int dx, int dy, int dz) {
        if (dz != 0) return (dz < 0 ? below : above).values[i];
        if (dy != 0) return (dy < 0 ? south : north).values[i];
        return i + dx < 0 || i + dx == N ? u[i + dx] : centre.values[i + dx];
      });
    *reinterpret_cast<Pack<T, N>*>(next) = result;
    below = centre;
    centre = above;
  }
}

template <class T, int N>
__global__ void __launch_bounds__(threads) diffuse(const Diffusion<T> work) {
  const Seat seat(work.edge_log2 - (N / 2), work.edge_log2, work.width_log2);
  const std::int64_t first = (seat.z * work.steps * work.plane) + (seat.y * work.row) + (seat.x * N);
  march<T, N>(work.u + first, work.next + first, work);
}

/// Three rows of three values, which move up a row at a time.
struct Patch {
  __device__ float operator()(int dx, int dy) const { return values[dy + 1][dx + 1]; }
  __device__ void push(const float* row, int left, int right) {
    values[0] = values[1];
    values[1] = values[2];
    values[2] = {__ldg(row + left), __ldg(row), __ldg(row + right)};
  }
  std::array<std::array<float, 3>, 3> values{};
};

template <int RowsLog2>
__global__ void __launch_bounds__(threads) grow(const Growth work) {
  const Seat seat(work.edge_log2, work.edge_log2 - RowsLog2, work.width_log2);
  const int last = (1 << work.edge_log2) - 1;
  const int first_row = seat.y << RowsLog2;
  Patch phi;
  Patch u;
  const auto push = [&](int j) {
    const int at = ((j < 0 ? 0 : (j > last ? last : j)) << work.edge_log2) + seat.x;
    phi.push(work.phi + at, seat.x > 0 ? -1 : 0, seat.x < last ? 1 : 0);
    u.push(work.u + at, seat.x > 0 ? -1 : 0, seat.x < last ? 1 : 0);
  };
  push(first_row - 1);
  push(first_row);
#pragma unroll
  for (int row = 0; row < 1 << RowsLog2; ++row) {
    const int j = first_row + row;
    push(j + 1);
    const dendrite::State next =
        dendrite::advance(phi, u, work.model, work.inverse_h2, dendrite::random_at(seat.x, j, work.step));
    work.next_phi[(j << work.edge_log2) + seat.x] = next.phi;
    work.next_u[(j << work.edge_log2) + seat.x] = next.u;
  }
}

}  // namespace

int start_copy(unsigned blocks, unsigned block_threads, void* parameters) {
  return start<copy>(blocks, block_threads, parameters);
}

template <class T>
std::array<Start, 2> diffusion_kernels() {
  return {start<diffuse<T, 1>>, start<diffuse<T, 16 / sizeof(T)>>};
}
template std::array<Start, 2> diffusion_kernels<float>();
template std::array<Start, 2> diffusion_kernels<double>();

std::array<Start, 4> growth_kernels() { return {start<grow<0>>, start<grow<1>>, start<grow<2>>, start<grow<3>>}; }

}  // namespace bench::gpu
