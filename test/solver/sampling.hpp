#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <amr/amr.hpp>

namespace solving {

template <int D>
using Field = amr::Field<double, D>;
template <int D>
using Position = std::array<double, D>;

/// Gives the field `value(position)` at the points of the finest level. `face` is the axis that it samples, if any.
template <int D, class Value>
void sample(const amr::Mesh<D>& mesh, Field<D>& field, Value value, int face = -1) {
  const int level = mesh.options().levels - 1;
  std::vector<double> values = field.to_array(level);
  std::array<int, D> points = mesh.cells(level);
  if (face >= 0 && !mesh.options().periodic[face]) ++points[face];
  Position<D> spacing{};
  const std::vector<double>& layers = mesh.options().layers;
  for (int axis = 0; axis < (layers.empty() ? D : 2); ++axis) spacing[axis] = mesh.spacing(axis, level);
  for (std::size_t number = 0; number < values.size(); ++number) {
    Position<D> position = mesh.options().lower;
    for (std::size_t left = number, axis = 0; axis < D; left /= points[axis++])
      position[axis] +=
          (static_cast<double>(left % points[axis]) + (static_cast<int>(axis) == face ? 0 : 0.5)) * spacing[axis];
    if (const std::size_t k = number / points[0] / points[1]; !layers.empty())
      position[D - 1] = face == 2 ? layers[k] : (layers[k] + layers[k + 1]) / 2;
    values[number] = value(position);
  }
  field.from_array(values, level);
}

template <int D>
double largest_difference(const Field<D>& a, const Field<D>& b, int level) {
  const std::vector<double> first = a.to_array(level);
  const std::vector<double> second = b.to_array(level);
  double largest = 0;
  for (std::size_t at = 0; at < first.size(); ++at) largest = std::max(largest, std::abs(first[at] - second[at]));
  return largest;
}

}  // namespace solving
