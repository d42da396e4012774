#include "halo/block_table.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <utility>

#include <amr/detail/cuda/work.hpp>

#include "device/cpu/threads.hpp"
#include "fail.hpp"
#include "halo/planner.hpp"

namespace amr::detail {
namespace {

/// Larger blocks gain little, and their task's scratch would leave the cache.
constexpr int largest_edge_in_family = 32;

struct Family {
  std::array<const Block*, 4> members;
  int count;
};

/// Each step shares the blocks among threads.
class TableBuilder {
 public:
  TableBuilder(const BlockStorage& storage, const HaloRequest& request)
      : storage_(&storage),
        layout_(&storage.layout()),
        launch_(request.launch),
        blocks_(request.launch->blocks.host()),
        footprint_(request.footprint),
        leaves_boundaries_(request.leaves_boundaries),
        entries_(layout_->blocks().size() * std::popcount(footprint_.directions)),
        own_buffers_(blocks_.size()),
        offsets_(blocks_.size() + 1) {}

  HaloBufferPlan build(Backend& backend, const Supply& supply, const HaloBufferPlan* earlier) {
    for_each_block([&](std::int64_t number) { find_peers(number); });
    std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());

    HaloBufferPlan made{.plan = {}, .table = {}, .size = offsets_.back(), .launch = launch_->set};
    made.filled.resize(parts_for(std::ssize(blocks_)));
    made.filled_by_block.resize(blocks_.size());
    const auto write = [&](JobWriter& writer, int part, std::int64_t first, std::int64_t last) {
      std::vector<HaloBufferPlan::Filled>& filled = made.filled[part];
      std::size_t count = 0;
      for (std::int64_t number = first; number < last; ++number) count += std::popcount(own_buffers_[number]);
      filled.reserve(count);  // spans point into it
      for (std::int64_t number = first; number < last; ++number) {
        const std::size_t before = filled.size();
        plan_buffers(number, Planner(writer, supply), writer, earlier, part, filled);
        made.filled_by_block[number] = std::span(filled).subspan(before);
      }
    };
    made.plan = {backend, write_jobs(std::ssize(blocks_), write), supply};
    made.reads_far = reads_far_;

    if (has_diagonals(footprint_)) for_each_block([&](std::int64_t number) { find_shared_ends(blocks_[number]); });
    made.table = {backend, supply[0].scheme->on_gpu ? regions() : std::move(entries_)};
    return made;
  }

 private:
  template <class Visit>
  void for_each_block(Visit visit) const {
    share_items(std::ssize(blocks_), 10, [&](std::int64_t first, std::int64_t last) {
      for (std::int64_t number = first; number < last; ++number) visit(number);
    });
  }
  std::int64_t& entry(const Block& block, int direction) {
    return entries_[table_place(footprint_.directions, block.slot, direction)];
  }
  [[nodiscard]] Box buffer_of(const Block& block, int direction) const {
    return halo_buffer_beside(layout_->domain().region_of(block), footprint_, direction_offset(direction));
  }
  static std::int64_t room_for(const Box& buffer) {
    constexpr std::int64_t alignment = cuda::halo_buffer_alignment;
    return (volume(buffer.size) + alignment - 1) / alignment * alignment;
  }

  /// The neighbour, if it is stored, at the same level, in the same tier and on the same rank.
  [[nodiscard]] const Block* peer_at(const Block& block, int direction) const {
    const Block* peer = layout_->peer(block, direction);
    return peer != nullptr && layout_->is_in(storage_->selection().set, *peer) && storage_->tier().holds(*peer)
               ? peer
               : nullptr;
  }

  /// An edge or a corner may lie in the halo buffer of the neighbour along this axis.
  [[nodiscard]] std::optional<std::pair<int, const Block*>> sharer(const Block& block, const Index& step) const {
    for (int axis = 0; axis < 3; ++axis) {
      Index sideways{};
      sideways[axis] = step[axis];
      if (step[axis] == 0 || sideways == step) continue;
      const Block* peer = peer_at(block, direction_number(sideways[0], sideways[1], sideways[2]));
      // An inner block must not wait for a halo buffer that needs a message.
      if (peer != nullptr && layout_->is_in(launch_->set, *peer) &&
          (!layout_->is_inner(block) || layout_->is_inner(*peer)))
        return std::pair(axis, peer);
    }
    return std::nullopt;
  }

