// Random meshes, fields and particles.
#pragma once

#include <algorithm>
#include <optional>
#include <random>
#include <vector>

#include "particle_kernels.amr.hpp"

namespace swarm {

inline const std::vector<double> layer_faces{-1, -0.9, -0.5, -0.45, 0.3, 2};

class Chance {
 public:
  explicit Chance(int seed) : engine_(seed) {}

  double between(double low, double high) {
    return low + ((high - low) * static_cast<double>(engine_() >> 11U) * 0x1p-53);
  }
  int below(int count) { return static_cast<int>(engine_() % count); }

  /// Of the kinds 0 to 3, the odd ones split their blocks at once, and the last two of a 3D mesh have layers.
  template <int D>
  amr::MeshOptions<D> options(int kind) {
    amr::MeshOptions<D> made{.block_cells = 4, .levels = 3, .max_block_cells = kind % 2 == 0 ? 8 : 4};
    const bool has_layers = D == 3 && kind % 4 >= 2;
    for (int axis = 0; axis < D; ++axis) {
      made.blocks[axis] = axis == 0 ? 4 : 1 + below(4 - axis - (D == 3 ? 1 : 0));
      made.lower[axis] = -1;
      made.upper[axis] = axis == 1 ? 0.3 : 2;
      made.periodic[axis] = below(2) == 0 && !(has_layers && axis == 2);
    }
    if (has_layers) made.layers = layer_faces;
    return made;
  }

  /// Half of the coordinates lie on lines of the finest grid, so some are on boundaries and on coarse-fine interfaces.
  template <int D>
  Vector<D> position(const amr::Mesh<D>& mesh) {
    Vector<D> at{};
    for (int axis = 0; axis < D; ++axis) {
      const amr::MeshOptions<D>& options = mesh.options();
      const int lines = below(2) == 0 ? 2 * options.blocks[axis] : mesh.cells(options.levels - 1)[axis];
      const double share =
          below(2) == 0 ? between(0, 1) : static_cast<double>(below(lines + (options.periodic[axis] ? 0 : 1))) / lines;
      at[axis] =
          std::min(options.lower[axis] + (share * (options.upper[axis] - options.lower[axis])), options.upper[axis]);
    }
    return at;
  }
  /// One that no rounding can put in another cell.
  template <int D>
  Vector<D> generic_position(const amr::Mesh<D>& mesh) {
    Vector<D> at{};
    for (int axis = 0; axis < D; ++axis) at[axis] = between(mesh.options().lower[axis], mesh.options().upper[axis]);
    return at;
  }

  template <int D>
  void refine(amr::Mesh<D>& mesh) {
    const Vector<D> at = generic_position(mesh);
    for (int level = 0; level < 2; ++level) {
      mesh.refine_at(at);
      mesh.regrid();
    }
  }
  template <int D>
  void change(amr::Mesh<D>& mesh) {
    typename amr::Mesh<D>::Block root{};
    for (int turn = 0; turn < 8; ++turn) {
      for (int axis = 0; axis < D; ++axis) root[axis] = below(mesh.options().blocks[axis]);
      mesh.coarsen(root);
    }
    mesh.refine_at(generic_position(mesh));
    mesh.regrid();
  }

  template <int D>
  std::vector<Mote<D>> motes(const amr::Mesh<D>& mesh, int count, bool is_generic = true) {
    std::vector<Mote<D>> made(count);
    for (Mote<D>& mote : made) {
      mote = {below(2) == 0 ? Kind::light : Kind::heavy,
              is_generic ? generic_position(mesh) : position(mesh),
              {},
              between(0.1, 1),
              {}};
      for (double& speed : mote.velocity) speed = between(-1, 1);
    }
    return made;
  }

  template <class T, int D>
  void fill(amr::Field<T, D>& field, int level) {
    std::vector<T> values = field.to_array(level);
    for (T& value : values)
      for (int c = 0; c < amr::detail::Components<T>::count; ++c)
        amr::detail::Components<T>::data(value)[c] = static_cast<amr::detail::ScalarOf<T>>(between(-100, 100));
    field.from_array(values, level);
  }

 private:
  std::mt19937_64 engine_;
};

template <int D>
std::vector<amr::Centring> centrings() {
  if constexpr (D == 2) return {amr::cell, amr::node, amr::face(0), amr::face(1)};
  return {amr::cell, amr::node, amr::face(0), amr::face(2), amr::edge(1)};
}

template <int D>
std::vector<Vector<D>> positions_of(const std::vector<Mote<D>>& motes) {
  std::vector<Vector<D>> positions(motes.size());
  std::ranges::transform(motes, positions.begin(), &Mote<D>::position);
  return positions;
}

template <int D>
void reflect_everywhere(amr::Particles<Mote<D>>& motes, const amr::Mesh<D>& mesh) {
  for (int axis = 0; axis < D; ++axis)
    for (const amr::Side side : {amr::Side::lower, amr::Side::upper})
      if (!mesh.options().periodic[axis]) motes.set_boundary(axis, side, amr::reflecting(&Mote<D>::velocity));
}

/// Particles that feel what they have deposited, on a mesh that changes, while some come and go.
struct Reaction {
  explicit Reaction(int kind, std::optional<amr::Communicator> ranks = {})
      : mesh(ranks ? amr::Mesh<3>(Chance(kind).options<3>(kind), *ranks) : amr::Mesh<3>(Chance(kind).options<3>(kind))),
        left(mesh, "left", {.centring = centrings<3>()[kind % 5]}),
        motes(mesh, "motes", {.cost = 40}) {
    reflect_everywhere(motes, mesh);
  }

  void run_to(int last) {
    for (; step < last; ++step) {
      Chance chance(step);
      if (step % 20 == 0) {
        std::vector<Mote<3>> crowd = chance.motes(mesh, 1500);
        for (Mote<3>& mote : crowd) mote.position[0] = chance.between(-1, -0.5);
        motes.add(crowd);
      }
      if (step % 9 == 1) chance.change(mesh);
      if (step % 13 == 5) cull(motes, step);
      react(motes, left, left, 0.03);
      moment += mass_and_moment(motes)[1];
    }
  }

  /// All of its state, as numbers that are equal only if their bits are.
  [[nodiscard]] std::vector<double> numbers() const {
    std::vector<double> all = left.to_array(2);
    for (const std::int64_t id : motes.ids()) all.push_back(static_cast<double>(id));
    for (const Mote<3>& mote : motes.to_vector()) {
      all.insert(all.end(), mote.position.begin(), mote.position.end());
      all.insert(all.end(), {mote.velocity[0], mote.mass, static_cast<double>(mote.kind), 1.0 * mote.seen.whole});
    }
    all.push_back(moment);
    return all;
  }

  amr::Mesh<3> mesh;
  amr::Field<double, 3> left;
  amr::Particles<Mote<3>> motes;
  int step = 0;
  double moment = 0;
};

}  // namespace swarm
