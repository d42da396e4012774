// Ends in the way that its argument names.
#include <mpi.h>
#include <sys/resource.h>

#include <cstdio>
#include <optional>
#include <stdexcept>
#include <string>

#include "fixtures.hpp"
#include "kernels.amr.hpp"

namespace {

std::optional<unit::Field> outlives_main;

void step(unit::Field& u, unit::Field& next, int count) {
  for (int n = 0; n < count; ++n) {
    unit::average(u, next);
    swap(u, next);
  }
}

/// Leaves no room for the strips of a launch.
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
