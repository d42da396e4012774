// Prints the value that a boundary gives to the whole square.
#include <iostream>

#include <amr/poisson.hpp>

int main() {
  const amr::Mesh<2> mesh({.blocks = {2, 2}});
  amr::Field<double, 2> p(mesh, "p");
  p.set_boundary(0, amr::Side::lower, amr::dirichlet(7));
  amr::Poisson<double, 2>({.tolerance = 1e-12}).solve(p, amr::Field<double, 2>(mesh, "f"));
  std::cout << p.at({0.5, 0.5}) << '\n';
}
