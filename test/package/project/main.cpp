// Prints factor * SHIFT, as the kernel saw them.
#include <iostream>

#include "ramp.amr.hpp"
#include "shift.amr.hpp"

int main() {
  const amr::Mesh<2> mesh({.blocks = {2, 2}});
  amr::Field<int, 2> u(mesh, "u");
  amr::Field<int, 2> v(mesh, "v");
  ramp(u);
  shift(u, v);
  std::cout << v.to_array(0).front() << '\n';
}
