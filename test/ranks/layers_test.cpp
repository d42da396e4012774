// A layered run gives the same bits on any number of ranks, and across a restart on another number.
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include <amr/files.hpp>

#include "expect_error.hpp"
#include "fixtures.hpp"
#include "groups.hpp"
#include "layer_kernels.amr.hpp"
#include "layered_mesh.hpp"
#include "small_layer_kernels.amr.hpp"

namespace ranks {
namespace {

struct Basin {
  explicit Basin(MPI_Comm group) : mesh(unit::layered_options(5), group) {}

  void begin() {
    unit::fill_with_noise(u, 1, 1);
    unit::fill_with_noise(w, 1, 2);
    unit::fill_with_noise(eta, 1, 3);
    layered::height_on_wall(amr::dirichlet(u, 0, amr::Side::upper), eta);
  }

  std::vector<double> advance(double x) {
    mesh.coarsen({2, 0, 0});
    unit::refine_twice(mesh.surface(), x);
    layered::transport(u, eta, next);
    swap(u, next);
    std::vector<double> found{layered::integral(u), layered::highest(w, eta)};
    for (const bool upward : {true, false}) {
      upward ? layered::climb({}, u, w, out, last) : layered::sink({}, u, eta, out, last);
      for (const auto& values : {out.to_array(2), last.to_array(2)})
        for (const layered::Marked& value : values) found.push_back(value[0]);
    }
    return found;
  }

  amr::Mesh<3> mesh;
  amr::Field<double, 3> u{mesh, "u"};
  amr::Field<double, 3> next{mesh, "next"};
  amr::Field<double, 3> w{mesh, "w", {amr::face(2)}};
  amr::Field<double, 2> eta{mesh.surface(), "eta", {amr::face(1)}};
  amr::Field<layered::Marked, 3> out{mesh, "out", {amr::node}};
  amr::Field<layered::Marked, 2> last{mesh.surface(), "last", {amr::face(0)}};
};

TEST(LayeredRanks, GiveTheBitsOfOneAcrossARestart) {
  Basin alone(MPI_COMM_SELF);
  alone.begin();
  const std::vector<double> first = alone.advance(2.9);
  const std::vector<double> second = alone.advance(0.6);

  const std::string file = "layered.h5";
  Basin all(MPI_COMM_WORLD);
  all.begin();
  EXPECT_TRUE(all.advance(2.9) == first);
  amr::save_checkpoint(file, all.mesh, {all.u, all.w, all.eta}, {.overwrite = true});
  in_groups_of(3, [&](MPI_Comm group) {
    Basin restarted(group);
    amr::load_checkpoint(file, restarted.mesh, {restarted.u, restarted.w, restarted.eta});
    EXPECT_TRUE(restarted.advance(0.6) == second);
  });

  amr::MeshOptions<3> options = unit::layered_options(5);
  options.layers[2] += 0.01;
  amr::Mesh<3> moved(options, MPI_COMM_SELF);
  unit::expect_error({"another mesh", "'layers'"}, [&] { amr::load_checkpoint(file, moved, {}); });
  options.layers.clear();
  options.upper[2] = 1;
  amr::Mesh<3> cube(options, MPI_COMM_SELF);
  unit::expect_error({"another mesh, which has layers"}, [&] { amr::load_checkpoint(file, cube, {}); });
  MPI_Barrier(MPI_COMM_WORLD);
  if (amr::rank() == 0) std::filesystem::remove(file);
}

}  // namespace
}  // namespace ranks
