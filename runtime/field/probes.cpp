#include "field/probes.hpp"

#include <algorithm>
#include <cmath>

#include <amr/detail/field_handle.hpp>

#include "fail.hpp"

namespace amr::detail {
namespace {

/// How far along the axis, from 0 to 1.
double share_of_axis(const FieldState& field, int axis, double position) {
  const Domain& domain = field.mesh()->domain();
  const double share = (position - domain.lower[axis]) / (domain.upper[axis] - domain.lower[axis]);
  if (domain.periodic[axis] && std::isfinite(share)) return share - std::floor(share);
  // A position that was computed as a wall's may have been rounded past it.
  if (!(share > -1e-12 && share < 1 + 1e-12))
    fail(field.label(), ": the position ", std::setprecision(15), position, " along axis ", axis,
         " is outside the mesh, which runs from ", domain.lower[axis], " to ", domain.upper[axis]);
  return std::clamp(share, 0.0, 1.0);
}

/// `corners` holds a box of two points along each axis, and is used up.
template <class S>
void interpolate_corners(S* corners, std::span<const Bracket> brackets, int components, S* result) {
  for (std::size_t axis = brackets.size(); axis-- > 0;)
    for (int half = components << axis, at = 0; at < half; ++at)
      corners[at] = blend(corners[at], corners[half + at], brackets[axis].weight);
  std::copy_n(corners, components, result);
}

}  // namespace

int block_at(const FieldState& field, int axis, double position) {
  const int blocks = field.mesh()->domain().blocks[axis];
  return std::min(static_cast<int>(share_of_axis(field, axis, position) * blocks), blocks - 1);
}

Bracket bracket(const FieldState& field, int axis, int level, double position) {
  const int cells = field.mesh()->domain().cells(axis, level);
  const bool is_sampled = has(field.scheme().sampled, axis);
  double at = (share_of_axis(field, axis, position) * cells) - (is_sampled ? 0 : 0.5);
  if (field.element().integer)
    return {std::min(static_cast<int>(std::floor(at + 0.5)), is_sampled ? cells : cells - 1), 0};
  // A point's own position gives its own value, though it was rounded.
  if (std::abs(at - std::round(at)) < 0x1p-50 * cells) at = std::round(at);
  return {static_cast<int>(std::floor(at)), at - std::floor(at)};
}

void FieldHandle::at(std::span<const double> coordinates, void* results) const {
  FieldState& field = state();
  const MeshState& mesh = *field.mesh();
  const int axes = mesh.domain().dimensions;
  const Element element = field.element();
  const std::int64_t count = std::ssize(coordinates) / axes;
  std::vector<Bracket> brackets;
  std::vector<Excerpt> excerpts;
  for (std::int64_t probe = 0; probe < count; ++probe) {
    const auto position = coordinates.subspan(probe * axes, axes);
    Index block{};
    for (int axis = 0; axis < axes; ++axis) block[axis] = block_at(field, axis, position[axis]);
    const int level = mesh.layout().level(block);
    Box box{{}, {1, 1, 1}};
    for (int axis = 0; axis < axes; ++axis)
      box = box.with(axis, brackets.emplace_back(bracket(field, axis, level, position[axis])).first, 2);
    if (mesh.layout().owns(block))
      excerpts.push_back({level, box, interleaved(Space::target, probe << axes, box.size, element.components)});
  }

  std::vector<std::byte> corners((count << axes) * element.bytes());
  mesh.team().begin("at", field.number(), coordinates);
  mesh.team().or_abort([&] { field.extract(excerpts, corners, mesh.team().is_alone()); });
  mesh.team().combine(corners, Combination::or_of_bytes);
  with_scalar_type(element, [&]<class S>(S) {
    for (std::int64_t probe = 0; probe < count; ++probe)
      interpolate_corners(reinterpret_cast<S*>(corners.data()) + ((probe << axes) * element.components),
                          std::span(brackets).subspan(probe * axes, axes), element.components,
                          static_cast<S*>(results) + (probe * element.components));
  });
}

}  // namespace amr::detail
