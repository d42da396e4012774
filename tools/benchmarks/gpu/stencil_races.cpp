// Stencils on a periodic cube. The flat kernels are not charged for filling their ghost cells.
#include <algorithm>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "gpu/races.hpp"
#include "gpu/stencils.hpp"
#include "gpu_kernels.amr.hpp"
#include "stencils.amr.hpp"

namespace bench::gpu {
namespace {

struct March {
  int pack;  ///< cells along x for a thread
  int width_log2;
  int steps;

  [[nodiscard]] std::string text() const {
    return fmt::format("{}x1x{} cells a thread, {}x{} threads", pack, steps, 1 << width_log2, threads >> width_log2);
  }
};

/// The best flat kernel for a stencil, among tunings that have all given the bits of `expected`.
template <class Stencil, class T>
class FlatCube {
 public:
  FlatCube(const Effort& effort, const std::vector<T>& expected, const std::string& title)
      : edge_log2_(effort.cube_log2) {
    std::vector<T> padded(std::int64_t{plane_} * (n_ + (2 * ghosts)));
    const std::size_t bytes = padded.size() * sizeof(T);
    for (int k = 0; k < n_; ++k)
      for (int j = 0; j < n_; ++j) std::copy_n(&expected[((std::int64_t{k} * n_) + j) * n_], n_, &padded[at(0, j, k)]);
    const Buffer wanted = on_device(padded);
    for (int k = -ghosts; k < n_ + ghosts; ++k)
      for (int j = -ghosts; j < n_ + ghosts; ++j)
        for (int i = -ghosts; i < n_ + ghosts; ++i)
          padded[at(i, j, k)] = static_cast<T>(rough_start(i & (n_ - 1), j & (n_ - 1), k & (n_ - 1)));
    u_ = on_device(padded);
    next_ = cuda::allocate(bytes);

    const std::vector<March> all = marches(effort.is_brief);
    std::vector<Contestant> laps;
    for (const March& march : all) {
      cuda::zero(next_.get(), bytes);
      step(march);
      require_agreement(have_equal_bits(next_, wanted, bytes), fmt::format("{}, with {}", title, march.text()));
      laps.push_back(lap_of(std::min(effort.steps, 5), 1, [this, march] { step(march); }));
    }
    best_ = all[fastest_index(laps)];
  }

  void step() const { step(best_); }
  [[nodiscard]] std::string tuning() const { return best_.text(); }

 private:
  static constexpr int ghosts = Stencil::reach;
  static constexpr int margin = 128 / sizeof(T);

  [[nodiscard]] std::int64_t at(int i, int j, int k) const {
    return (std::int64_t{k + ghosts} * plane_) + ((j + ghosts) * row_) + margin + i;
  }

  [[nodiscard]] std::vector<March> marches(bool is_brief) const {
    std::vector<March> all;
    for (const int pack : {1, static_cast<int>(pack_bytes / sizeof(T))})
      for (const int width_log2 : is_brief ? std::vector{3} : std::vector{4, 5, 6, 7})
        for (const int steps : {1, 2, 4, 8, 16, 64})
          if (steps <= n_) all.push_back({pack, width_log2, steps});
    return all;
  }

  void step(const March& march) const {
    launch_flat(diffusion_kernel<Stencil, T>(march.pack > 1, march.steps),
                (std::int64_t{1} << (3 * edge_log2_)) / march.pack / march.steps,
                Diffusion<T>{.u = reinterpret_cast<const T*>(u_.get()) + at(0, 0, 0),
                             .next = reinterpret_cast<T*>(next_.get()) + at(0, 0, 0),
                             .row = row_,
                             .plane = plane_,
                             .edge_log2 = edge_log2_,
                             .width_log2 = march.width_log2,
                             .steps = march.steps});
  }

  int edge_log2_;
  int n_ = 1 << edge_log2_;
  int row_ = n_ + (2 * margin);
  int plane_ = row_ * (n_ + (2 * ghosts));
  Buffer u_;
  Buffer next_;
  March best_{};
};

template <class Stencil, class T, class Kernel>
void race_stencil(const Effort& effort, std::span<const int> edges, const char* name, Kernel kernel) {
  const int n = 1 << effort.cube_log2;
  const double cells = 1.0 * n * n * n;
  std::vector<T> first_values;
  std::optional<FlatCube<Stencil, T>> flat;
  for (const int edge : edges) {
    if (n % edge != 0) throw std::runtime_error(fmt::format("blocks of {}^3 do not tile {}^3", edge, n));
    const std::string key = fmt::format("{}-{}", name, edge);
    const amr::Mesh<3> mesh(
        {.blocks = {n / edge, n / edge, n / edge}, .block_cells = edge, .periodic = {true, true, true}});
    amr::Field<T, 3> u(mesh, "u");
    amr::Field<T, 3> next(mesh, "next");
    scramble(u);
    const auto step = [&] { kernel(u, next); };
    run_steps(warm_up_steps, step);
    if (effort.is_alone) {
      run_steps(effort.rounds * effort.steps, step);
      continue;
    }

    if (flat) {
      require_agreement(std::memcmp(next.to_array(0).data(), first_values.data(), first_values.size() * sizeof(T)) == 0,
                        key);
    } else {
      first_values = next.to_array(0);
      flat.emplace(effort, first_values, key);
    }
    print_result(
        key,
        alternate(effort.rounds, lap_of(effort.steps, cells, step), lap_of(effort.steps, cells, [&] { flat->step(); })),
        2 * sizeof(T), flat->tuning());
  }
}

}  // namespace

void copy_bandwidth(const Effort& effort) {
  const std::int64_t bytes = std::int64_t{sizeof(double)} << (3 * effort.cube_log2);
  const Buffer from = cuda::allocate(bytes);
  const Buffer to = cuda::allocate(bytes);
  cuda::zero(from.get(), bytes);
  const auto copy = [&] { launch_flat(copy_kernel(), bytes / pack_bytes, Copy{from.get(), to.get()}); };
  run_steps(warm_up_steps, copy);
  print_result("copy", median_speed(effort.rounds, lap_of(effort.steps, 2.0 * static_cast<double>(bytes), copy)) / 1e9,
               "GB/s, counting what is read and what is written");
}

void seven_point_in_float(const Effort& effort, std::span<const int> edges) {
  race_stencil<SevenPoint, float>(effort, edges, "seven-float", [](auto& u, auto& next) { bench::diffuse(u, next); });
}

void seven_point_in_double(const Effort& effort, std::span<const int> edges) {
  race_stencil<SevenPoint, double>(effort, edges, "seven-double", [](auto& u, auto& next) { bench::diffuse(u, next); });
}

void box(const Effort& effort, std::span<const int> edges) {
  race_stencil<Box, double>(effort, edges, "box", [](auto& u, auto& next) { diffuse_box(u, next); });
}

void star(const Effort& effort, std::span<const int> edges) {
  race_stencil<Star, double>(effort, edges, "star", [](auto& u, auto& next) { diffuse_star(u, next); });
}

}  // namespace bench::gpu
