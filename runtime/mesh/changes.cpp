// Each rank follows the consequences of its own marks through the forest, on whichever ranks they fall. Rises only add
// up, so the union of all ranks' is the whole answer, and no round of messages waits for another.
#include "mesh/changes.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>
#include <vector>

#include "device/cpu/threads.hpp"

namespace amr::detail {
namespace {

/// Some leaves that would drop.
struct Vote {
  std::int64_t number;  ///< of the leaf that they would become
  int level;
  int count;
};

class ChangeFinder {
 public:
  ChangeFinder(const Layout& layout, std::span<const Mark> marks, Comm& comm)
      : layout_(&layout),
        forest_(&layout.forest()),
        domain_(&layout.domain()),
        marks_(marks),
        comm_(&comm),
        has_risen_(forest_->number_limit()),
        may_drop_(marks.size(), 1) {}

  std::vector<Found> find_rises(int buffer) {
    const std::vector<Block>& blocks = layout_->blocks();
    for (std::size_t first = 0, end = 1; first < blocks.size(); first = end++) {
      if (marks_[first] != Mark::refine) continue;
      while (buffer > 0 && end < blocks.size() && marks_[end] == Mark::refine && follows(blocks[end - 1], blocks[end]))
        ++end;
      refine_row(blocks[first], static_cast<int>(end - first), buffer);
    }
    if (buffer > 0) hear_of_buffers();
    balance();

    std::vector<Found> own;
    own.reserve(risen_.size());
    for (const Leaf& leaf : risen_) own.push_back({leaf.number, leaf.level});
    std::vector<Found> all = comm_->gather(own);
    for (const Leaf& leaf : risen_) has_risen_[leaf.number] = false;
    std::erase_if(all, [&](const Found& rise) { return !note_rise(rise.number); });
    return all;
  }

  std::vector<Found> find_drops() {
    const std::vector<Block>& blocks = layout_->blocks();
    share_items(std::ssize(blocks), 20, [&](std::int64_t first, std::int64_t last) {
      for (std::int64_t slot = first; slot < last; ++slot)
        may_drop_[slot] = static_cast<std::uint8_t>(may_drop_[slot] != 0 && would_drop(blocks[slot]));
    });
    std::vector<Vote> votes;
    for (const Block& block : blocks)
      if (may_drop_[block.slot] != 0) add_vote(block, votes);

    std::vector<Found> drops;
    std::map<std::int64_t, int> counts;  // of the families that several ranks share
    for (const auto& [number, level, count] : comm_->gather(votes)) {
      const int needed = domain_->depth(level) > 0 ? domain_->children() : 1;
      const int total = count == needed ? count : counts[number] += count;
      if (total == needed) drops.push_back({number, level});
    }
    return drops;
  }

 private:
  static bool follows(const Block& a, const Block& b) {
    return a.level == b.level && difference(b.position, a.position) == Index{1, 0, 0};
  }

  /// Returns whether that is news.
  bool note_rise(std::int64_t number) {
    if (has_risen_[number]) return false;
    has_risen_[number] = true;
    return true;
  }
  void rise(const Leaf& leaf) {
    if (note_rise(leaf.number)) risen_.push_back(leaf);
  }

  /// `count` blocks along x are marked.
  void refine_row(const Block& first, int count, int buffer) {
    const int target = std::min(first.level + 1, domain_->levels - 1);
    const Node node = domain_->node_of(first);
    if (buffer == 0) return first.level < target ? rise(forest_->leaf_of(node, forest_->find(node))) : void();
    Box nodes{node.position, {count, 1, 1}};
    for (int axis = 0; axis < domain_->cut_axes(); ++axis) {
      const int reach = std::min(buffer, domain_->nodes(axis, node.depth));
      nodes = nodes.with(axis, nodes.lower[axis] - reach, nodes.size[axis] + (2 * reach));
    }
    forest_->for_each_leaf_in(node.depth, nodes, [&](const Leaf& leaf) {
      if (leaf.level < target) rise(leaf);
      if (leaf.level != target) return;
      if (const Block* own = layout_->own_block(leaf.number))
        may_drop_[own->slot] = 0;
      else
        kept_elsewhere_.emplace(leaf.number, domain_->node_of(leaf));
    });
  }