  /// The siblings that share a face of a coarser block, or else the block alone. Their halos there are prolonged in one
  /// task of the first, since the coarse cells that each would need overlap widely.
  [[nodiscard]] Family family_at(const Block& block, int direction) const {
    const Domain& domain = layout_->domain();
    const Family alone{{&block}, 1};
    const Index step = direction_offset(direction);
    if (!has(block.interfaces, direction) || domain.depth(block.level) == 0 ||
        domain.edge(0, block.level) > largest_edge_in_family ||
        std::abs(step[0]) + std::abs(step[1]) + std::abs(step[2]) > 1)
      return alone;
    const Node node = domain.node_of(block);
    if (layout_->level(domain.neighbour(node, step).value_or(node)) > block.level) return alone;
    Family family{};
    for (int corner = 0; corner < domain.children(); ++corner) {
      const auto [x, y, z] = difference(child_of(ancestor(node, node.depth - 1), corner).position, node.position);
      if ((x * step[0]) + (y * step[1]) + (z * step[2]) != 0) continue;
      const Block* sibling = peer_at(block, direction_number(x, y, z));
      if (sibling == nullptr || layout_->is_inner(*sibling) != layout_->is_inner(block)) return alone;
      family.members[family.count++] = sibling;
    }
    return family;
  }

  void find_peers(std::int64_t number) {
    const Block& block = blocks_[number];
    for (std::uint32_t left = footprint_.directions; left != 0; left &= left - 1) {
      const int direction = std::countr_zero(left);
      if (const Block* peer = peer_at(block, direction)) {
        entry(block, direction) = storage_->selection().offset_of(*peer);
      } else if (const Family family = family_at(block, direction); family.members[0]->slot == block.slot) {
        if (sharer(block, direction_offset(direction))) continue;
        own_buffers_[number] |= 1U << direction;
        offsets_[number + 1] += family.count * room_for(buffer_of(block, direction));
      }
    }
  }

  /// The earlier plan's task for the same halo buffer, if it still holds.
  [[nodiscard]] bool repeat(const HaloBufferPlan& earlier, const Block& block, int direction, bool is_for_family,
                            std::int64_t offset, JobWriter& writer) const {
    const int slot = layout_->earlier_slot(block);
    if (slot == Slots::none) return false;
    const auto found = std::ranges::find(earlier.filled_by_block[slot], direction, &HaloBufferPlan::Filled::direction);
    if (found == earlier.filled_by_block[slot].end() || found->is_for_family != is_for_family) return false;
    const JobWriter& part = earlier.plan.part(found->part);
    const auto jobs = part.jobs().subspan(part.tasks()[found->task].first_job, part.tasks()[found->task].job_count);
    const auto is_outdated = [&](const Job& job) {
      return job.from.space == Space::source && layout_->was_vacated(job.from.offset);
    };
    if (std::ranges::any_of(jobs, is_outdated)) return false;
    writer.repeat(jobs, offset - found->offset, earlier.plan.list().scratch_size);
    return true;
  }

  void plan_buffers(std::int64_t number, Planner planner, JobWriter& writer, const HaloBufferPlan* earlier, int part,
                    std::vector<HaloBufferPlan::Filled>& filled) {
    const Block& block = blocks_[number];
    const Domain& domain = layout_->domain();
    std::int64_t next = offsets_[number];
    for (std::uint32_t left = own_buffers_[number]; left != 0; left &= left - 1) {
      const int direction = std::countr_zero(left);
      const Index step = direction_offset(direction);
      const Box buffer = buffer_of(block, direction);
      const std::int64_t offset = next;
      const Family family = family_at(block, direction);
      std::array<std::pair<Index, View>, 4> parts{};
      for (int member = 0; member < family.count; ++member, next += room_for(buffer)) {
        entry(*family.members[member], direction) = HaloBufferEntry{next, step[0] == 0, step[1] == 0}.pack();
        parts[member] = {buffer_of(*family.members[member], direction).lower, packed(Space::target, next, buffer.size)};
      }
      if (leaves_boundaries_ && !domain.neighbour(domain.node_of(block), step)) continue;

      const std::int64_t requests = writer.requests_made();
      const std::int64_t tasks = std::ssize(writer.tasks());
      if (earlier == nullptr || !repeat(*earlier, block, direction, family.count > 1, offset, writer)) {
        Box all = buffer;
        for (int axis = 0; axis < 3; ++axis) all.size[axis] += parts[family.count - 1].first[axis] - all.lower[axis];
        if (family.count > 1)
          planner.evaluate_in_parts(block.level, all, buffer.size, std::span(parts).first(family.count));
        else
          planner.evaluate(block.level, buffer, parts[0].second);
      }
      if (writer.requests_made() > requests) {
        if (layout_->is_inner(block)) reads_far_ = true;
      } else if (std::ssize(writer.tasks()) == tasks + 1) {
        filled.push_back({direction, family.count > 1, part, tasks, offset});
      }
    }
  }

