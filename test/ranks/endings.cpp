// Ends in the way that its argument names.
#include <mpi.h>
#include <sys/resource.h>

#include <chrono>
#include <cstdio>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>
#include <tuple>

#include "fixtures.hpp"
#include "guarded_kernels.amr.hpp"
#include "kernels.amr.hpp"

namespace {

std::optional<unit::Field> outlives_main;

void step(unit::Field& u, unit::Field& next, int count) {
  for (int n = 0; n < count; ++n) {
    unit::average(u, next);
    swap(u, next);
  }
}

/// Leaves no room for the halo buffers of a launch.
void run_out_of_memory() {
  const amr::Mesh<2> mesh({.blocks = {300, 300}, .block_cells = 4});
  unit::Field u(mesh, "u");
  unit::Field next(mesh, "next");
  const rlimit none{0, RLIM_INFINITY};
  if (amr::rank() == 1) setrlimit(RLIMIT_AS, &none);
  try {
    unit::fetch(u, next, 1, 1);
  } catch (const amr::Error&) {
    std::puts("caught");
  }
}

void give_values(const std::string& way, const amr::Mesh<2>& mesh, unit::Field& u) {
  const auto own = static_cast<double>(amr::rank());
  unit::Field scratch(mesh, "scratch");
  if (way == "other-argument") unit::add(u, own);
  if (way == "other-table") guarded::look_up(u, std::vector(64, own));
  if (way == "other-array") u.from_array(std::vector(256, own), 0);
  if (way == "other-amount")
    amr::Sources<2>(mesh, std::vector<std::array<double, 2>>{{0.5, 0.5}}).add(u, std::array{own});
  if (way == "short-table") guarded::look_up(u, std::vector(1, 0.0));
  if (way != "same-values") return;
  amr::with_values_of_each_rank([&] { unit::add(scratch, own); });
  std::array<guarded::Padded, 2> padded{};
  std::memset(padded.data(), amr::rank(), sizeof padded);
  for (guarded::Padded& each : padded) {
    each.small = 1;
    each.large = 2;
  }
  guarded::fill_padded(scratch, padded[0], padded);
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): that is one of the ways
int main(int argc, char** argv) {
  const std::string way = argc > 1 ? argv[1] : "";
  if (way == "own-mpi") MPI_Init(&argc, &argv);
  if (way == "return-at-once" && amr::rank() == 1) return 0;
  static amr::Mesh<2> mesh = unit::three_levels();
  unit::Field& u = outlives_main.emplace(mesh, "u");
  unit::Field next(mesh, "next");
  const bool is_odd_one = amr::rank() == 1;
  unit::add(u, 1);
  step(u, next, 2);

  if (way == "throw" && is_odd_one) throw std::runtime_error("the lone fault");
  if (way == "return" && is_odd_one) return 0;
  if (way == "lone-sum" && is_odd_one) unit::total(u);
  if (way == "lone-swap" && is_odd_one) swap(u, next);
  if (way == "other-sum") is_odd_one ? unit::total(u) : unit::least(u);
  if (way == "other-wall") u.set_boundary(0, amr::Side::lower, amr::dirichlet(amr::rank()));
  give_values(way, mesh, u);
  if (way == "late" && amr::rank() == 0) std::this_thread::sleep_for(std::chrono::milliseconds(900));
  if (way == "late") std::ignore = u.at({0.5, 0.5});
  if (way == "uncaught") std::ignore = u.to_array(99);
  if (way == "memory") run_out_of_memory();
  if (way == "far-ahead") {
    if (is_odd_one) unit::total(u);
    for (int n = 0; n < 5000; ++n) unit::add(u, 0);
  }
  step(u, next, 2);

  int has_started = 0;
  MPI_Initialized(&has_started);
  std::printf("rank %d of %d, started %d, least %g\n", amr::rank(), amr::ranks(), has_started, unit::least(u));
  if (way != "own-mpi") return 0;
  MPI_Finalize();
  try {
    unit::total(u);
  } catch (const amr::Error& error) {
    std::printf("rank %d: %s\n", amr::rank(), error.what());
  }
}
