// Writes files for the Python tests, in the present folder. Its first argument says which.
#include <array>
#include <cmath>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include <amr/amr.hpp>
#include <amr/files.hpp>

#include "particle_kernels.amr.hpp"

namespace {

/// Component `c` is (c + 1)(x + 10 y + 100 z), which every transfer keeps, given these boundaries.
template <class T, int D>
amr::Field<T, D> linear(const amr::Mesh<D>& mesh, const char* name, amr::Centring centring, std::array<int, 3> nodal) {
  using Scalar = amr::detail::ScalarOf<T>;
  constexpr int components = amr::detail::element_of<T>.components;
  amr::Field<T, D> field(mesh, name, {.centring = centring});
  std::vector<T> values = field.to_array(0);
  for (int c = 0; c < components; ++c)
    for (int axis = 0; axis < D; ++axis) {
      const double slope = (c + 1) * std::pow(10, axis);
      for (const amr::Side side : {amr::Side::lower, amr::Side::upper})
        field.set_boundary(axis, side, amr::neumann(slope), c);
      std::size_t stride = 1;
      for (int below = 0; below < axis; ++below) stride *= mesh.cells(0)[below] + nodal[below];
      for (std::size_t point = 0; point < values.size(); ++point) {
        const auto index = static_cast<double>(point / stride % (mesh.cells(0)[axis] + nodal[axis]));
        const double position =
            mesh.options().lower[axis] + ((index + (nodal[axis] != 0 ? 0 : 0.5)) * mesh.spacing(axis, 0));
        amr::detail::Components<T>::data(values[point])[c] += static_cast<Scalar>(slope * position);
      }
    }
  field.from_array(values, 0);
  return field;
}

/// Two snapshots: with one level, and with three of the four. The mesh runs from -1 in blocks of unit length.
template <int D>
void write_series(const char* stem) {
  amr::MeshOptions<D> options{.block_cells = 4, .levels = 4};
  for (int axis = 0; axis < D; ++axis) {
    options.blocks[axis] = 4 - axis;
    options.lower[axis] = -1;
    options.upper[axis] = 3 - axis;
  }
  amr::Mesh<D> mesh(options);
  const auto cell = linear<double>(mesh, "cell", amr::cell, {0, 0, 0});
  const auto node = linear<std::array<float, 5>>(mesh, "node/節 \"5\", x", amr::node, {1, 1, 1});
  const auto face = linear<std::array<double, 2>>(mesh, "face", amr::face(1), {0, 1, 0});
  const auto edge = linear<float>(mesh, "edge", amr::edge(1), {1, 0, 1});
  amr::Field<std::int64_t, D> whole(mesh, "whole");
  whole.from_array(std::vector(whole.to_array(0).size(), (std::int64_t{1} << 60) + 1), 0);

  amr::Snapshots snapshots(mesh, stem);
  snapshots.write(0, {cell, node, face, edge, whole});
  for (int round = 0; round < 2; ++round) {
    mesh.refine({0, 1});
    mesh.regrid();
  }
  snapshots.write(0.25, {cell, node, face, edge, whole});
  if constexpr (D == 2) {
    amr::write_png("cell.png", amr::slice(cell), {.pixels = 256});
    amr::Slice wind = amr::slice(node, 0);
    for (std::size_t at = 0; double& value : wind.values)
      value = at++ < wind.values.size() / 2 ? NAN : (at % 5 == 3 ? 1 : 0);
    amr::write_png("wind.png", wind,
                   {.pixels = 256, .outline_blocks = false, .arrows = {{1, 2}}, .nan_colour = {1, 2, 3}});
    amr::write_csv("node.csv", amr::slice(node, 0));
  }
}

/// Noise on nodes, with fine blocks at only one of the periodic sides. The table has the values to expect.
void write_periodic() {
  amr::Mesh<2> mesh({.blocks = {3, 3}, .block_cells = 4, .levels = 2, .periodic = {true, true}});
  mesh.refine({2, 2});
  mesh.regrid();
  amr::Field<double, 2> u(mesh, "u", {.centring = amr::node, .transfer = amr::Transfer::linear});
  std::vector<double> values = u.to_array(1);
  for (int at = 0; double& value : values) value = std::sin(at * at), ++at;
  u.from_array(values, 1);
  amr::Snapshots(mesh, "periodic").write(0, {u});
  amr::write_csv("periodic.csv", amr::slice(u));
}

/// Twelve levels of a linear function, in blocks of 4 towards one point.
void write_deep() {
  amr::Mesh<3> mesh({.blocks = {2, 1, 1}, .block_cells = 4, .levels = 12, .upper = {2, 1, 1}, .max_block_cells = 4});
  const auto cell = linear<double>(mesh, "cell", amr::cell, {0, 0, 0});
  const auto node = linear<double>(mesh, "node", amr::node, {1, 1, 1});
  do mesh.refine_at({0.7, 0.3, 0.999});
  while (mesh.regrid());
  amr::Snapshots(mesh, "deep").write(0, {cell, node});
}

/// A function that is linear in the position, on stretched layers of three levels and on their surface.
void write_layered() {
  const std::vector<double> faces{-8, -4, -2, -1.5};
  amr::Mesh<3> mesh(
      {.blocks = {3, 2, 1}, .block_cells = 4, .levels = 4, .upper = {3, 2}, .max_block_cells = 8, .layers = faces});
  const auto in_layers = [&](const char* name, amr::Centring centring, std::array<int, 3> nodal) {
    const auto sheet = linear<double>(mesh.surface(), "", nodal[0] != 0 ? amr::node : amr::cell, nodal).to_array(0);
    amr::Field<double, 3> field(mesh, name, {.centring = centring});
    std::vector<double> values;
    for (int k = 0; k < 3 + nodal[2]; ++k)
      for (const double value : sheet) values.push_back(value + (50 * (faces[k] + faces[k + 1 - nodal[2]])));
    for (const amr::Side side : {amr::Side::lower, amr::Side::upper})
      for (const int axis : {0, 1}) field.set_boundary(axis, side, amr::neumann(axis == 0 ? 1 : 10));
    field.from_array(values, 0);
    return field;
  };
  const auto cell = in_layers("cell", amr::cell, {0, 0, 0});
  const auto node = in_layers("node", amr::node, {1, 1, 1});
  const auto top = in_layers("top", amr::face(2), {0, 0, 1});
  const auto flat = linear<std::array<float, 2>>(mesh.surface(), "flat", amr::face(1), {0, 1, 0});
  const auto flat_node = linear<double>(mesh.surface(), "flat node", amr::node, {1, 1, 0});
  for (int round = 0; round < 2; ++round) {
    mesh.refine_at({2.9, 0.1, -2});
    mesh.regrid();
  }
  amr::Snapshots(mesh, "layered").write(0, {cell, node, top, flat, flat_node});
  amr::write_csv("section.csv", amr::slice(cell, 1, 0.3, 0));
  amr::write_csv("means.csv", amr::plane_averages(top, 0, {0.5, 2.75}));
}

/// The particle with id `n` has the mass `n` and lies at (n, 20 - n) / 20. Those that `cull` takes are missing.
void write_particles() {
  const amr::Mesh<2> mesh({.blocks = {3, 3}, .block_cells = 4});
  amr::Particles<swarm::Mote<2>> motes(mesh, "motes");
  amr::Particles<swarm::Speck> specks(mesh, "specks");
  amr::Snapshots series(mesh, "motes");
  series.write(0, motes);
  for (int n = 0; n <= 20; ++n) {
    motes.add({swarm::Kind::light, {n / 20.0, (20 - n) / 20.0}, {1, 2}, 1.0 * n, {0.5, {3, 4}, 0}});
    specks.add({0, {n / 20.0, 0}});
  }
  swarm::cull(motes, 3);
  swarm::number(specks);
  series.write(1, motes);
  amr::Snapshots(mesh, "specks").write(0, specks);
  amr::save_checkpoint("motes.h5", mesh, {motes});
}

/// Continues a run in which every value is the number of the step, and checks that first.
void count(int last_step) {
  amr::Mesh<2> mesh({.blocks = {8, 8}, .block_cells = 32});
  amr::Field<double, 2> u(mesh, "u");
  const amr::Field<double, 2> ballast(mesh, "ballast");  // so that a disk can hold two checkpoints, but no snapshot
  amr::CsvLog log(mesh, "log.csv", {"step"});
  amr::Snapshots snapshots(mesh, "run");
  int step = 0;
  const std::vector<amr::Kept> kept{u, {"step", step}, {"log", log}, {"snapshots", snapshots}};
  if (std::filesystem::exists("state.h5"))
    amr::load_checkpoint("state.h5", mesh, kept);
  else
    amr::save_checkpoint("state.h5", mesh, kept);
  const std::size_t cells = mesh.leaf_cells();
  if (u.to_array(0) != std::vector<double>(cells, step)) throw std::runtime_error("the field is not of its step");
  if (amr::rank() == 0) std::printf("%d\n", step);
  std::fflush(stdout);
  while (step < last_step) {
    u.from_array(std::vector<double>(cells, ++step), 0);
    log.write({1.0 * step});
    if (step % 3 == 0) snapshots.write(step, {u, ballast});
    amr::save_checkpoint("state.h5", mesh, kept);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  // A limit on the size of files then acts as a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  if (argc == 3 && std::string(argv[1]) == "count") {
    count(std::stoi(argv[2]));
  } else {
    write_series<2>("square \"2\\平面\"");
    write_series<3>("cube");
    write_periodic();
    write_deep();
    write_layered();
    write_particles();
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
