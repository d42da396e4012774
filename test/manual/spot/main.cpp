#include <cstdio>

#include "kernels.amr.hpp"

int main() {
  amr::Mesh<2> mesh({.blocks = {8, 8}, .block_cells = 8, .levels = 2, .periodic = {true, true}});
  amr::Field<double, 2> u(mesh, "u"), next(mesh, "next");
  do {
    spot::initialise(u);
    spot::tag_hot(u);
  } while (mesh.regrid({.coarsen = false}));

  for (int step = 1; step <= 400; ++step) {
    spot::step(u, next, 1e-5);
    swap(u, next);
    if (step % 20 == 0) {
      spot::tag_hot(u);
      mesh.regrid();
    }
  }
  const auto [heat, square] = spot::integrals(u);
  std::printf("%lld leaf cells, integrals %.12e %.12e\n", static_cast<long long>(mesh.leaf_cells()), heat, square);
}
