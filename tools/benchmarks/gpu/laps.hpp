// What the races on a GPU share. A lap is several steps, and ends when the device has finished them.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "device/cuda/calls.hpp"
#include "gpu/flat.hpp"
#include "race.hpp"

namespace bench::gpu {

namespace cuda = amr::detail::cuda;
using amr::detail::Buffer;

struct Effort {
  int cube_log2;
  int square_log2;
  int steps;  ///< in a lap
  int rounds;
  bool is_brief = false;  ///< small enough for the emulator
  bool is_alone = false;  ///< only the product runs, for a profile or a sanitizer
};

/// A kernel chooses its way to run in its first launches on a mesh.
inline constexpr int warm_up_steps = 12;

template <class T>
Buffer on_device(const std::vector<T>& values) {
  Buffer buffer = cuda::allocate(values.size() * sizeof(T));
  cuda::copy_to_device(buffer.get(), std::as_bytes(std::span(values)));
  return buffer;
}

template <class T>
std::vector<T> on_host(const Buffer& buffer, std::size_t count) {
  std::vector<T> values(count);
  cuda::copy_to_host(buffer.get(), std::as_writable_bytes(std::span(values)));
  return values;
}

/// Starts a flat kernel with at least that many threads in all.
template <class Work>
void launch_flat(Code kernel, std::int64_t count, Work work) {
  cuda::launch(kernel, {(count + threads - 1) / threads, threads}, &work, "flat");
}

void run_steps(int steps, const std::function<void()>& step);
Contestant lap_of(int steps, double cells, const std::function<void()>& step);

/// `bytes` is a multiple of `pack_bytes`.
bool have_equal_bits(const Buffer& one, const Buffer& other, std::size_t bytes);

/// `key` names a row of tools/bundle/aims.txt.
void print_result(std::string_view key, double figure, std::string_view detail);
/// The product's speed as a share of the flat kernel's, which moves `bytes` for each cell.
void print_result(std::string_view key, const Outcome& outcome, int bytes, std::string_view tuning);

}  // namespace bench::gpu
