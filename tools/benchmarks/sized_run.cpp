// One contestant of scaling.py: a row of cubes, with a shell in each.
#include <filesystem>
#include <vector>

#include <fmt/format.h>

#include <amr/files.hpp>

#include "cases.hpp"
#include "race.hpp"
#include "resident.hpp"
#include "stencils.amr.hpp"

namespace bench {

void sized_run(int cubes, int block_cells, bool splits) {
  const int blocks = 160 / block_cells;
  amr::Mesh<3> mesh({.blocks = {blocks * cubes, blocks, blocks},
                     .block_cells = block_cells,
                     .levels = 2,
                     .upper = {1.0 * cubes, 1, 1},
                     .periodic = {true, false, false},
                     .max_block_cells = splits ? block_cells : 2 * block_cells});
  const double at_start = resident_bytes();
  near_shell(mesh, 0);
  mesh.regrid();
  amr::Field<double, 3> u(mesh, "u");
  amr::Field<double, 3> next(mesh, "next");
  scramble(u);
  const auto cells = static_cast<double>(mesh.leaf_cells());
  const auto print_median = [](const char* name, int count, auto work) {
    std::vector<double> samples(count);
    for (double& sample : samples) sample = seconds_of(work);
    fmt::print("{}={} ", name, median(samples));
  };
  const auto step = [&] {
    diffuse(u, next);
    swap(u, next);
  };

  print_median("step", 15, step);
  double centre = 0;
  print_median("regrid", 5, [&] {
    near_shell(mesh, centre += 0.02);
    mesh.regrid();
    step();
  });
  const std::filesystem::path folder = "benchmark-files";
  {
    amr::Snapshots series(mesh, folder / "run", {.overwrite = true});
    print_median("snapshot", 3, [&] {
      series.write(++centre, {u});
      series.wait();
    });
  }
  std::filesystem::remove_all(folder);
  std::filesystem::create_directory(folder);
  print_median("save", 3, [&] { amr::save_checkpoint(folder / "state.h5", mesh, {u}); });
  print_median("load", 3, [&] { amr::load_checkpoint(folder / "state.h5", mesh, {u}); });
  std::filesystem::remove_all(folder);
  fmt::print("memory={} cells={}\n", (1024.0 * static_cast<double>(peak_resident_kibibytes())) - at_start, cells);
}

}  // namespace bench
