// docs/files.md describes the layout.
#include "io/snapshot.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "fail.hpp"
#include "io/listing.hpp"
#include "mesh/curve.hpp"

namespace amr::detail {
namespace {

constexpr int snapshot_version = 2;
/// VTK's mark for a cell that is not drawn. The one for a refined cell hides nothing in some readers.
constexpr std::uint8_t hidden_cell = 32;

/// An array's name is that of its dataset, where a slash would open a group. So it becomes a division slash.
std::vector<std::string> array_names(std::span<FieldState* const> fields) {
  std::vector<std::string> names;
  for (const FieldState* field : fields) {
    std::string name;
    for (const char letter : field->name()) name += letter == '/' ? "\u2215" : std::string(1, letter);
    if (name.empty() || name == "." || name == "vtkGhostType" || name.find('\0') != std::string::npos)
      fail("snapshot: VTK cannot take the name of ", field->label());
    if (std::ranges::count(names, name) > 0) fail("snapshot: two fields have the name '", field->name(), "'");
    names.push_back(name);
  }
  return names;
}

std::string vtk_level(int level) { return text("/VTKHDF/Level", level); }

void outline_domain(hdf5::Outline& outline, const Domain& domain, double time) {
  outline_snapshot(outline, time);
  if (!domain.layers) {
    outline.set("/VTKHDF", "Type", std::string("OverlappingAMR"));
    outline.set("/VTKHDF", "Origin", domain.lower);
  }
  const auto axes = static_cast<std::size_t>(domain.dimensions);
  outline.set("/amrcc", "blocks", std::span(domain.blocks.data(), axes));
  outline.set("/amrcc", "block_cells", std::array{domain.edge(0, 0)});
  outline.set("/amrcc", "max_block_cells", std::array{1 << domain.max_edge_log2});
  outline.set("/amrcc", "levels", std::array{domain.levels});
  outline.set("/amrcc", "lower", std::span(domain.lower.data(), axes));
  outline.set("/amrcc", "upper", std::span(domain.upper.data(), axes));
  outline.set("/amrcc", "periodic", std::span(domain.periodic.data(), axes));
}

/// The leaves of that level, and the blocks that it would have where finer ones lie.
std::vector<Leaf> blocks_at(const Forest& forest, int level) {
  std::vector<Leaf> blocks;
  const auto add = [&](const Leaf& node) {
    if (node.level >= level) blocks.push_back({node.position, level});
  };
  follow_curve(forest, {}, add, forest.domain().depth(level));
  return blocks;
}

void outline_level(hdf5::Outline& outline, const Domain& domain, int level, std::int64_t blocks) {
  if (domain.layers) {
    outline.datasets.push_back({text("/levels/Level", level, "/AMRBox"), number_type_of<std::int32_t>, {blocks, 6}});
    outline.datasets.push_back({text("/levels/Level", level, "/covered"), number_type_of<std::uint8_t>, {blocks}});
    return;
  }
  const std::string group = vtk_level(level);
  for (const char* kind : {"/CellData", "/PointData", "/FieldData"}) outline.groups.push_back(group + kind);
  // 2D is a slab of one cell, as thick at every level.
  const double along_z = domain.dimensions == 3 ? domain.spacing(2, level) : domain.spacing(0, domain.levels - 1);
  outline.set(group, "Spacing", std::array{domain.spacing(0, level), domain.spacing(1, level), along_z});
  outline.datasets.push_back({group + "/AMRBox", number_type_of<std::int32_t>, {blocks, 6}});
  outline.datasets.push_back(
      {group + "/CellData/vtkGhostType", number_type_of<std::uint8_t>, {blocks * volume(domain.block_size(level))}});
}

hdf5::Outline::Dataset array_of(std::string path, Element element, std::int64_t points) {
  return {std::move(path), hdf5::type_of(element),
          element.components == 1 ? hdf5::Shape{points} : hdf5::Shape{points, element.components}};
}

/// Gives each cell of a block the mean of its face or edge values or, for integers, the one with the lowest index.
template <class S>
void average_onto_cells(const std::byte* staggered, const Index& cells, Axes nodal, int components, std::byte* means) {
  const View from = interleaved(Space::source, 0, closed_size(cells, nodal), components);
  std::vector<std::int64_t> corners{0};
  for (int axis = 0; axis < 3 && std::is_floating_point_v<S>; ++axis)
    for (std::size_t count = has(nodal, axis) ? corners.size() : 0, at = 0; at < count; ++at)
      corners.push_back(corners[at] + from.stride[axis]);
  auto* to = reinterpret_cast<S*>(means);
  for (int k = 0; k < cells[2]; ++k)
    for (int j = 0; j < cells[1]; ++j) {
      const S* row = reinterpret_cast<const S*>(staggered) + from.moved({0, j, k}).offset;
      for (int i = 0; i < cells[0] * components; ++i) {
        S sum = 0;
        for (const std::int64_t corner : corners) sum += row[i + corner];
        *to++ = sum / static_cast<S>(corners.size());
      }
    }
}

}  // namespace

void outline_snapshot(hdf5::Outline& outline, double time) {
  outline.groups = {"/VTKHDF", "/amrcc"};
  // Later versions changed nothing for these types, and ParaView 5.11 warns of them.
  outline.set("/VTKHDF", "Version", std::array<std::int64_t, 2>{1, 0});
  outline.set("/amrcc", "version", std::array{snapshot_version});
  outline.set("/amrcc", "time", std::array{time});
}

hdf5::Outline Snapshot::take(MeshState& mesh, double time, std::span<FieldState* const> fields) {
  const Domain& domain = mesh.domain();
  const std::vector<std::string> names = array_names(fields);
  hdf5::Outline outline;
  outline_domain(outline, domain, time);
  if (domain.layers) grid_.emplace(mesh.layout().forest(), outline);
  const std::size_t first_array = outline.datasets.size();
  std::vector<std::string> arrays;
  for (std::size_t number = 0; const FieldState* field : fields) {
    const std::string& group = outline.groups.emplace_back(text("/amrcc/field", number));
    const Axes nodal = field->scheme().nodal;
    const std::array<std::uint8_t, 3> flags{has(nodal, 0), has(nodal, 1), has(nodal, 2)};
    const int dimensions = field->mesh()->domain().dimensions;
    const bool on_nodes = nodal + 1 == 1U << dimensions;
    arrays.push_back((on_nodes ? "PointData/" : "CellData/") + names[number++]);
    outline.set(group, "name", field->name());
    outline.set(group, "array", arrays.back());
    outline.set(group, "sampled", std::span(flags).first(dimensions));
    if (grid_)
      outline.datasets.push_back(array_of("/VTKHDF/" + arrays.back(), field->element(), grid_->total(on_nodes)));
  }

  // Most readers crash on a file of leaf blocks alone, so a block is written at each coarser level too.
  const int levels = mesh.layout().levels_in_use().front() + 1;
  levels_.resize(levels);
  for (int number = 0; number < levels; ++number) {
    const std::vector<Leaf> order = blocks_at(mesh.layout().forest(), number);
    Level& level = levels_[number];
    const std::int64_t cells = list_boxes(mesh.layout(), number, order, outline);
    level.parts.resize(fields.size());
    for (std::size_t field = 0; field < fields.size(); ++field) {
      Part& part = level.parts[field];
      const std::int64_t points = part.take(*fields[field], number, order);
      part.for_vtk = grid_ ? first_array + field : outline.datasets.size();
      if (!grid_)
        outline.datasets.push_back(array_of(vtk_level(number) + "/" + arrays[field], part.element,
                                            part.is_on_nodes() ? points * (part.dimensions == 2 ? 2 : 1) : cells));
      if (!grid_ && (part.nodal == 0 || part.is_on_nodes())) continue;
      part.exact = outline.datasets.size();
      outline.datasets.push_back(array_of(text("/amrcc/field", field, "/Level", number), part.element, points));
    }
  }
  return outline;
}

std::int64_t Snapshot::list_boxes(const Layout& layout, int number, std::span<const Leaf> order,
                                  hdf5::Outline& outline) {
  const Domain& domain = layout.domain();
  const Listing boxes(layout, order, 0, 1);
  const auto is_covered = [&](const Leaf& block) { return layout.level(domain.node_of(block)) > number; };
  const auto own = order.subspan(boxes.first_block, boxes.excerpts.size());
  Level& level = levels_[number];
  level = {.cells = domain.block_size(number),
           .first_block = boxes.first_block,
           .first_leaf = boxes.first_block - std::ranges::count_if(order.first(boxes.first_block), is_covered),
           .dataset = outline.datasets.size(),
           .parts = std::move(level.parts)};
  outline_level(outline, domain, number, boxes.blocks);
  for (const Leaf& block : own) {
    const Box box = domain.region_of(block);
    for (int axis = 0; axis < 3; ++axis) level.boxes.insert(level.boxes.end(), {box.lower[axis], box.upper(axis) - 1});
    level.is_covered.push_back(is_covered(block));
  }
  return boxes.points;
}

std::int64_t Snapshot::Part::take(FieldState& field, int level, std::span<const Leaf> order) {
  MeshState& mesh = *field.mesh();
  *this = {field.element(), field.scheme().nodal, mesh.domain().dimensions, mesh.domain().block_size(level),
           std::move(values)};
  const Listing listing(mesh.layout(), order, nodal, element.components);
  const auto out_of_memory = [] { return "snapshot: out of memory for a copy of the fields"; };
  mesh.comm().together(explained(out_of_memory, [&] { values.resize(listing.own_points * element.bytes()); }));
  mesh.comm().or_abort(explained(out_of_memory, [&] { field.extract(listing.excerpts, values, true); }));
  return listing.points;
}

void Snapshot::Part::show(std::int64_t block, std::span<std::byte> to) const {
  const std::byte* own = &values[block * block_bytes()];
  const std::size_t bytes = is_on_nodes() ? block_bytes() : volume(cells) * element.bytes();
  if (nodal == 0 || is_on_nodes())
    std::memcpy(to.data(), own, bytes);
  else
    with_scalar_type(element,
                     [&]<class S>(S) { average_onto_cells<S>(own, cells, nodal, element.components, to.data()); });
  for (std::size_t at = bytes; at < to.size(); at += bytes) std::memcpy(&to[at], to.data(), bytes);
}

void Snapshot::write(const SharedFile& file) const {
  for (int number = 0; const Level& level : levels_) {
    file.write(level.dataset, level.first_block * 6 * std::int64_t{sizeof(std::int32_t)}, bytes_of(level.boxes));
    const std::int64_t marks = grid_ ? 1 : volume(level.cells);
    if (std::ranges::count(level.is_covered, true) > 0)  // what is never written reads as zeros
      file.write_blocks(level.dataset + 1, level.first_block * marks, std::ssize(level.is_covered), marks,
                        [&](std::int64_t block, std::byte* to) {
                          std::memset(to, level.is_covered[block] ? hidden_cell : 0, marks);
                        });
    std::vector<std::int64_t> shown;
    std::vector<Index> origins;
    for (std::int64_t block = 0; block < std::ssize(level.is_covered); ++block) {
      if (grid_ && level.is_covered[block]) continue;
      shown.push_back(block);
      origins.push_back({level.boxes[6 * block], level.boxes[(6 * block) + 2], 0});
    }
    if (grid_) grid_->write(file, number, level.first_leaf, origins);

    for (const Part& part : level.parts) {
      if (part.exact) file.write(*part.exact, level.first_block * part.block_bytes(), part.values);
      const std::int64_t point_bytes = part.element.bytes();
      const std::int64_t bytes = volume(closed_size(level.cells, part.is_on_nodes() ? 7 : 0)) * point_bytes;
      const std::int64_t first =
          grid_ ? grid_->first(part.is_on_nodes(), number, level.first_leaf) * point_bytes : level.first_block * bytes;
      if (!part.exact && bytes == part.block_bytes())
        file.write(part.for_vtk, first, part.values);
      else
        file.write_blocks(part.for_vtk, first, std::ssize(shown), bytes,
                          [&](std::int64_t block, std::byte* to) { part.show(shown[block], {to, to + bytes}); });
    }
    ++number;
  }
}

}  // namespace amr::detail
