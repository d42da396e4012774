#include <omp.h>

#include <filesystem>

#include <amr/files.hpp>

#include "cases.hpp"
#include "race.hpp"
#include "stencils.amr.hpp"

namespace bench {

void snapshots() {
  const amr::Mesh<3> mesh({.blocks = {8, 8, 8}, .block_cells = 32});
  amr::Field<double, 3> u(mesh, "u");
  amr::Field<double, 3> next(mesh, "next");
  scramble(u);
  const auto hundred_steps = [&] {
    for (int step = 0; step < 100; ++step) {
      diffuse(u, next);
      swap(u, next);
    }
    return 100.0 * static_cast<double>(mesh.leaf_cells());
  };

  const std::filesystem::path folder = "benchmark-snapshots";
  for (const int threads : thread_counts()) {
    omp_set_num_threads(threads);
    amr::Snapshots series(mesh, folder / "run", {.overwrite = true});
    double time = 0;
    const auto with_snapshot = [&] {
      series.write(++time, {u});
      const double cells = hundred_steps();
      series.wait();  // so that none of its work falls into the rival's time
      return cells;
    };
    race("3D 7-point, 256^3, a snapshot every 100 steps", 1 / 1.1, 11, with_snapshot, hundred_steps, "no files");
    std::filesystem::remove_all(folder);
  }
}

}  // namespace bench
