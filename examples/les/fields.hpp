// What a flow stores: 20 numbers a cell, 3 more with Deardorff's model, and 6 more with moisture.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include <amr/field.hpp>
#include <amr/files/checkpoint.hpp>
#include <amr/mesh.hpp>

#include "les/settings.hpp"

namespace les {

template <int D>
using Field = amr::Field<double, D>;

/// In 2D, the third is a cell field that only fills the kernels' parameter.
template <int D>
using Velocity = std::array<Field<D>, 3>;

template <int D>
struct Scalar {
  Field<D> now;
  Field<D> start;  ///< of the step
};

/// Only those that stencils read have boundary conditions. Each stage swaps its results into them.
template <int D>
struct Fields {
  Fields(const amr::Mesh<D>& mesh, const Settings& settings);

  /// Those that last from one step to the next.
  [[nodiscard]] std::vector<amr::Kept> kept() const;

  Velocity<D> velocity;
  Velocity<D> start;
  Velocity<D> next;
  Scalar<D> theta;
  Scalar<D> scalar;
  std::optional<Scalar<D>> tke;
  std::optional<Field<D>> tke_source;
  std::optional<std::array<Scalar<D>, 3>> water;  ///< vapour, cloud and rain
  Field<D> spare;
  Field<D> pressure;  ///< over the density
  Field<D> potential;
  Field<D> km;
  Field<D> kh;
  Field<D> fluid;    ///< 1 in the air, and 0 in buildings
  Field<D> stencil;  ///< as kernels/fluxes.hpp explains
};

}  // namespace les
