// Prints factor * SHIFT, as the kernel saw them. An argument names a checkpoint to write.
#include <iostream>

#include <amr/files.hpp>

#include "ramp.amr.hpp"
#include "shift.amr.hpp"

int main(int argc, char** argv) {
  const amr::Mesh<2> mesh({.blocks = {2, 2}});
  amr::Field<int, 2> u(mesh, "u");
  amr::Field<int, 2> v(mesh, "v");
  ramp(u);
  shift(u, v);
  if (argc > 1) amr::save_checkpoint(argv[1], mesh, {v});
  std::cout << v.to_array(0).front() << '\n';
}
