#include "io/slices.hpp"

#include <algorithm>
#include <cmath>
#include <new>

#include "device/host_memory.hpp"
#include "fail.hpp"
#include "launch/reduction.hpp"
#include "probes/gather.hpp"
#include "probes/probes.hpp"

namespace amr::detail {
namespace {

constexpr double most_slice_numbers = 0x1p28;

/// Interpolates between the two layers of a box that is two thick along `axis`, with the other axes in their order.
template <class S>
void blend_layers(const std::byte* values, const View& view, Index size, int axis, double weight, int components,
                  std::vector<double>& blended) {
  const S* first = reinterpret_cast<const S*>(values);
  const std::int64_t across = size[axis] > 1 ? view.stride[axis] : 0;
  size[axis] = 1;
  for (int k = 0; k < size[2]; ++k)
    for (int j = 0; j < size[1]; ++j)
      for (int i = 0; i < size[0]; ++i)
        for (int component = 0; component < components; ++component) {
          const S* lower = first + view.moved({i, j, k}).offset + component;
          blended.push_back(blend(static_cast<double>(lower[0]), static_cast<double>(lower[across]), weight));
        }
}

void blend_excerpt(Element element, std::span<const std::byte> values, const Excerpt& excerpt, int axis, double weight,
                   std::vector<double>& blended) {
  with_scalar_type(element, [&]<class S>(S) {
    blend_layers<S>(values.data(), excerpt.to, excerpt.box.size, axis, weight, element.components, blended);
  });
}

Slice::Axis axis_of(const Domain& domain, int axis, std::vector<double> positions) {
  return {axis, domain.lower[axis], domain.upper[axis], std::move(positions)};
}

/// `layer` counts the smallest nodes along the axis `across`.
auto blocks_in_plane(const Layout& layout, int across, int layer) {
  const Domain& whole = layout.domain();
  const auto level_at = [&](const Node& node) {
    return layout.level({node.depth, with_axis(node.position, across, layer >> (whole.greatest_depth() - node.depth))});
  };
  const auto plane =
      std::make_shared<Forest>(whole.dimensions == 3 ? domain_along_boundary(whole, 2 * across) : whole, level_at);
  return [plane](const std::array<double, 2>& shares) -> SlicedBlock {
    const Domain& domain = plane->domain();
    Node node{domain.greatest_depth()};
    for (const int axis : {0, 1}) node.position[axis] = static_cast<int>(shares[axis] * domain.nodes(axis, node.depth));
    const auto [number, level] = plane->find(node);
    return {number,
            domain.levels - 1 - level,
            {domain.nodes(0, domain.depth(level)), domain.nodes(1, domain.depth(level))}};
  };
}

/// Adds each block's mean, times its area in roots.
void add_means(FieldState& field, int axis, double position, std::span<Total> totals) {
  const MeshState& mesh = *field.mesh();
  const Element element = field.element();
  const Domain& domain = mesh.domain();
  const Axes nodal = field.scheme().nodal;
  const int layer = node_along(field, axis, position);
  std::vector<Excerpt> excerpts;
  std::int64_t points = 0;
  for (const Block& block : mesh.layout().blocks()) {
    const int level = block.level;
    if (block.position[axis] != layer >> (domain.greatest_depth() - domain.depth(level))) continue;
    const Box box = domain.closed_box(block, nodal).with(axis, bracket(field, axis, level, position).first, 2);
    excerpts.push_back({level, box, interleaved(Space::target, points, box.size, element.components)});
    points += volume(box.size);
  }
  std::vector<std::byte> values(points * element.bytes());
  field.extract(excerpts, values, true);

  const int cut_axes_in_plane = domain.cut_axes() - (domain.is_layered(axis) ? 0 : 1);
  std::vector<double> plane;
  for (const Excerpt& excerpt : excerpts) {
    plane.clear();
    blend_excerpt(element, values, excerpt, axis, bracket(field, axis, excerpt.level, position).weight, plane);
    const Index size = without_axis(excerpt.box.size, axis, 1);
    const Index is_nodal_along = without_axis({has(nodal, 0), has(nodal, 1), has(nodal, 2)}, axis, 0);
    // Along a node-centred axis, this is the trapezoidal rule.
    const auto weight = [&](int along, int at) {
      if (along == 1 && domain.layers && axis != 2)
        return domain.layers->extent(at, is_nodal_along[1] != 0) / (domain.upper[2] - domain.lower[2]);
      const bool is_end = is_nodal_along[along] != 0 && (at == 0 || at + 1 == size[along]);
      return (is_end ? 0.5 : 1) / (size[along] - is_nodal_along[along]);
    };
    for (int component = 0; component < element.components; ++component) {
      double mean = 0;
      for (int j = 0; j < size[1]; ++j)
        for (int i = 0; i < size[0]; ++i)
          mean += weight(0, i) * weight(1, j) *
                  plane[(((std::size_t{1} * j * size[0]) + i) * element.components) + component];
      totals[component].take({.whole = 0, .real = std::ldexp(mean, -cut_axes_in_plane * domain.depth(excerpt.level))},
                             Reduction::sum, result_type_of<double>, PlainWords{});
    }
  }
}

}  // namespace

Slice take_slice(FieldState& field, std::optional<Cut> cut, std::optional<int> chosen_level) {
  MeshState& mesh = *field.mesh();
  const Domain& domain = mesh.domain();
  const Element element = field.element();
  const int level = chosen_level.value_or(mesh.layout().levels_in_use().front());
  mesh.check_level(field.label(), level);
  if (cut) mesh.check_axis(field.label(), cut->axis);
  const int across = cut ? cut->axis : 2;
  const int layer = cut ? node_along(field, across, cut->position) : 0;
  const Bracket between = cut ? bracket(field, across, level, cut->position) : Bracket{};
  const Box box =
      Box{{}, ArrayStorage(domain, level, field.scheme().nodal, 1).shape()}.with(across, between.first, cut ? 2 : 1);
  const double numbers = 1.0 * box.size[0] * box.size[1] * box.size[2] / box.size[across] * element.components;
  if (numbers > most_slice_numbers)
    fail(field.label(), ": its slice at level ", level, " would have ", numbers,
         " numbers, and the limit is 2^28. Choose a coarser level");

  Slice slice{field.name(), element.components, {}, {}, {mesh.shared_comm()}};
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    if (axis == across) continue;
    std::vector<double> positions(box.size[axis]);
    for (int at = 0; at < box.size[axis]; ++at)
      positions[at] = domain.position(axis, level, at, has(field.scheme().nodal, axis));
    slice.axes.push_back(axis_of(domain, axis, std::move(positions)));
  }
  slice.origin.cut = cut;
  slice.origin.shows_layers = domain.layers && across != 2;
  if (slice.axes.size() == 2) slice.origin.block_at = blocks_in_plane(mesh.layout(), across, layer);

