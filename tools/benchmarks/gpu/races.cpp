// The product on a GPU beside flat CUDA kernels. A lap is several steps, and ends when the device has finished them.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <span>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "dendrite/default_run_file.hpp"
#include "dendrite/simulation.hpp"
#include "device/cuda/calls.hpp"
#include "device/cuda/driver.hpp"
#include "gpu/flat.hpp"
#include "race.hpp"
#include "stencils.amr.hpp"

namespace bench {
namespace {

namespace cuda = amr::detail::cuda;
using amr::detail::Buffer;

struct Effort {
  int cube_log2;
  int square_log2;
  int steps;  ///< in a lap
  int rounds;
  bool tunes;
};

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

Contestant lap_of(const Effort& effort, double cells, const std::function<void()>& step) {
  return [steps = effort.steps, cells, step] {
    for (int n = 0; n < steps; ++n) step();
    cuda::synchronize();
    return steps * cells;
  };
}

void copy_bandwidth(const Effort& effort) {
  const std::size_t bytes = sizeof(double) << (3 * effort.cube_log2);
  const Buffer from = cuda::allocate(bytes);
  const Buffer to = cuda::allocate(bytes);
  gpu::Copy work{from.get(), to.get()};
  const double speed =
      median_speed(effort.rounds, lap_of(effort, 2.0 * static_cast<double>(bytes), [&] {
                     cuda::launch(gpu::start_copy, static_cast<std::int64_t>(bytes / 16 / gpu::threads), gpu::threads,
                                  &work, "copy");
                   }));
  fmt::print("copy, counting what is read and what is written: {:.1f} GB/s\n", speed / 1e9);
}

template <class T>
void race_diffusion(const Effort& effort, const char* type) {
  const int n = 1 << effort.cube_log2;
  constexpr std::int64_t margin = 128 / sizeof(T);
  const std::int64_t row = n + (2 * margin);
  const std::int64_t plane = row * (n + 2);
  const auto at = [&](int i, int j, int k) { return ((k + 1) * plane) + ((j + 1) * row) + margin + i; };
  std::vector<T> start(plane * (n + 2));
  for (int k = -1; k <= n; ++k)
    for (int j = -1; j <= n; ++j)
      for (int i = -1; i <= n; ++i)
        start[at(i, j, k)] = static_cast<T>(rough_start(i & (n - 1), j & (n - 1), k & (n - 1)));
  const Buffer flat_u = on_device(start);
  const Buffer flat_next = on_device(start);

  const double cells = 1.0 * n * n * n;
  std::vector<Contestant> tunings;
  for (const int pack : {1, static_cast<int>(16 / sizeof(T))})
    for (const int width_log2 : {4, 5, 6, 7})
      for (const int steps : {16, 4, 64}) {
        if (pack << width_log2 > n || (!effort.tunes && (steps != 16 || width_log2 != 4))) continue;
        const gpu::Diffusion<T> work{reinterpret_cast<const T*>(flat_u.get()) + at(0, 0, 0),
                                     reinterpret_cast<T*>(flat_next.get()) + at(0, 0, 0),
                                     row,
                                     plane,
                                     effort.cube_log2,
                                     width_log2,
                                     steps};
        tunings.push_back(lap_of(effort, cells, [=] {
          auto parameters = work;
          cuda::launch(gpu::diffusion_kernels<T>()[pack > 1 ? 1 : 0],
                       static_cast<std::int64_t>(cells) / gpu::threads / pack / steps, gpu::threads, &parameters,
                       "flat");
        }));
      }
  const Contestant flat = fastest(tunings);
  cuda::zero(flat_next.get(), start.size() * sizeof(T));
  flat();
  const std::vector<T> flat_values = on_host<T>(flat_next, start.size());

  for (const int edge : {32, 16}) {
    const std::string title = fmt::format("3D 7-point, {}, {}^3, blocks of {}^3", type, n, edge);
    const amr::Mesh<3> mesh({.blocks = {n / edge, n / edge, n / edge},
                             .block_cells = edge,
                             .periodic = {true, true, true},
                             .device = amr::Device::cuda});
    amr::Field<T, 3> u(mesh, "u");
    amr::Field<T, 3> next(mesh, "next");
    scramble(u);
    diffuse(u, next);
    const std::vector<T> values = next.to_array(0);
    bool agree = true;
    for (std::int64_t line = 0; line < std::int64_t{n} * n; ++line)
      agree &= std::memcmp(&values[line * n], &flat_values[at(0, line % n, line / n)], n * sizeof(T)) == 0;
    require_agreement(agree, title);
    race(title, edge == 32 ? 0.9 : 0.75, effort.rounds, lap_of(effort, cells, [&] { diffuse(u, next); }), flat);
  }
}

void race_dendrite(const Effort& effort) {
  const int n = 1 << effort.square_log2;
  support::RunFile file(dendrite::default_run_file);
  file.set(fmt::format("mesh.cells={}", n));
  file.set("mesh.adaptive=false");
  const dendrite::Settings settings = dendrite::read_settings(file);
  dendrite::Simulation simulation(settings);
  const auto finest = [&](const auto& field) { return field.to_array(simulation.mesh().options().levels - 1); };
  std::array<Buffer, 4> arrays;
  for (std::size_t number = 0; number < arrays.size(); ++number)
    arrays[number] = on_device(finest(number % 2 == 0 ? simulation.phi() : simulation.u()));

  std::uint32_t step = 0;
  std::vector<Contestant> tunings;
  for (int rows_log2 = 0; rows_log2 < 4; ++rows_log2)
    for (int width_log2 = 5; width_log2 <= (effort.tunes ? 8 : 5); ++width_log2)
      tunings.push_back(lap_of(effort, 1.0 * n * n, [&, rows_log2, width_log2] {
        const auto array = [&](int number) { return reinterpret_cast<float*>(arrays[number].get()); };
        gpu::Growth work{array(0),
                         array(1),
                         array(2),
                         array(3),
                         effort.square_log2,
                         width_log2,
                         settings.model,
                         static_cast<float>(1 / (settings.spacing * settings.spacing)),
                         step++};
        cuda::launch(gpu::growth_kernels()[rows_log2], (std::int64_t{n} * n / gpu::threads) >> rows_log2, gpu::threads,
                     &work, "flat");
        std::swap(arrays[0], arrays[2]);
        std::swap(arrays[1], arrays[3]);
      }));

  const std::string title = fmt::format("dendrite, {}^2, every block at the finest level", n);
  const Contestant product = lap_of(effort, 1.0 * n * n, [&] { simulation.step(); });
  for (const Contestant& tuning : tunings) {
    tuning();
    product();
  }
  const std::size_t count = std::size_t{1} << (2 * effort.square_log2);
  require_agreement(on_host<float>(arrays[0], count) == finest(simulation.phi()) &&
                        on_host<float>(arrays[1], count) == finest(simulation.u()),
                    title);
  race(title, 0.9, effort.rounds, product, fastest(tunings));
}

void run_on_gpu(const Effort& effort) {
  setenv("AMR_DEVICE", "cuda", 1);
  const amr::Mesh<2> opens_the_device({.blocks = {1, 1}});
  name_the_hardware(cuda::is_hardware() ? "GPU" : "emulator");
  copy_bandwidth(effort);
  race_diffusion<float>(effort, "float");
  race_diffusion<double>(effort, "double");
  race_dendrite(effort);
}

}  // namespace

}  // namespace bench

int main(int argc, char** argv) try {
  // With --brief it is small enough for the emulator.
  if (argc == 2 && std::string_view(argv[1]) == "--brief")
    bench::run_on_gpu({.cube_log2 = 6, .square_log2 = 7, .steps = 1, .rounds = 1, .tunes = false});
  else
    bench::run_on_gpu({.cube_log2 = 9, .square_log2 = 11, .steps = 50, .rounds = 21, .tunes = true});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
