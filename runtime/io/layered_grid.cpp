#include "io/layered_grid.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "halo/storage.hpp"

namespace amr::detail {
namespace {

constexpr std::byte vtk_voxel{11};
constexpr int cell_corners = 8;
enum GridDataset : std::uint8_t { corner_positions, corners_of_cells, ends_of_cells, cell_types };

}  // namespace

LayeredGrid::LayeredGrid(const Forest& forest, hdf5::Outline& outline)
    : domain_(forest.domain()), datasets_(outline.datasets.size()) {
  for (int level = 0; level < domain_.levels; ++level) leaves_.push_back(forest.leaves_at(level));
  const std::int64_t cells = total(false);
  has_wide_ids_ = cell_corners * cells > std::numeric_limits<std::int32_t>::max();
  const NumberType id = has_wide_ids_ ? number_type_of<std::int64_t> : number_type_of<std::int32_t>;
  outline.set("/VTKHDF", "Type", std::string("UnstructuredGrid"));
  outline.groups.insert(outline.groups.end(), {"/VTKHDF/CellData", "/VTKHDF/PointData", "/VTKHDF/FieldData"});
  outline.datasets.push_back({"/VTKHDF/Points", number_type_of<double>, {total(true), 3}});
  outline.datasets.push_back({"/VTKHDF/Connectivity", id, {cell_corners * cells}});
  outline.datasets.push_back({"/VTKHDF/Offsets", id, {cells + 1}});
  outline.datasets.push_back({"/VTKHDF/Types", number_type_of<std::uint8_t>, {cells}});
  outline.datasets.push_back(hdf5::dataset_of<std::int64_t>("/VTKHDF/NumberOfPoints", std::array{total(true)}));
  outline.datasets.push_back(hdf5::dataset_of<std::int64_t>("/VTKHDF/NumberOfCells", std::array{cells}));
  outline.datasets.push_back(
      hdf5::dataset_of<std::int64_t>("/VTKHDF/NumberOfConnectivityIds", std::array{cell_corners * cells}));
  outline.datasets.push_back(hdf5::dataset_of<double>("/levels/layers", domain_.layers->faces()));
}

std::int64_t LayeredGrid::in_block(bool corners, int level) const {
  return volume(closed_size(domain_.block_size(level), corners ? 7 : 0));
}

std::int64_t LayeredGrid::first(bool of_corners, int level, std::int64_t leaf) const {
  std::int64_t count = leaf > 0 ? leaf * in_block(of_corners, level) : 0;
  for (int coarser = 0; coarser < level; ++coarser) count += leaves_[coarser] * in_block(of_corners, coarser);
  return count;
}

template <class Id>
void LayeredGrid::write_cells(const SharedFile& file, int level, std::int64_t first_leaf, std::int64_t leaves) const {
  const Index cells = domain_.block_size(level);
  const View corners = packed(Space::target, 0, closed_size(cells, 7));
  const std::int64_t first_cell = first(false, level, first_leaf);
  const std::int64_t count = volume(cells);
  constexpr std::int64_t id_bytes = sizeof(Id);
  file.write_blocks(datasets_ + corners_of_cells, first_cell * cell_corners * id_bytes, leaves,
                    count * cell_corners * id_bytes, [&](std::int64_t leaf, std::byte* to) {
                      const View own{first(true, level, first_leaf + leaf), corners.stride};
                      auto* next = reinterpret_cast<Id*>(to);
                      for_each_point({{}, cells}, [&](const Index& cell) {
                        for_each_point({cell, {2, 2, 2}}, [&](const Index& corner) {
                          *next++ = static_cast<Id>(own.moved(corner).offset);
                        });
                      });
                    });
  // The zero with which they start is never written.
  file.write_blocks(datasets_ + ends_of_cells, (first_cell + 1) * id_bytes, leaves, count * id_bytes,
                    [&](std::int64_t leaf, std::byte* to) {
                      for (std::int64_t cell = 0; cell < count; ++cell)
                        reinterpret_cast<Id*>(to)[cell] =
                            static_cast<Id>(cell_corners * (first_cell + (leaf * count) + cell + 1));
                    });
  file.write_blocks(datasets_ + cell_types, first_cell, leaves, count,
                    [&](std::int64_t /*leaf*/, std::byte* to) { std::fill_n(to, count, vtk_voxel); });
}

void LayeredGrid::write(const SharedFile& file, int level, std::int64_t first_leaf,
                        std::span<const Index> origins) const {
  constexpr std::int64_t corner_bytes = 3 * sizeof(double);
  file.write_blocks(datasets_ + corner_positions, first(true, level, first_leaf) * corner_bytes, std::ssize(origins),
                    in_block(true, level) * corner_bytes, [&](std::int64_t leaf, std::byte* to) {
                      auto* next = reinterpret_cast<double*>(to);
                      for_each_point({origins[leaf], closed_size(domain_.block_size(level), 7)},
                                     [&](const Index& corner) {
                                       for (int axis = 0; axis < 3; ++axis)
                                         *next++ = domain_.position(axis, level, corner[axis], true);
                                     });
                    });
  has_wide_ids_ ? write_cells<std::int64_t>(file, level, first_leaf, std::ssize(origins))
                : write_cells<std::int32_t>(file, level, first_leaf, std::ssize(origins));
}

}  // namespace amr::detail
