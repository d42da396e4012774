#include "halo/block_table.hpp"

#include <bit>
#include <optional>

#include <amr/detail/cuda/work.hpp>

#include "fail.hpp"

namespace amr::detail {
namespace {

class TableBuilder {
 public:
  TableBuilder(const BlockStorage& storage, const Selection& launch, const Footprint& footprint, Planner& planner,
               bool leaves_boundaries)
      : storage_(&storage),
        layout_(&storage.layout()),
        launch_(&launch),
        footprint_(footprint),
        planner_(&planner),
        leaves_boundaries_(leaves_boundaries),
        table_{std::vector(layout_->blocks().size() * std::popcount(footprint.directions), unplanned), 0} {}

  BlockTable build() && {
    for (const Block& block : launch_->blocks.host())
      for (std::uint32_t left = footprint_.directions; left != 0; left &= left - 1)
        entry(block, direction_offset(std::countr_zero(left)));
    return std::move(table_);
  }

 private:
  static constexpr std::int64_t unplanned = INT64_MAX;

  std::int64_t entry(const Block& block, const Index& step) {
    const int direction = direction_number(step[0], step[1], step[2]);
    std::int64_t& planned = table_.entries[table_place(footprint_.directions, block.slot, direction)];
    if (planned != unplanned) return planned;
    if (const Block* peer = peer_at(block, step)) return planned = storage_->selection().offset_of(*peer);
    if (const auto shared = end_of_halo_buffer(block, step)) return planned = shared->pack();
    return planned = new_halo_buffer(block, step).pack();
  }

  /// The neighbour, if it is stored, at the same level and on the same rank.
  [[nodiscard]] const Block* peer_at(const Block& block, const Index& step) const {
    if (((block.interfaces >> direction_number(step[0], step[1], step[2])) & 1U) != 0) return nullptr;
    const auto position = layout_->domain().neighbour(block.position, step);
    return position && layout_->owns(*position) && storage_->stores(*position) ? &layout_->block(*position) : nullptr;
  }

  /// Finds an edge or a corner in the halo buffer of a neighbour that lies beside it.
  std::optional<HaloBufferEntry> end_of_halo_buffer(const Block& block, const Index& step) {
    for (int axis = 0; axis < 3; ++axis) {
      Index sideways{};
      sideways[axis] = step[axis];
      const Block* peer = step[axis] != 0 && sideways != step ? peer_at(block, sideways) : nullptr;
      if (peer == nullptr || !layout_->is_in(launch_->set, peer->position)) continue;
      // An inner block must not wait for a halo buffer that needs a message.
      if (layout_->is_inner(block) && !layout_->is_inner(*peer)) continue;
      HaloBufferEntry halo_buffer = HaloBufferEntry::unpack(entry(*peer, difference(step, sideways)));
      if (step[axis] > 0) return halo_buffer;
      const int edge = layout_->domain().edge(0, layout_->level(block.position));
      const Index size = halo_buffer_beside({{}, {edge, edge, edge}}, footprint_, step).size;
      halo_buffer.offset = view_of_halo_buffer(halo_buffer, size, edge).moved(axis, edge - size[axis]).offset;
      return halo_buffer;
    }
    return std::nullopt;
  }

  HaloBufferEntry new_halo_buffer(const Block& block, const Index& step) {
    const int level = layout_->level(block.position);
    const Box halo_buffer = halo_buffer_beside(layout_->domain().region(block.position, level), footprint_, step);
    const HaloBufferEntry made{table_.halo_buffer_size, step[0] == 0, step[1] == 0};
    const std::int64_t requests = planner_->requests_made();
    if (!leaves_boundaries_ || layout_->domain().neighbour(block.position, step))
      planner_->evaluate(level, halo_buffer, packed(Space::target, made.offset, halo_buffer.size));
    table_.reads_far |= layout_->is_inner(block) && planner_->requests_made() > requests;
    table_.halo_buffer_size += (volume(halo_buffer.size) + cuda::halo_buffer_alignment - 1) /
                               cuda::halo_buffer_alignment * cuda::halo_buffer_alignment;
    return made;
  }

  const BlockStorage* storage_;
  const Layout* layout_;
  const Selection* launch_;
  Footprint footprint_;
  Planner* planner_;
  bool leaves_boundaries_;
  BlockTable table_;
};

}  // namespace

Box halo_buffer_beside(const Box& cells, const Footprint& footprint, const Index& step) {
  Box halo_buffer = cells;
  for (int axis = 0; axis < 3; ++axis) {
    if (step[axis] < 0)
      halo_buffer = halo_buffer.with(axis, cells.lower[axis] + footprint.lower[axis], -footprint.lower[axis]);
    if (step[axis] > 0) halo_buffer = halo_buffer.with(axis, cells.upper(axis), footprint.upper[axis]);
  }
  return halo_buffer;
}

View view_of_halo_buffer(const HaloBufferEntry& halo_buffer, const Index& size, int edge) {
  const int row = halo_buffer.wide_x ? edge : size[0];
  return {halo_buffer.offset, {1, row, row * (halo_buffer.wide_y ? edge : size[1])}, Space::target};
}

BlockTable plan_block_table(const BlockStorage& storage, const Selection& launch, const Footprint& footprint,
                            Planner& planner, bool leaves_boundaries) {
  return TableBuilder(storage, launch, footprint, planner, leaves_boundaries).build();
}

std::vector<std::int64_t> regions_of(std::span<const std::int64_t> entries, const BlockStorage& storage,
                                     const Selection& launch, const Footprint& footprint) {
  const Domain& domain = storage.domain();
  const int columns = cuda::table_columns(domain.dimensions);
  std::vector<std::int64_t> regions(storage.layout().blocks().size() * columns);
  for (const Block& block : launch.blocks.host()) {
    const Box cells{{}, domain.region(block.position, storage.layout().level(block.position)).size};
    const int edge = cells.size[0];
    for (int column = 0; column < columns; ++column) {
      const int direction = own_direction - (columns / 2) + column;
      const Index step = direction_offset(direction);
      const std::int64_t entry = ((footprint.directions >> direction) & 1U) != 0
                                     ? entries[table_place(footprint.directions, block.slot, direction)]
                                     : storage.selection().offset_of(block);
      const Box box = entry < 0 ? halo_buffer_beside(cells, footprint, step)
                                : Box{{step[0] * edge, step[1] * edge, step[2] * edge}, cells.size};
      const View view = view_of_halo_buffer(
          entry < 0 ? HaloBufferEntry::unpack(entry) : HaloBufferEntry{entry, true, true}, box.size, edge);
      if (view.offset >= cuda::Region::most_origin / 2)
        fail("a field on a GPU may have 2^34 cells at most on each rank");
      const cuda::Region region{view.moved(difference({}, box.lower)).offset, entry < 0, view.stride[1],
                                domain.dimensions == 3 ? view.stride[2] / view.stride[1] : 1};
      regions[(std::int64_t{block.slot} * columns) + column] = region.pack();
    }
  }
  return regions;
}

}  // namespace amr::detail
