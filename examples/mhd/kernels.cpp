// Ideal MHD by constrained transport. Bx and By lie on the faces, and the electric field Ez on the nodes:
//
//     Ez --- By --- Ez        ∂q/∂t  = −∂Fx/∂x − ∂Fy/∂y
//     Bx     q      Bx        ∂Bx/∂t = −∂Ez/∂y
//     Ez --- By --- Ez        ∂By/∂t = +∂Ez/∂x
#include <algorithm>
#include <array>
#include <cmath>

#include <amr/kernel.hpp>

#include "mhd/hlld.hpp"
#include "mhd/variables.hpp"

namespace mhd {

using amr::In, amr::Out, amr::Point;

[[amr::kernel]] void primitives(In<Conserved, 2> q, In<double, 2> bx, In<double, 2> by, Out<Primitive, 2> w,
                                double gamma) {
  const double x = (bx() + bx(1, 0)) / 2, y = (by() + by(0, 1)) / 2, z = q()[field_z];
  double heat = q()[energy] - (x * x + y * y + z * z) / 2;
  for (int axis = 0; axis < 3; ++axis) {
    const double v = q()[momentum + axis] * (1 / q()[rho]);
    w()[velocity + axis] = v;
    heat -= q()[momentum + axis] * v / 2;
  }
  w()[rho] = q()[rho];
  w()[pressure] = (gamma - 1) * heat;
  w()[field_xy] = x;
  w()[field_xy + 1] = y;
  w()[field_z] = z;
}

/// The plasma at `distance` cells from the centre, along monotonised central slopes.
template <int Axis>
Side reconstruct(In<Primitive, 2> w, double distance) {
  const auto value = [&](int k) {
    const double below = w()[k] - w.along(Axis, -1)[k], above = w.along(Axis, 1)[k] - w()[k];
    const double size = std::min(2 * std::min(std::abs(below), std::abs(above)), std::abs(below + above) / 2);
    return w()[k] + (below * above > 0 ? distance * std::copysign(size, above) : 0);
  };
  return {value(rho),
          value(velocity + Axis),
          value(pressure),
          {value(velocity + 1 - Axis), value(velocity + 2)},
          {value(field_xy + 1 - Axis), value(field_z)}};
}

/// The flux through the faces across `Axis`. `distance` is 1/2 for second order, and 0 for first order.
template <int Axis>
[[amr::kernel]] void riemann(In<Primitive, 2> w, In<double, 2> bn, Out<Flux, 2> flux, double distance, double gamma) {
  const FaceFlux f =
      hlld(reconstruct<Axis>(w.shifted_along(Axis, -1), distance), reconstruct<Axis>(w, -distance), bn(), gamma);
  flux()[rho] = f.mass;
  flux()[momentum + Axis] = f.normal_momentum;
  flux()[momentum + 1 - Axis] = f.momentum.t;
  flux()[momentum + 2] = f.momentum.z;
  flux()[energy] = f.energy;
  flux()[field_z] = f.b.z;
  flux()[field_xy] = f.b.t;
}

template void riemann<0>(In<Primitive, 2>, In<double, 2>, Out<Flux, 2>, double, double);
template void riemann<1>(In<Primitive, 2>, In<double, 2>, Out<Flux, 2>, double, double);

/// Ez = −(v × B)z at a node, after Gardiner and Stone (2005). The value on each of the four faces that meet there is
/// carried to the node along the slope in the cell upwind of that face.
[[amr::kernel]] void electric_field(In<Primitive, 2> w, In<Flux, 2> fx, In<Flux, 2> fy, Out<double, 2> ez) {
  const auto cell = [&](int i, int j) {
    return w(i, j)[velocity + 1] * w(i, j)[field_xy] - w(i, j)[velocity] * w(i, j)[field_xy + 1];
  };
  const auto upwind = [](double mass_flux, double lower, double upper) {
    return mass_flux > 0 ? lower : mass_flux < 0 ? upper : (lower + upper) / 2;
  };
  const double south = -fx(0, -1)[field_xy], north = -fx()[field_xy];
  const double west = fy(-1, 0)[field_xy], east = fy()[field_xy];
  ez() = (south + upwind(fx(0, -1)[rho], west - cell(-1, -1), east - cell(0, -1)) +   //
          north + upwind(fx()[rho], west - cell(-1, 0), east - cell(0, 0)) +          //
          west + upwind(fy(-1, 0)[rho], south - cell(-1, -1), north - cell(-1, 0)) +  //
          east + upwind(fy()[rho], south - cell(0, -1), north - cell(0, 0))) /
         4;
}

[[amr::kernel]] void conserve(In<Conserved, 2> q, In<Flux, 2> fx, In<Flux, 2> fy, Out<Conserved, 2> next, Point<2> p,
                              double dt) {
  for (int k = 0; k < 6; ++k)
    next()[k] = q()[k] - dt / p.spacing(0) * ((fx(1, 0)[k] - fx()[k]) + (fy(0, 1)[k] - fy()[k]));
}

/// Faraday's law. Each node's Ez enters a cell's divergence twice, with opposite signs.
[[amr::kernel]] void induce(In<double, 2> bx, In<double, 2> by, In<double, 2> ez, Out<double, 2> next_bx,
                            Out<double, 2> next_by, Point<2> p, double dt) {
  next_bx() = bx() - dt / p.spacing(1) * (ez(0, 1) - ez());
  next_by() = by() + dt / p.spacing(0) * (ez(1, 0) - ez());
}

/// The fastest signal along an axis, minus the density, minus the pressure, and |h ∇·B|.
[[amr::max]] std::array<double, 4> extremes(In<Primitive, 2> w, In<double, 2> bx, In<double, 2> by, double gamma) {
  double speed = 0;
  for (int axis = 0; axis < 2; ++axis) {
    const Tangent b{w()[field_xy + 1 - axis], w()[field_z]};
    speed = std::max(speed, std::abs(w()[velocity + axis]) +
                                fast_speed(w()[rho], w()[pressure], w()[field_xy + axis], dot(b, b), gamma));
  }
  return {speed, -w()[rho], -w()[pressure], std::abs((bx(1, 0) - bx()) + (by(0, 1) - by()))};
}

/// Judges second differences: those of ρ and p as shares of their values, and those of B as shares of √(2p + B²).
[[amr::tag]] amr::Tag curved(In<Primitive, 2> w, double tolerance) {
  double field2 = 2 * w()[pressure];
  for (int k = field_z; k < field_xy + 2; ++k) field2 += w()[k] * w()[k];
  double most = 0;
  for (int axis = 0; axis < 2; ++axis) {
    const auto bend = [&](int k) { return std::abs(w.along(axis, -1)[k] - 2 * w()[k] + w.along(axis, 1)[k]); };
    const double of_field = std::max(bend(field_z), std::max(bend(field_xy), bend(field_xy + 1))) / std::sqrt(field2);
    most = std::max(std::max(most, of_field), std::max(bend(rho) / w()[rho], bend(pressure) / w()[pressure]));
  }
  return most > tolerance ? amr::Tag::refine : most < tolerance / 4 ? amr::Tag::coarsen : amr::Tag::keep;
}

/// Integrates q, and writes the fields that pictures show.
[[amr::sum]] Conserved survey(In<Conserved, 2> q, In<Primitive, 2> w, Out<double, 2> density,
                              Out<double, 2> gas_pressure, Out<double, 2> current, Point<2> p) {
  density() = w()[rho];
  gas_pressure() = w()[pressure];
  current() = ((w(1, 0)[field_xy + 1] - w(-1, 0)[field_xy + 1]) - (w(0, 1)[field_xy] - w(0, -1)[field_xy])) /
              (2 * p.spacing(0));
  Conserved amount = q();
  for (double& part : amount) part *= p.volume();
  return amount;
}

}  // namespace mhd
