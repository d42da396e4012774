// What a launch costs besides its loops.
#include <omp.h>

#include <ctime>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "cases.hpp"
#include "race.hpp"
#include "stencils.amr.hpp"

namespace {

double own_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + (1e-9 * static_cast<double>(now.tv_nsec));
}

double seconds_in_parallel = 0;

}  // namespace

// The linker sends every parallel region through here.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void __real_GOMP_parallel(void (*body)(void*), void* data, unsigned threads, unsigned flags);
extern "C" void __wrap_GOMP_parallel(void (*body)(void*), void* data, unsigned threads, unsigned flags) {
  const double start = own_seconds();
  __real_GOMP_parallel(body, data, threads, flags);
  seconds_in_parallel += own_seconds() - start;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace bench {
namespace {

struct Heat {
  explicit Heat(const amr::MeshOptions<3>& options) : mesh(options) {
    do {
      scramble(u);
      near_shell(mesh, 0.5);
    } while (mesh.regrid({.coarsen = false}));
  }
  void step() {
    diffuse(u, next);
    swap(u, next);
  }

  amr::Mesh<3> mesh;
  amr::Field<double, 3> u{mesh, "u"};
  amr::Field<double, 3> next{mesh, "next"};
};

/// The first thread's time outside parallel regions. With one thread there are none.
double serial_seconds_of(const std::function<void()>& work) {
  const double start = own_seconds() - seconds_in_parallel;
  work();
  return own_seconds() - seconds_in_parallel - start;
}

/// The work is cut up for 16 threads, however many cores there are.
void report_serial_seconds(const std::string& title, const std::function<double()>& seconds) {
  const auto on = [&](int threads) {
    omp_set_num_threads(threads);
    std::vector<double> samples(15);
    for (double& sample : samples) sample = seconds();
    return median(samples);
  };
  const double whole = on(1);
  const double serial = on(16);
  fmt::print("{:<52} {:7.3f} of {:6.2f} ms is serial, {:.2f}%\n", title, 1e3 * serial, 1e3 * whole,
             100 * serial / whole);
}

void report_serial_share(const std::string& title, const std::function<void()>& work) {
  report_serial_seconds(title, [&] { return serial_seconds_of(work); });
}

/// The plans are what the first step takes more than the second.
void report_serial_share_of_regrid(const std::string& title, Heat& heat) {
  int round = 0;
  report_serial_seconds(title, [&] {
    const double with_step = serial_seconds_of([&] {
      near_shell(heat.mesh, ++round % 2 == 0 ? 0.5 : 0.5 + (1.0 / 64));
      heat.mesh.regrid();
      heat.step();
    });
    return with_step - serial_seconds_of([&] { heat.step(); });
  });
}

}  // namespace

void launch_time() {
  constexpr int launches = 10'000;
  omp_set_num_threads(1);
  for (const bool periodic : {true, false}) {
    Heat heat({.blocks = {1, 1, 1}, .block_cells = 8, .periodic = {periodic, periodic, periodic}});
    const double speed = median_speed(21, [&] {
      for (int launch = 0; launch < launches; ++launch) heat.step();
      return launches;
    });
    fmt::print("{:<63} {:5.2f} us  target 3 us\n",
               fmt::format("a launch and a swap on one block of 8^3, {}", periodic ? "periodic" : "with boundaries"),
               1e6 / speed);
  }
}

void serial_share() {
  Heat uniform({.blocks = {16, 16, 16}, .block_cells = 16});
  report_serial_share("a step on 256^3", [&] { uniform.step(); });
  Heat shell({.blocks = {16, 16, 16}, .block_cells = 4, .levels = 3});
  report_serial_share("a step on a shell", [&] { shell.step(); });
  report_serial_share_of_regrid("a regrid of that shell, with its plans", shell);
  Heat forest({.blocks = {16, 16, 16}, .block_cells = 16, .levels = 2, .max_block_cells = 16});
  report_serial_share_of_regrid("a regrid of a forest of 16^3, with its plans", forest);
}

}  // namespace bench