  /// Requires a direction without a peer. It reads only entries of halo buffers that blocks have of their own.
  HaloBufferEntry buffer_at(const Block& block, const Index& step) {
    const auto shared = sharer(block, step);
    if (!shared) return HaloBufferEntry::unpack(entry(block, direction_number(step[0], step[1], step[2])));
    const auto [axis, peer] = *shared;
    Index rest = step;
    rest[axis] = 0;
    HaloBufferEntry buffer = buffer_at(*peer, rest);
    if (step[axis] > 0) return buffer;
    const int edge = layout_->domain().edge(0, block.level);
    const Index size = halo_buffer_beside({{}, {edge, edge, edge}}, footprint_, step).size;
    buffer.offset = view_of_halo_buffer(buffer, size, edge).moved(axis, edge - size[axis]).offset;
    return buffer;
  }

  void find_shared_ends(const Block& block) {
    for (std::uint32_t left = footprint_.directions; left != 0; left &= left - 1) {
      const int direction = std::countr_zero(left);
      const Index step = direction_offset(direction);
      if (peer_at(block, direction) == nullptr && sharer(block, step))
        entry(block, direction) = buffer_at(block, step).pack();
    }
  }

  /// The entries in the form that a GPU reads. A direction that the footprint lacks leads back into the block.
  std::vector<std::int64_t> regions() {
    const Domain& domain = layout_->domain();
    const int columns = cuda::table_columns(domain.dimensions);
    std::vector<std::int64_t> regions(layout_->blocks().size() * columns);
    for_each_block([&](std::int64_t number) {
      const Block& block = blocks_[number];
      const Box cells{{}, domain.block_size(block.level)};
      const int edge = cells.size[0];
      for (int column = 0; column < columns; ++column) {
        const int direction = own_direction - (columns / 2) + column;
        const Index step = direction_offset(direction);
        const std::int64_t found =
            has(footprint_.directions, direction) ? entry(block, direction) : storage_->selection().offset_of(block);
        const Box box = found < 0 ? halo_buffer_beside(cells, footprint_, step)
                                  : Box{{step[0] * edge, step[1] * edge, step[2] * cells.size[2]}, cells.size};
        const View view = view_of_halo_buffer(
            found < 0 ? HaloBufferEntry::unpack(found) : HaloBufferEntry{found, true, true}, box.size, edge);
        if (view.offset >= cuda::Region::most_origin / 2)
          fail("a field on a GPU may have 2^34 cells at most on each rank");
        const cuda::Region region{view.moved(difference({}, box.lower)).offset, found < 0, view.stride[1],
                                  domain.dimensions == 3 ? view.stride[2] / view.stride[1] : 1};
        regions[(std::int64_t{block.slot} * columns) + column] = region.pack();
      }
    });
    return regions;
  }

  const BlockStorage* storage_;
  const Layout* layout_;
  const Selection* launch_;
  std::span<const Block> blocks_;
  Footprint footprint_;
  bool leaves_boundaries_;
  std::vector<std::int64_t> entries_;
  // These go by a block's place in the launch.
  std::vector<std::uint32_t> own_buffers_;  ///< directions
  std::vector<std::int64_t> offsets_;       ///< of its first halo buffer
  std::atomic<bool> reads_far_ = false;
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

HaloBufferPlan plan_halo_buffers(Backend& backend, const BlockStorage& storage, const Supply& supply,
                                 const HaloRequest& request, const HaloBufferPlan* earlier) {
  return TableBuilder(storage, request).build(backend, supply, earlier);
}

}  // namespace amr::detail
