// Random runs give the same bits on 1, 2, 3, 4 and 7 ranks, and across a restart on another number.
#include <gtest/gtest.h>

#include <bit>
#include <cstdint>
#include <filesystem>
#include <random>
#include <vector>

#include <amr/files.hpp>

#include "chain_run.hpp"
#include "fixtures.hpp"
#include "groups.hpp"
#include "kernels.amr.hpp"
#include "stage_kernels.amr.hpp"

namespace ranks {
namespace {

using amr::Side;
using Bits = std::vector<std::uint64_t>;

template <class T>
void append(Bits& bits, const std::vector<T>& values) {
  for (const double value : values) bits.push_back(std::bit_cast<std::uint64_t>(value));
}

/// A mesh of 1 to 64 roots, which may split, and some fields, of which one is confined and some are tied.
template <class T, int D>
class Scene {
 public:
  Scene(MPI_Comm group, int seed) : engine_(seed), group_(group), mesh_(random_options(seed), group) {
    for (int axis = 0; axis < D; ++axis)
      tied_.emplace_back(mesh_, "tied" + std::to_string(axis), amr::FieldOptions{amr::face(axis)});
    if constexpr (D == 2)
      amr::keep_divergence(tied_[0], tied_[1]);
    else
      amr::keep_divergence(tied_[0], tied_[1], tied_[2]);
  }

  void begin() {
    unit::fill_with_noise(u_, 0, 1);
    unit::fill_with_noise(v_, 1, 2);
    unit::fill_with_noise(cells_, 1, 3);
    unit::fill_with_noise(confined_, 2, 4);
  }

  Bits advance(int seed) {
    engine_.seed(seed);
    Bits bits;
    std::vector<std::array<double, D>> sites(8);
    for (auto& site : sites)
      for (double& coordinate : site) coordinate = below(33) / 32.0;
    amr::Sources<D> sources(mesh_, sites);
    amr::Stations<T, D> stations(mesh_, sites);
    for (int round = 0; round < 3; ++round) {
      mesh_.regrid({.buffer = below(4) / 3});
      set_a_boundary(u_);
      set_a_boundary(v_);
      sources.add(u_, std::vector<T>(sites.size(), 1e-5F));
      step(bits);
      stations.record(v_);
      stations.record(confined_);
      staged::one_pass(cells_, next_);
      swap(cells_, next_);
      set_a_boundary(tied_[below(D)]);
      for (int axis = 0; axis < D; ++axis) unit::twist(axis == 0 ? u_ : tied_[axis - 1], tied_[axis]);
      take_a_step_on_each_level(sources);
      mark();
    }
    append(bits, u_.to_array(below(3)));
    append(bits, v_.to_array(below(3)));
    append(bits, cells_.to_array(1));
    append(bits, tied_.back().to_array(below(3)));
    append(bits, confined_.to_array(below(3)));
    append(bits, stations.take());
    std::array<double, D> position{};
    for (double& coordinate : position) coordinate = below(17) / 16.0;
    append(bits, std::vector{u_.at(position), v_.at(position)});
    append(bits, amr::slice(v_, D - 1, position[0]).values);
    append(bits, amr::plane_averages(u_, 0, {position[0], position[1]}).values);
    return bits;
  }

  void save(const std::filesystem::path& file) { amr::save_checkpoint(file, mesh_, kept()); }
  void load(const std::filesystem::path& file) { amr::load_checkpoint(file, mesh_, kept()); }

 private:
  std::vector<amr::Kept> kept() {
    std::vector<amr::Kept> all{u_, v_, cells_, confined_};
    for (auto& field : tied_) all.emplace_back(field);
    return all;
  }
  int below(int count) { return static_cast<int>(engine_() % count); }

  amr::MeshOptions<D> random_options(int seed) {
    amr::MeshOptions<D> options{.block_cells = 4, .levels = 3, .max_block_cells = 4 << (seed % 3)};
    for (int axis = 0; axis < D; ++axis) {
      options.blocks[axis] = 1 + below(seed % 4 == 0 ? 2 : (D == 2 ? 8 : 4));
      options.periodic[axis] = below(3) == 0;
    }
    return options;
  }

  amr::FieldOptions random_placement() {
    amr::FieldOptions options{std::array{amr::cell, amr::node, amr::face(below(D)), amr::edge(below(D))}[below(4)],
                              static_cast<amr::Transfer>(below(4))};
    if constexpr (D == 2) {
      if (below(4) == 0) options.prolong = unit::parent;
      if (below(2) == 0 && (options.centring == amr::cell || options.centring == amr::face(1)))
        options.restrict = unit::upper_child;
    }
    return options;
  }

  void set_a_boundary(amr::Field<T, D>& field) {
    const int axis = below(D);
    const Side side = below(2) == 0 ? Side::lower : Side::upper;
    const int kind = below(4);
    if (mesh_.options().periodic[axis]) return;
    if (kind < 2) return field.set_boundary(axis, side, kind == 0 ? amr::dirichlet(0.3) : amr::neumann(0.7));
    const auto boundary = kind == 2 ? amr::dirichlet(field, axis, side) : amr::neumann(field, axis, side);
    if constexpr (D == 2)
      unit::outflow(boundary, field, 0.5);
    else
      unit::slope_3d(boundary, field.options().centring);
  }

