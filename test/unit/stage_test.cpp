// A stage means the same as a plain call, and a flux the same as a face field, to the bit.
#include <gtest/gtest.h>

#include <vector>

#include "expect_error.hpp"
#include "fixtures.hpp"
#include "kernels.amr.hpp"
#include "stage_kernels.amr.hpp"

namespace unit {
namespace {

/// Refined around a corner, so that coarse-fine interfaces cross the periodic sides and meet the boundaries.
template <int D>
amr::Mesh<D> refined_at_a_corner(int block_cells, int levels) {
  amr::MeshOptions<D> options{.block_cells = block_cells, .levels = levels, .periodic = {true, false}};
  options.blocks.fill(2);
  options.blocks[0] = D == 2 ? 9 : 3;
  amr::Mesh<D> mesh(options);
  for (int level = 1; level < levels; ++level) {
    mesh.refine({});
    mesh.regrid();
  }
  return mesh;
}

TEST(Stage, EqualsAPlainCall) {
  for (const int block_cells : {4, 8}) {
    const amr::Mesh<2> mesh = refined_at_a_corner<2>(block_cells, 5);
    for (const amr::Centring centring : {amr::cell, amr::node}) {
      Field u(mesh, "u", {.centring = centring});
      Field w(u, "w");
      Field plain(u, "plain");
      Field shared(u, "shared");
      fill_with_noise(u, 4, 1);
      fill_with_noise(w, 4, 2);
      staged::curvature<false>(u, w, plain, {0, 9});
      staged::curvature<true>(u, w, shared, {0, 9});
      EXPECT_TRUE(shared.to_array(4) == plain.to_array(4)) << "from blocks of " << block_cells;
    }
  }
}

template <class T, int D>
void expect_flux_equals_face_fields(int block_cells, int levels) {
  const amr::Mesh<D> mesh = refined_at_a_corner<D>(block_cells, levels);
  amr::Field<T, D> u(mesh, "u");
  u.set_boundary(1, amr::Side::upper, amr::dirichlet(2));
  fill_with_noise(u, levels - 1, 1);
  amr::Field<T, D> stored(mesh, "stored");
  for (int axis = 0; axis < D; ++axis) {
    amr::Field<T, D> face(mesh, "face", {.centring = amr::face(axis)});
    staged::store_flux(u, face, axis);
    staged::add_change(face, stored, axis);
  }
  staged::apply_change(u, stored);

  amr::Field<T, D> direct(mesh, "direct");
  staged::one_pass(u, direct);
  for (int level = 0; level < levels; level += levels - 1)
    EXPECT_TRUE(direct.to_array(level) == stored.to_array(level)) << "from blocks of " << block_cells;
}

TEST(Flux, EqualsFaceFieldsIn2D) {
  expect_flux_equals_face_fields<double, 2>(4, 4);
  expect_flux_equals_face_fields<double, 2>(32, 3);
}

TEST(Flux, EqualsFaceFieldsIn3D) {
  expect_flux_equals_face_fields<float, 3>(4, 2);
  expect_flux_equals_face_fields<float, 3>(8, 2);
  expect_flux_equals_face_fields<float, 3>(16, 2);
  expect_flux_equals_face_fields<float, 3>(32, 2);
}

TEST(Flux, ConservesThroughInterfacesAndRegrids) {
  amr::Mesh<2> mesh({.blocks = {5, 4}, .levels = 3, .periodic = {true, true}});
  Field u(mesh, "u");
  Field next(mesh, "next");
  fill_with_noise(u, 0, 1);
  const auto mass = [&] {
    double sum = 0;
    for (const double value : u.to_array(0)) sum += value;
    return sum;
  };
  const double before = mass();
  for (int step = 0; step < 6; ++step) {
    mesh.refine({step / 2, 0});
    mesh.regrid();
    staged::one_pass(u, next);
    swap(u, next);
  }
  EXPECT_NEAR(mass(), before, 1e-14 * before);
}

TEST(Flux, UpdatesOnlyCells) {
  const amr::Mesh<2> mesh = three_levels();
  const Field u(mesh, "u");
  Field samples(mesh, "samples", {.centring = amr::face(0)});
  expect_error({"one_pass", "amr::flux", "'samples'"}, [&] { staged::one_pass(u, samples); });
}

}  // namespace
}  // namespace unit
