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
  outline.groups = {"/VTKHDF", "/amrcc"};
  // Later versions changed nothing for this type, and ParaView 5.11 warns of them.
  outline.set("/VTKHDF", "Version", std::array<std::int64_t, 2>{1, 0});
  outline.set("/VTKHDF", "Type", std::string("OverlappingAMR"));
  outline.set("/VTKHDF", "Origin", domain.lower);
  const auto axes = static_cast<std::size_t>(domain.dimensions);
  outline.set("/amrcc", "version", std::array{snapshot_version});
  outline.set("/amrcc", "time", std::array{time});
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

/// Has `fill(block, bytes)` make each of this rank's blocks, and writes many at a time.
template <class Fill>
void write_blocks(const SharedFile& file, std::size_t dataset, std::int64_t first_block, std::int64_t blocks,
                  std::int64_t block_bytes, Fill fill) {
  const std::int64_t at_once = std::max<std::int64_t>(1, (1 << 20) / block_bytes);
  std::vector<std::byte> bytes;
  for (std::int64_t first = 0; first < blocks; first += at_once) {
    const std::int64_t count = std::min(at_once, blocks - first);
    bytes.resize(count * block_bytes);
    for (std::int64_t block = 0; block < count; ++block) fill(first + block, &bytes[block * block_bytes]);
    file.write(dataset, (first_block + first) * block_bytes, bytes);
  }
}

}  // namespace

hdf5::Outline Snapshot::take(MeshState& mesh, double time, std::span<FieldState* const> fields) {
  const Domain& domain = mesh.domain();
  const Layout& layout = mesh.layout();
  const std::vector<std::string> names = array_names(fields);
  dimensions_ = domain.dimensions;
  hdf5::Outline outline;
  outline_domain(outline, domain, time);
  for (std::size_t number = 0; number < fields.size(); ++number) {
    const std::string& group = outline.groups.emplace_back(text("/amrcc/field", number));
    const Axes nodal = fields[number]->scheme().nodal;
    const std::array<std::uint8_t, 3> flags{has(nodal, 0), has(nodal, 1), has(nodal, 2)};
    outline.set(group, "name", fields[number]->name());
    outline.set(group, "array", (is_nodal(nodal) ? "PointData/" : "CellData/") + names[number]);
    outline.set(group, "sampled", std::span(flags).first(dimensions_));
  }

  // Most readers crash on a file of leaf blocks alone, so a block is written at each coarser level too.
  const int levels = layout.levels_in_use().front() + 1;
  const auto out_of_memory = [] { return "snapshot: out of memory for a copy of the fields"; };
  levels_.resize(levels);
  parts_.resize(levels * fields.size());
  for (int level = 0; level < levels; ++level) {
    const Index cells = domain.block_size(level);
    const std::vector<Leaf> order = blocks_at(layout.forest(), level);
    const Listing boxes(layout, order, 0, 1);
    levels_[level] = {volume(cells), boxes.first_block, outline.datasets.size()};
    outline_level(outline, domain, level, boxes.blocks);
    for (const auto& [same_level, box, view] : boxes.excerpts) {
      Index block{};
      for (int axis = 0; axis < 3; ++axis) {
        levels_[level].boxes.insert(levels_[level].boxes.end(), {box.lower[axis], box.upper(axis) - 1});
        block[axis] = box.lower[axis] / cells[axis];
      }
      levels_[level].is_covered.push_back(layout.level({domain.depth(level), block}) > level);
    }

    for (std::size_t number = 0; number < fields.size(); ++number) {
      FieldState& field = *fields[number];
      Part& part = parts_[(level * fields.size()) + number];
      part = {field.element(),   field.scheme().nodal,    cells,
              boxes.first_block, outline.datasets.size(), std::move(part.values)};
      const Listing listing(layout, order, part.nodal, part.element.components);
      if (is_nodal(part.nodal)) {
        outline.datasets.push_back(array_of(vtk_level(level) + "/PointData/" + names[number], part.element,
                                            listing.points * (dimensions_ == 2 ? 2 : 1)));
      } else {
        outline.datasets.push_back(
            array_of(vtk_level(level) + "/CellData/" + names[number], part.element, boxes.points));
        if (part.nodal != 0)
          outline.datasets.push_back(
              array_of(text("/amrcc/field", number, "/Level", level), part.element, listing.points));
      }
      mesh.comm().together(
          explained(out_of_memory, [&] { part.values.resize(listing.own_points * part.element.bytes()); }));
      mesh.comm().or_abort(explained(out_of_memory, [&] { field.extract(listing.excerpts, part.values, true); }));
    }
  }
  return outline;
}

void Snapshot::write(const SharedFile& file) const {
  for (const Level& level : levels_) {
    file.write(level.dataset, level.first_block * 6 * std::int64_t{sizeof(std::int32_t)}, bytes_of(level.boxes));
    if (std::ranges::count(level.is_covered, true) == 0) continue;  // what is never written reads as zeros
    write_blocks(file, level.dataset + 1, level.first_block, std::ssize(level.is_covered), level.block_cells,
                 [&](std::int64_t block, std::byte* to) {
                   std::memset(to, level.is_covered[block] ? hidden_cell : 0, level.block_cells);
                 });
  }
  for (const Part& part : parts_) {
    const std::int64_t point_bytes = part.element.bytes();
    const std::int64_t bytes = volume(closed_size(part.cells, part.nodal)) * point_bytes;
    const std::int64_t blocks = std::ssize(part.values) / bytes;
    if (is_nodal(part.nodal) && dimensions_ == 2) {
      write_blocks(file, part.dataset, part.first_block, blocks, 2 * bytes, [&](std::int64_t block, std::byte* to) {
        for (const int layer : {0, 1}) std::memcpy(to + (layer * bytes), &part.values[block * bytes], bytes);
      });
    } else if (part.nodal == 0 || is_nodal(part.nodal)) {
      file.write(part.dataset, part.first_block * bytes, part.values);
    } else {
      file.write(part.dataset + 1, part.first_block * bytes, part.values);
      write_blocks(file, part.dataset, part.first_block, blocks, volume(part.cells) * point_bytes,
                   [&](std::int64_t block, std::byte* to) {
                     with_scalar_type(part.element, [&]<class S>(S) {
                       average_onto_cells<S>(&part.values[block * bytes], part.cells, part.nodal,
                                             part.element.components, to);
                     });
                   });
    }
  }
}

}  // namespace amr::detail
