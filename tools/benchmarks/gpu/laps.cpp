#include "gpu/laps.hpp"

#include <cstdio>

#include <fmt/format.h>

namespace bench::gpu {

void run_steps(int steps, const std::function<void()>& step) {
  for (int n = 0; n < steps; ++n) step();
  cuda::synchronize();
}

Contestant lap_of(int steps, double cells, const std::function<void()>& step) {
  return [steps, cells, step] {
    run_steps(steps, step);
    return steps * cells;
  };
}

bool have_equal_bits(const Buffer& one, const Buffer& other, std::size_t bytes) {
  const Buffer differs = on_device(std::vector{0});
  const auto packs = static_cast<std::int64_t>(bytes / pack_bytes);
  launch_flat(comparison_kernel(), packs,
              Comparison{one.get(), other.get(), packs, reinterpret_cast<int*>(differs.get())});
  return on_host<int>(differs, 1)[0] == 0;
}

void print_result(std::string_view key, double figure, std::string_view detail) {
  fmt::print("result {} {:.4f} {}\n", key, figure, detail);
  std::fflush(stdout);
}

void print_result(std::string_view key, const Outcome& outcome, int bytes, std::string_view tuning) {
  const auto [low, share, high] = outcome.shares;
  print_result(key, share,
               fmt::format("quartiles {:.2f} and {:.2f}; flat at {:.0f} GB/s with {}", low, high,
                           outcome.flat_speed * bytes / 1e9, tuning));
}

}  // namespace bench::gpu
