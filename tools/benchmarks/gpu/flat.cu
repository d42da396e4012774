#include <algorithm>

#include <amr/detail/cuda/platform.hpp>

#include "gpu/flat.hpp"
#include "gpu/stencils.hpp"

namespace bench::gpu {
namespace {

template <auto Kernel>
constexpr Code code = amr::detail::cuda::code_of<Kernel>();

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
  __device__ Seat(amr::detail::cuda::Thread this_thread, int columns_log2, int rows_log2, int width_log2) {
    const int height_log2 = threads_log2 - width_log2;
    const int across_log2 = columns_log2 - width_log2;
    const int down_log2 = rows_log2 - height_log2;
    const auto block = static_cast<int>(this_thread.block());
    const auto thread = static_cast<int>(this_thread.index());
    x = ((block & ((1 << across_log2) - 1)) << width_log2) + (thread & ((1 << width_log2) - 1));
    y = (((block >> across_log2) & ((1 << down_log2) - 1)) << height_log2) + (thread >> width_log2);
    z = block >> (across_log2 + down_log2);
  }
  int x;
  int y;
  int z;
};

__global__ void copy(AMR_DETAIL_THREAD_WITH(Copy)) {
  AMR_DETAIL_THREAD_BEGINS;
  const std::int64_t at = (std::int64_t{this_thread.block()} * threads) + this_thread.index();
  static_cast<Pack<int, 4>*>(work.to)[at] = static_cast<const Pack<int, 4>*>(work.from)[at];
}

__global__ void compare(AMR_DETAIL_THREAD_WITH(Comparison)) {
  AMR_DETAIL_THREAD_BEGINS;
  const std::int64_t at = (std::int64_t{this_thread.block()} * threads) + this_thread.index();
  if (at >= work.packs) return;
  const Pack<int, 4> one = static_cast<const Pack<int, 4>*>(work.one)[at];
  const Pack<int, 4> other = static_cast<const Pack<int, 4>*>(work.other)[at];
  int bits = 0;
  for (int i = 0; i < 4; ++i) bits |= one.values[i] ^ other.values[i];
  if (bits != 0) amr::detail::cuda::raise_atomically(*work.differs, 1);
}

/// A thread's N cells of a row, and M more on each side. Loads whose values go unused are dropped by the compiler.
template <class T, int N, int M>
struct Row {
  __device__ __forceinline__ void fill(const T* __restrict__ first) {
    cells = load<N>(first);
    if constexpr (M > 0) {
      constexpr int width = M == N ? N : 1;  // of the loads that are aligned
#pragma unroll
      for (int i = 0; i < M; i += width) {
        const Pack<T, width> lower = load<width>(first - M + i);
        const Pack<T, width> upper = load<width>(first + N + i);
#pragma unroll
        for (int lane = 0; lane < width; ++lane)
          left[i + lane] = lower.values[lane], right[i + lane] = upper.values[lane];
      }
    }
  }
  __device__ T operator[](int i) const { return i < 0 ? left[i + M] : (i < N ? cells.values[i] : right[i - N]); }
  Pack<T, N> cells;
  std::array<T, std::max(M, 1)> left;
  std::array<T, std::max(M, 1)> right;
};

/// The same with M more rows on each side.
template <class T, int N, int M>
struct Plane {
  __device__ __forceinline__ void fill(const T* __restrict__ first, int row) {
#pragma unroll
    for (int j = -M; j <= M; ++j) rows[j + M].fill(first + (j * row));
  }
  static constexpr bool holds(int i, int j) { return i >= -M && i < N + M && j >= -M && j <= M; }
  __device__ T operator()(int i, int j) const { return rows[j + M][i]; }
  std::array<Row<T, N, M>, 1 + (2 * M)> rows;
};

/// Each step loads one new plane, and passes the others down through registers. `Steps` is 0 for any number.
template <class Stencil, int N, int Steps, class T>
__device__ __forceinline__ void march(const T* __restrict__ u, T* __restrict__ next, const Diffusion<T>& work) {
  constexpr int reach = Stencil::reach;
  using Kept = Plane<T, N, Stencil::corner_reach>;
  std::array<Kept, (2 * reach) + 1> planes;
#pragma unroll
  for (int k = -reach; k < reach; ++k) planes[k + reach].fill(u + (k * work.plane), work.row);
  const int steps = Steps > 0 ? Steps : work.steps;
#pragma unroll(Steps > 0 ? Steps : 4)
  for (int step = 0; step < steps; ++step, u += work.plane, next += work.plane) {
    planes.back().fill(u + (reach * work.plane), work.row);
    Plane<T, N, reach> around;
    around.fill(u, work.row);
    Pack<T, N> result;
#pragma unroll
    for (int i = 0; i < N; ++i)
      result.values[i] = Stencil::apply([&](int dx, int dy, int dz) {
        return Kept::holds(i + dx, dy) ? planes[dz + reach](i + dx, dy) : around(i + dx, dy);
      });
    *reinterpret_cast<Pack<T, N>*>(next) = result;
#pragma unroll
    for (int k = 0; k < 2 * reach; ++k) planes[k] = planes[k + 1];
  }
}

template <class Stencil, class T, int N, int Steps>
__global__ void __launch_bounds__(threads) diffuse(AMR_DETAIL_THREAD_WITH(Diffusion<T>)) {
  AMR_DETAIL_THREAD_BEGINS;
  const Seat seat(this_thread, work.edge_log2 - (N / 2), work.edge_log2, work.width_log2);
  const std::int64_t first = (std::int64_t{seat.z} * work.steps * work.plane) + (seat.y * work.row) + (seat.x * N);
  march<Stencil, N, Steps>(work.u + first, work.next + first, work);
}

template <class Stencil, class T, int N>
Code march_of(int steps) {
  switch (steps) {
    case 1:
      return code<diffuse<Stencil, T, N, 1>>;
    case 2:
      return code<diffuse<Stencil, T, N, 2>>;
    case 4:
      return code<diffuse<Stencil, T, N, 4>>;
    case 8:
      return code<diffuse<Stencil, T, N, 8>>;
    default:
      return code<diffuse<Stencil, T, N, 0>>;
  }
}

__device__ __forceinline__ float unchanging(const float* value) {
#ifdef AMR_DETAIL_NVCC_ON_DEVICE
  return __ldg(value);
#else
  return *value;
#endif
}

/// Three rows of three values, which move up a row at a time.
struct Patch {
  __device__ float operator()(int dx, int dy) const { return values[dy + 1][dx + 1]; }
  __device__ void push(const float* row, int left, int right) {
    values[0] = values[1];
    values[1] = values[2];
    values[2] = {unchanging(row + left), unchanging(row), unchanging(row + right)};
  }
  std::array<std::array<float, 3>, 3> values{};
};

template <int RowsLog2>
__global__ void __launch_bounds__(threads) grow(AMR_DETAIL_THREAD_WITH(Growth)) {
  AMR_DETAIL_THREAD_BEGINS;
  const Seat seat(this_thread, work.edge_log2, work.edge_log2 - RowsLog2, work.width_log2);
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

Code copy_kernel() { return code<copy>; }

Code comparison_kernel() { return code<compare>; }

template <class Stencil, class T>
Code diffusion_kernel(bool is_packed, int steps) {
  return is_packed ? march_of<Stencil, T, pack_bytes / sizeof(T)>(steps) : march_of<Stencil, T, 1>(steps);
}
template Code diffusion_kernel<SevenPoint, float>(bool, int);
template Code diffusion_kernel<SevenPoint, double>(bool, int);
template Code diffusion_kernel<Box, double>(bool, int);
template Code diffusion_kernel<Star, double>(bool, int);

std::array<Code, 4> growth_kernels() { return {code<grow<0>>, code<grow<1>>, code<grow<2>>, code<grow<3>>}; }

}  // namespace bench::gpu