  void hear_of_buffers() {
    Parcels parcels;
    for (const auto& [number, node] : kept_elsewhere_) {
      std::vector<std::byte>& parcel = parcels[layout_->owner(node)];
      const auto bytes = std::as_bytes(std::span(&number, 1));
      parcel.insert(parcel.end(), bytes.begin(), bytes.end());
    }
    for (const auto& [rank, bytes] : comm_->deliver(std::move(parcels)))
      for (std::size_t at = 0; at < bytes.size(); at += sizeof(std::int64_t)) {
        std::int64_t number = 0;
        std::memcpy(&number, &bytes[at], sizeof number);
        may_drop_[layout_->own_block(number)->slot] = 0;
      }
  }

  /// Raises the blocks that the one-level rule drags along.
  void balance() {
    for (std::size_t next = 0; next < risen_.size();) {
      const Leaf leaf = risen_[next++];  // the list grows meanwhile
      if (const Block* own = layout_->own_block(leaf.number); own != nullptr && own->interfaces == 0) continue;
      const Node node = domain_->node_of(leaf);
      const Forest::Around around = forest_->around(node);
      for (int direction = domain_->first_direction(), left = domain_->directions(); left > 0; ++direction, --left)
        if (const Found& other = around[direction]; other.number >= 0 && other.level < leaf.level)
          rise(forest_->leaf_of(domain_->neighbour(node, direction_offset(direction)).value_or(node), other));
    }
  }

  /// With the block itself. A root has none.
  template <class Visit>
  void for_each_own_sibling(const Block& block, Visit visit) const {
    for (int corner = 0; domain_->depth(block.level) > 0 && corner < domain_->children(); ++corner) {
      const auto step = [&](int axis) { return (has(corner, axis) ? 1 : 0) - (block.position[axis] & 1); };
      if (const Block* sibling = layout_->peer(block, direction_number(step(0), step(1), step(2)))) visit(*sibling);
    }
  }

  [[nodiscard]] bool would_drop(const Block& block) const {
    if (marks_[block.slot] != Mark::coarsen || block.level == 0) return false;
    bool may_merge = true;
    for_each_own_sibling(block, [&](const Block& sibling) { may_merge &= marks_[sibling.slot] == Mark::coarsen; });
    if (!may_merge) return false;
    const Forest::Around around = forest_->around(domain_->node_of(block));
    return std::ranges::none_of(
        std::span(around).subspan(domain_->first_direction(), domain_->directions()), [&](const Found& other) {
          return other.level > block.level || (other.level == block.level && has_risen_[other.number]);
        });
  }

  /// The first of this rank's siblings speaks for them, if they all would drop.
  void add_vote(const Block& block, std::vector<Vote>& votes) const {
    const Node node = domain_->node_of(block);
    if (node.depth == 0) return votes.push_back({forest_->find(node).number, block.level, 1});
    int count = 0;
    bool speaks = true;
    for_each_own_sibling(block, [&](const Block& sibling) {
      speaks &= may_drop_[sibling.slot] != 0 && (count > 0 || &sibling == &block);
      ++count;
    });
    if (speaks) votes.push_back({forest_->find(ancestor(node, node.depth - 1)).number, block.level, count});
  }

  const Layout* layout_;
  const Forest* forest_;
  const Domain* domain_;
  std::span<const Mark> marks_;
  Comm* comm_;
  std::vector<Leaf> risen_;             ///< because of this rank's marks
  std::vector<bool> has_risen_;         ///< by number
  std::vector<std::uint8_t> may_drop_;  ///< by slot
  std::map<std::int64_t, Node> kept_elsewhere_;
};

}  // namespace

Changes find_changes(const Layout& layout, std::span<const Mark> marks, const RegridOptions& options, Comm& comm) {
  ChangeFinder finder(layout, marks, comm);
  Changes changes{finder.find_rises(options.buffer), {}};
  if (options.coarsen) changes.drops = finder.find_drops();
  return changes;
}

}  // namespace amr::detail
