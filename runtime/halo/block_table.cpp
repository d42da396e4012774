#include "halo/block_table.hpp"

#include <bit>
#include <optional>

namespace amr::detail {
namespace {

class TableBuilder {
 public:
  TableBuilder(const BlockStorage& storage, const Selection& launch, const Footprint& footprint, Planner& planner)
      : storage_(&storage),
        layout_(&storage.layout()),
        launch_(&launch),
        footprint_(footprint),
        planner_(&planner),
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
    if (const auto shared = end_of_strip(block, step)) return planned = shared->pack();
    return planned = new_strip(block, step).pack();
  }

  /// The neighbour, if it is stored, at the same level and on the same rank.
  [[nodiscard]] const Block* peer_at(const Block& block, const Index& step) const {
    if (((block.jumps >> direction_number(step[0], step[1], step[2])) & 1U) != 0) return nullptr;
    const auto position = layout_->domain().neighbour(block.position, step);
    return position && layout_->owns(*position) && storage_->stores(*position) ? &layout_->block(*position) : nullptr;
  }

  /// Finds an edge or a corner in the strip of a neighbour that lies beside it.
  std::optional<StripEntry> end_of_strip(const Block& block, const Index& step) {
    for (int axis = 0; axis < 3; ++axis) {
      Index sideways{};
      sideways[axis] = step[axis];
      const Block* peer = step[axis] != 0 && sideways != step ? peer_at(block, sideways) : nullptr;
      if (peer == nullptr || !layout_->is_in(launch_->set, peer->position)) continue;
      // An inner block must not wait for a strip that needs a message.
      if (layout_->is_inner(block) && !layout_->is_inner(*peer)) continue;
      StripEntry strip = StripEntry::unpack(entry(*peer, difference(step, sideways)));
      if (step[axis] > 0) return strip;
      const int edge = layout_->domain().edge(0, layout_->level(block.position));
      const Index size = strip_beside({{}, {edge, edge, edge}}, footprint_, step).size;
      strip.offset = view_of_strip(strip, size, edge).moved(axis, edge - size[axis]).offset;
      return strip;
    }
    return std::nullopt;
  }

  StripEntry new_strip(const Block& block, const Index& step) {
    const int level = layout_->level(block.position);
    const Box strip = strip_beside(layout_->domain().region(block.position, level), footprint_, step);
    const StripEntry made{table_.strip_size, step[0] == 0, step[1] == 0};
    const std::int64_t requests = planner_->requests_made();
    planner_->evaluate(level, strip, packed(Space::target, made.offset, strip.size));
    table_.reads_far |= layout_->is_inner(block) && planner_->requests_made() > requests;
    table_.strip_size += volume(strip.size);
    return made;
  }

  const BlockStorage* storage_;
  const Layout* layout_;
  const Selection* launch_;
  Footprint footprint_;
  Planner* planner_;
  BlockTable table_;
};

}  // namespace

Box strip_beside(const Box& cells, const Footprint& footprint, const Index& step) {
  Box strip = cells;
  for (int axis = 0; axis < 3; ++axis) {
    if (step[axis] < 0) strip = strip.with(axis, cells.lower[axis] + footprint.lower[axis], -footprint.lower[axis]);
    if (step[axis] > 0) strip = strip.with(axis, cells.upper(axis), footprint.upper[axis]);
  }
  return strip;
}

View view_of_strip(const StripEntry& strip, const Index& size, int edge) {
  const int row = strip.wide_x ? edge : size[0];
  return {strip.offset, {1, row, row * (strip.wide_y ? edge : size[1])}, Space::target};
}

BlockTable plan_block_table(const BlockStorage& storage, const Selection& launch, const Footprint& footprint,
                            Planner& planner) {
  return TableBuilder(storage, launch, footprint, planner).build();
}

}  // namespace amr::detail
