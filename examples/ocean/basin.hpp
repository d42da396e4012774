// The mesh, and what the sea floor and the latitude make of its cells.
#pragma once

#include <array>
#include <vector>

#include "ocean/settings.hpp"
#include "waves.amr.hpp"

namespace ocean {

using Field = amr::Field<double, 3>;
using Sheet = amr::Field<double, 2>;

/// A field on the faces across x, and one on those across y.
template <class T = double, int D>
std::array<amr::Field<T, D>, 2> on_faces(const amr::Mesh<D>& mesh, const std::string& name, amr::Transfer transfer) {
  return {amr::Field<T, D>(mesh, name + "_x", {amr::face(0), transfer}),
          amr::Field<T, D>(mesh, name + "_y", {amr::face(1), transfer})};
}

/// Gives the field that value on the sides of the domain that are not periodic, along one axis.
template <class T, int D>
void set_sides(const amr::Mesh<3>& mesh, amr::Field<T, D>& field, int axis, amr::Boundary boundary) {
  if (mesh.options().periodic[axis]) return;
  for (const amr::Side side : {amr::Side::lower, amr::Side::upper}) field.set_boundary(axis, side, boundary, 0);
}

class Basin {
 public:
  explicit Basin(const Settings& settings);

  /// Must follow every change of the mesh.
  void measure();

  amr::Mesh<3> mesh;
  Field at_rest{mesh, "at_rest", {.transfer = amr::Transfer::constant}};
  std::array<Field, 2> open = on_faces(mesh, "open", amr::Transfer::constant);
  std::array<Sheet, 2> depth = on_faces(mesh.surface(), "depth", amr::Transfer::constant);
  std::array<Sheet, 2> stiffness = on_faces(mesh.surface(), "stiffness", amr::Transfer::constant);
  std::array<amr::Field<Turning, 2>, 2> turning = on_faces<Turning>(mesh.surface(), "turning", amr::Transfer::constant);
  Sheet per_area{mesh.surface(), "per_area", {.transfer = amr::Transfer::constant}};
  amr::Field<Chart, 2> chart{mesh.surface(), "chart", {.transfer = amr::Transfer::linear}};
  std::vector<double> floor;  ///< the depth of each finest column, and 0 on land

 private:
  const Settings* settings_;
  Sheet column_{per_area, "column"};  ///< the sum of its thicknesses
};

}  // namespace ocean
