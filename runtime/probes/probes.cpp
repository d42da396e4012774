#include "probes/probes.hpp"

#include <algorithm>
#include <cmath>

#include <amr/detail/field_handle.hpp>

namespace amr::detail {
namespace {

double share_of_axis(const FieldState& field, int axis, double position) {
  return detail::share_of_axis([&] { return field.label(); }, field.mesh()->domain(), axis, position);
}

Bracket bracket_in_layers(const FieldState& field, double position) {
  const Layers& layers = *field.mesh()->domain().layers;
  share_of_axis(field, 2, position);
  const double z = std::clamp(position, layers.faces().front(), layers.faces().back());
  const bool is_nodal = has(field.scheme().nodal, 2);
  const auto at = [&](int point) { return layers.position(point, is_nodal); };
  const int layer = layers.at(z);
  if (field.element().integer) return {is_nodal && z >= layers.position(layer, false) ? layer + 1 : layer, 0};
  // A point's own position gives its own value, though it was rounded.
  for (const int point : {layer, layer + 1})
    if (std::abs(z - at(point)) <= 0x1p-50 * std::abs(z)) return {point, 0};
  const int first = z < at(layer) ? layer - 1 : layer;
  return {first, (z - at(first)) / (at(first + 1) - at(first))};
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

int node_along(const FieldState& field, int axis, double position) {
  return node_along([&] { return field.label(); }, field.mesh()->domain(), axis, position);
}

Bracket bracket(const FieldState& field, int axis, int level, double position) {
  if (field.mesh()->domain().is_layered(axis)) return bracket_in_layers(field, position);
  const int cells = field.mesh()->domain().cells(axis, level);
  const bool is_nodal_along = has(field.scheme().nodal, axis);
  double at = (share_of_axis(field, axis, position) * cells) - (is_nodal_along ? 0 : 0.5);
  if (field.element().integer)
    return {std::min(static_cast<int>(std::floor(at + 0.5)), is_nodal_along ? cells : cells - 1), 0};
  // A point's own position gives its own value, though it was rounded.
  if (std::abs(at - std::round(at)) < 0x1p-50 * cells) at = std::round(at);
  return {static_cast<int>(std::floor(at)), at - std::floor(at)};
}

Surrounded::Surrounded(const FieldState& field, std::span<const double> position)
    : node(node_at([&] { return field.label(); }, field.mesh()->domain(), position)),
      level(field.mesh()->layout().level(node)) {
  for (int axis = 0; axis < std::ssize(position); ++axis) brackets[axis] = bracket(field, axis, level, position[axis]);
}

Probes::Probes(const FieldState& field, std::span<const double> coordinates)
    : axes_(field.mesh()->domain().dimensions), element_(field.element()) {
  for (std::int64_t number = 0; number < std::ssize(coordinates) / axes_; ++number) {
    const Surrounded around(field, coordinates.subspan(number * axes_, axes_));
    if (!field.mesh()->layout().owns(around.node)) continue;
    Box box{{}, {1, 1, 1}};
    for (int axis = 0; axis < axes_; ++axis) box = box.with(axis, around.brackets[axis].first, 2);
    excerpts_.push_back(
        {around.level, box, interleaved(Space::target, std::ssize(own_) << axes_, box.size, element_.components)});
    own_.push_back({number, around.brackets});
  }
}

void Probes::interpolate(std::byte* corners, std::byte* results) const {
  with_scalar_type(element_, [&]<class S>(S) {
    S* next = reinterpret_cast<S*>(corners);
    for (const auto& [number, brackets] : own_) {
      interpolate_corners(next, std::span(brackets).first(axes_), element_.components,
                          reinterpret_cast<S*>(results) + (number * element_.components));
      next += element_.components << axes_;
    }
  });
}

void FieldHandle::at(std::span<const double> coordinates, void* results) const {
  FieldState& field = state();
  Comm& comm = field.mesh()->comm();
  const Probes probes(field, coordinates);
  std::vector<std::byte> corners(probes.corner_bytes());
  comm.begin("at", field.number(), coordinates);
  comm.or_abort([&] { field.extract(probes.excerpts(), corners, true); });
  const std::span all(static_cast<std::byte*>(results),
                      coordinates.size() / field.mesh()->domain().dimensions * field.element().bytes());
  std::ranges::fill(all, std::byte{});
  probes.interpolate(corners.data(), all.data());
  comm.combine(all, Combination::or_of_bytes);
}

}  // namespace amr::detail
