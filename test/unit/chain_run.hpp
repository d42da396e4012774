// A random program that should give the same bits in a chain as outside one.
#pragma once

#include <cstddef>
#include <random>
#include <vector>

#include "fixtures.hpp"
#include "kernels.amr.hpp"
#include "stage_kernels.amr.hpp"

namespace unit {

template <class T, int D>
class ChainRun {
 public:
  /// `place` is what a mesh takes after its options.
  explicit ChainRun(int seed, auto... place) : engine_(seed), mesh_(random_options(), place...) {
    for (int round = below(3); round > 0; --round) {
      mesh_.refine({});
      mesh_.regrid();
    }
    const bool has_nodal_field = below(4) == 0;
    for (int number = 0; number < 4; ++number) {
      fields_.emplace_back(mesh_, "f", amr::FieldOptions{has_nodal_field && number > 1 ? amr::face(1) : amr::cell});
      fill_with_noise(fields_.back(), 0, number);
      for (int boundary = 0; boundary < 4; ++boundary) set_a_boundary(fields_.back());
    }
  }

  /// With a cache of 0 bytes, it uses no chain.
  std::vector<std::vector<T>> results(int calls, std::size_t cache_bytes) {
    const auto body = [&] {
      for (int call = 0; call < calls; ++call) call_one();
    };
    cache_bytes == 0 ? body() : amr::chain(body, {.cache_bytes = cache_bytes});
    std::vector<std::vector<T>> arrays;
    arrays.reserve(fields_.size());
    for (const auto& field : fields_) arrays.push_back(field.to_array(mesh_.options().start_level));
    return arrays;
  }

 private:
  int below(int count) { return static_cast<int>(engine_() % count); }

  amr::MeshOptions<D> random_options() {
    amr::MeshOptions<D> options{.block_cells = 4 << below(D == 2 ? 6 : 4)};
    options.levels = options.block_cells <= 8 ? 1 + below(3) : 1;
    for (int axis = 0; axis < D; ++axis) {
      const int most_cells = axis == 0 ? 24 : (D == 2 ? 260 : 70);
      options.blocks[axis] = 1 + below(1 + (most_cells / options.block_cells));
      options.periodic[axis] = below(2) == 0;
    }
    return options;
  }

  void set_a_boundary(amr::Field<T, D>& field) {
    const int axis = below(D);
    const amr::Side side = below(2) == 0 ? amr::Side::lower : amr::Side::upper;
    const int kind = below(3);
    if (mesh_.options().periodic[axis]) return;
    if (kind < 2) return field.set_boundary(axis, side, kind == 0 ? amr::dirichlet(0.3) : amr::neumann(0.7));
    if constexpr (D == 2)
      slope(amr::dirichlet(field, axis, side), field.options().centring, 0.25);
    else
      slope_3d(amr::neumann(field, axis, side), field.options().centring);
  }

  void call_one() {
    const int first = below(4);
    amr::Field<T, D>& u = fields_[first];
    amr::Field<T, D>& v = fields_[(first + 1 + below(3)) % 4];
    const int kind = below(40);
    if (kind == 0) return set_a_boundary(u);
    if (kind < 8) return swap(u, fields_[first ^ 1]);
    if (kind < 11 && v.options().centring == amr::cell) return staged::one_pass(u, v);
    if (kind < 26) return lean(u, v);
    if constexpr (D == 2) {
      if (kind == 26) return relax(u, v, scratch_);
      if (kind == 27) return add(u, total(v) / static_cast<double>(mesh_.leaf_cells()) / 8);
      if (kind == 28) return add(u, 0.01 * below(9));
      if (kind == 29) return staged::curvature<true>(u, u, v, {0, 2});
      if (kind < 33) return stir(u, v);
    }
    twist(u, v);
  }

  std::mt19937_64 engine_;
  amr::Mesh<D> mesh_;
  amr::Field<T, D> scratch_{mesh_, "scratch"};
  std::vector<amr::Field<T, D>> fields_;
};

}  // namespace unit