  void step(Bits& bits) {
    if constexpr (D == 2) {
      unit::stir(u_, v_);
      unit::stir(v_, u_);
      unit::stir(region_, u_, confined_);
      unit::stir(region_, confined_, v_);
      unit::extreme(region_, confined_, 0.99);
      unit::Field like(u_, "like");
      unit::fetch(u_, like, below(5) - 2, below(5) - 2);
      unit::relax(v_, like, next_);
      unit::extreme(u_, 0.98);
      append(bits, std::vector{unit::total(like), unit::least(v_), unit::greatest(u_), unit::total(v_)});
    } else {
      append(bits, std::vector{unit::smoulder(u_, v_), unit::smoulder(v_, u_)});
      append(bits, std::vector{unit::smoulder(region_, confined_, v_), unit::smoulder(region_, u_, confined_)});
    }
  }

  void take_a_step_on_each_level(amr::Sources<D>& sources) {
    const bool marks = below(2) == 0;
    const auto step = [&](double, double dt) {
      sources.add(cells_, std::vector(8, static_cast<T>(1e-5 * dt)));
      unit::twist(cells_, u_);
      if (marks) amr::mark_stage(u_, u_, 0.5);
      unit::twist(region_, u_, confined_);
      unit::twist(u_, tied_[0]);
      unit::twist(tied_[0], cells_);
      staged::one_pass(cells_, next_);
      swap(cells_, next_);
    };
    amr::subcycle({cells_}, 0, 1, step, {.from_level = below(2)});
  }

  /// Each mark of a root is made on one rank alone.
  void mark() {
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(group_, &rank);
    MPI_Comm_size(group_, &size);
    for (int count = 0; count < 6; ++count) {
      std::array<int, D> block{};
      for (int axis = 0; axis < D; ++axis) block[axis] = below(mesh_.options().blocks[axis]);
      if (below(size) == rank) count < 2 ? mesh_.refine(block) : mesh_.coarsen(block);
    }
    std::array<double, D> position{};
    for (double& coordinate : position) coordinate = below(33) / 32.0;
    mesh_.refine_at(position);
  }

  std::mt19937_64 engine_;
  MPI_Comm group_;
  amr::Mesh<D> mesh_;
  amr::Field<T, D> u_{mesh_, "u", random_placement()};
  amr::Field<T, D> v_{mesh_, "v", random_placement()};
  amr::Field<T, D> cells_{mesh_, "cells"};
  amr::Field<T, D> next_{mesh_, "next"};
  amr::Region<D> region_{mesh_, [this](const auto&) { return below(3) > 0; }};
  amr::Field<T, D> confined_{region_, "confined", random_placement()};
  std::vector<amr::Field<T, D>> tied_;
};

template <class T, int D>
void expect_same_bits(int seeds) {
  const char* scale = std::getenv("AMR_TEST_SCALE");
  int job = getpid();
  MPI_Bcast(&job, 1, MPI_INT, 0, MPI_COMM_WORLD);
  const auto file = std::filesystem::temp_directory_path() / ("amrcc-ranks-" + std::to_string(job) + ".h5");
  for (int seed = 0; seed < seeds * (scale != nullptr ? std::stod(scale) : 1); ++seed) {
    Scene<T, D> alone(MPI_COMM_SELF, seed);
    alone.begin();
    const Bits first = alone.advance(seed);
    const Bits second = alone.advance(seed + 1);

    Scene<T, D> all(MPI_COMM_WORLD, seed);
    all.begin();
    EXPECT_TRUE(all.advance(seed) == first) << "seed " << seed << " on 7 ranks";
    all.save(file);
    for (const int size : {2, 4})
      in_groups_of(size, [&](MPI_Comm group) {
        Scene<T, D> scene(group, seed);
        scene.load(file);
        EXPECT_TRUE(scene.advance(seed + 1) == second) << "seed " << seed << " in groups of " << size;
      });
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (amr::rank() == 0) std::filesystem::remove(file);
}

TEST(SameBits, InAChain) {
  for (int seed = 0; seed < 6; ++seed) {
    const auto plain = unit::ChainRun<double, 2>(seed, MPI_COMM_SELF).results(20, 0);
    in_groups_of(2 + (seed % 2), [&](MPI_Comm group) {
      const std::size_t cache_bytes = amr::rank() % 2 == 0 ? 1 : 20'000;
      EXPECT_TRUE((unit::ChainRun<double, 2>(seed, group).results(20, cache_bytes) == plain)) << "seed " << seed;
    });
  }
}

TEST(SameBits, In2D) { expect_same_bits<double, 2>(12); }

TEST(SameBits, In3D) { expect_same_bits<float, 3>(3); }

}  // namespace
}  // namespace ranks
