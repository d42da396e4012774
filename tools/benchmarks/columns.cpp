// Column kernels on a layered mesh.
#include <omp.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include <fmt/format.h>

#include "cases.hpp"
#include "column_kernels.amr.hpp"
#include "device/device.hpp"
#include "flat_columns.hpp"
#include "race.hpp"

namespace bench {
namespace {

void race_columns(int width, int edge) {
  std::vector<double> faces(column_layers + 1);
  std::iota(faces.begin(), faces.end(), 0);
  const amr::Mesh<3> mesh(
      {.blocks = {width / edge, static_cast<int>(column_rows) / edge, 1}, .block_cells = edge, .layers = faces});
  amr::Field<double, 3> u(mesh, "u");
  amr::Field<double, 3> factor(mesh, "factor");
  amr::Field<double, 3> conductance(mesh, "conductance", {.centring = amr::face(2)});
  amr::Field<double, 2> sum(mesh.surface(), "sum");

  const std::size_t plane = width * column_rows;
  const std::size_t cells = plane * column_layers;
  const std::size_t room = cells + plane + 72;  // so that the arrays start in different sets of the cache
  const auto memory = amr::detail::select_backend(amr::Device::cpu).allocate(4 * room * sizeof(double));
  auto* first = reinterpret_cast<double*>(memory.get());
  const FlatColumns flat{width, first, first + room, first + (2 * room), first + (3 * room)};
  std::vector<double> start(cells);
  for (std::size_t at = 0; at < cells; ++at) start[at] = 2 + std::sin(static_cast<double>(at));
  for (std::size_t at = 0; at < cells + plane; ++at) flat.conductance[at] = at < plane || at >= cells ? 0 : start[at];
  conductance.from_array(std::vector(flat.conductance, flat.conductance + cells + plane), 0);
  u.from_array(start, 0);

  const auto counted = [&](auto work) {
    return [work, cells] {
      for (int repeat = 0; repeat < 10; ++repeat) work();
      return 10.0 * static_cast<double>(cells);
    };
  };
  const Contestant solve = counted([&] {
    eliminate({}, conductance, u, factor);
    substitute(0, factor, u);
  });
  const Contestant add = counted([&] { add_up(0, u, sum); });
  solve();
  add();
  const auto title = [&](const char* work) { return fmt::format("{}, {}x160x40, blocks of {}^2", work, width, edge); };
  std::array<std::vector<Contestant>, 2> solves;
  std::vector<Contestant> sums;
  for (const int rows : {1, 2, 5, 20, 80}) {
    for (const bool fuses : {false, true}) {
      std::ranges::copy(start, flat.u);
      solves[fuses ? 1 : 0].emplace_back(counted([&, rows, fuses] { flat_solve(flat, rows, fuses); }))();
      require_agreement(std::ranges::equal(u.to_array(0), std::span(flat.u, cells)), title("tridiagonal solve"));
    }
    sums.emplace_back(counted([&, rows] { flat_sum(flat, rows); }))();
    require_agreement(std::ranges::equal(sum.to_array(0), std::span(flat.sum, plane)), title("vertical sum"));
  }
  for (const int threads : thread_counts()) {
    omp_set_num_threads(threads);
    race(title("tridiagonal solve"), 0.9, 11, solve, fastest(solves[0]));
    race(title("tridiagonal solve"), 0.9, 11, solve, fastest(solves[1]), "fused");
    race(title("vertical sum"), 0.9, 11, add, fastest(sums));
  }
}

}  // namespace

void columns() {
  race_columns(360, 8);
  race_columns(352, 32);
}

}  // namespace bench