  const auto out_of_memory = [&] { return text(field.label(), ": out of memory for its slice at level ", level); };
  const Excerpt whole{level, box, interleaved(Space::target, 0, box.size, element.components)};
  std::vector<std::byte> values;
  mesh.comm().begin("slice", field.number(), across, cut ? cut->position : 0, level);
  mesh.comm().together(explained(out_of_memory, [&] {
    if (!fits_in_host(3 * sizeof(double) * numbers)) throw std::bad_alloc();
    values.resize(volume(box.size) * element.bytes());
    slice.values.reserve(static_cast<std::size_t>(numbers));
  }));
  mesh.comm().or_abort(explained(out_of_memory, [&] { gather_box(field, whole, values); }));
  blend_excerpt(element, values, whole, across, between.weight, slice.values);
  return slice;
}

Slice average_planes(FieldState& field, int axis, const std::vector<double>& positions) {
  MeshState& mesh = *field.mesh();
  const Domain& domain = mesh.domain();
  mesh.check_axis(field.label(), axis);
  for (const double position : positions) node_along(field, axis, position);

  const std::size_t components = field.element().components;
  std::vector<Total> totals(positions.size() * components);
  mesh.comm().begin("plane_averages", field.number(), axis, positions);
  mesh.comm().or_abort([&] {
    for (std::size_t plane = 0; plane < positions.size(); ++plane)
      add_means(field, axis, positions[plane], std::span(totals).subspan(plane * components, components));
  });
  combine_totals(mesh.comm(), Reduction::sum, totals);

  Slice slice{field.name(), field.element().components, {axis_of(domain, axis, positions)}, {}, {mesh.shared_comm()}};
  const int blocks = domain.root_count() / domain.blocks[axis];
  for (const Total& total : totals) slice.values.push_back(total.real(Reduction::sum) / blocks);
  return slice;
}

void write_slice(const Path& file, const Slice& slice, const FileOptions& options,
                 const std::function<std::string()>& contents) {
  std::size_t numbers = slice.components;
  for (const Slice::Axis& axis : slice.axes) numbers *= axis.number >= 0 && axis.number < 3 ? axis.positions.size() : 0;
  if (!slice.origin.comm || slice.components < 1 || numbers != slice.values.size())
    fail("cannot write '", file.string(), "': the slice's values do not match its axes and components");
  Comm& comm = *slice.origin.comm;
  comm.begin("the writing of a slice", file.native());
  comm.together([&] {
    if (comm.rank() != 0) return;
    const std::string bytes = contents();
    claim(file, options);
    replace_file(file, bytes_of(bytes));
  });
}

}  // namespace amr::detail
