// What a launch costs besides its loops.
#include <omp.h>

#include <ctime>
#include <string>
#include <vector>

#include <fmt/core.h>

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

double serial_seconds(int threads, const std::function<void()>& work) {
  omp_set_num_threads(threads);
  std::vector<double> samples(15);
  for (double& sample : samples) {
    const double start = own_seconds() - seconds_in_parallel;
    work();
    sample = own_seconds() - seconds_in_parallel - start;
  }
  return median(samples);
}

/// The work is cut up for 64 threads, however many cores there are.
void report_serial_share(const std::string& title, const std::function<void()>& work) {
  const double whole = serial_seconds(1, work);
  const double serial = serial_seconds(64, work);
  fmt::print("{:<52} {:7.3f} of {:6.2f} ms is serial, {:.2f}%, which allows {:.0f} times on 64 cores\n", title,
             1e3 * serial, 1e3 * whole, 100 * serial / whole, whole / (serial + ((whole - serial) / 64)));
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
  int round = 0;
  report_serial_share("a regrid of that shell, and a step", [&] {
    near_shell(shell.mesh, ++round % 2 == 0 ? 0.5 : 0.52);
    shell.mesh.regrid();
    shell.step();
  });
}

}  // namespace bench
