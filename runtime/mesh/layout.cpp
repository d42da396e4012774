#include "mesh/layout.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "device/cpu/threads.hpp"

namespace amr::detail {
namespace {

LevelGrid make_grid(const Domain& domain, int level, int depth, const ForestView* forest, Fault* fault) {
  LevelGrid grid{level, domain.edge_log2(0, level, depth), {}, domain.periodic, domain.lower, {}, forest, fault};
  for (int axis = 0; axis < 3; ++axis) {
    grid.cells[axis] = domain.cells(axis, level);
    grid.spacing[axis] = domain.spacing(axis, level);
  }
  return grid;
}

}  // namespace

/// A block before it has a slot.
struct Layout::Entry {
  [[nodiscard]] auto key() const {
    return std::tuple(is_on_border, -block.level, block.position[2], block.position[1], block.position[0]);
  }

  Block block;
  int earlier_slot;
  bool is_on_border;
};

Layout::Layout(Backend& backend, Assignment assignment, const Layout* earlier)
    : forest_(std::move(assignment.forest)),
      forest_on_device_(forest_.mirror(backend)),
      owner_(std::move(assignment.owner)),
      rank_(assignment.rank),
      sets_border_apart_(assignment.sets_border_apart && is_shared()),
      fault_(backend.allocate(sizeof(Fault))),
      slots_(forest_.number_limit()) {
  for (const int levels_up : {0, 1})
    for (int level = 0; level < domain().levels; ++level)
      grids_.push_back(make_grid(domain(), level, domain().depth(level - levels_up),
                                 forest_on_device_.view.device().data(), reinterpret_cast<Fault*>(fault_.get())));
  if (domain().is_layered(2)) {
    faces_ = {backend, domain().layers->faces_with_ghosts()};
    for (LevelGrid& grid : grids_) {
      grid.layers = domain().layers->count();
      grid.per_layer = ~0U / grid.layers;
      grid.faces = faces_.device().data() + ghost_layers;
    }
  }
  for (int level = domain().levels - 1; level >= 0; --level)
    if (forest_.leaves_at(level) > 0) levels_in_use_.push_back(level);
  order_blocks(backend, assignment.own, earlier);
  find_upper_sides(backend);
}

bool Layout::owns(const Node& node) const {
  const Found found = forest_.find(node);
  return forest_.is_split(node, found) ? owner(node) == rank_ : own_block(found.number) != nullptr;
}

Fault Layout::take_fault(Backend& backend) const {
  Fault fault{};
  backend.fetch(fault_.get(), std::as_writable_bytes(std::span(&fault, 1)));
  const Fault none{};
  if (fault.guard != 0) backend.refresh(fault_, std::as_bytes(std::span(&none, 1)));
  return fault;
}

/// Whether this rank has the leaves of `other` that touch the block from which `step` leads there.
bool Layout::owns_all_beside(const Found& other, bool is_split, const Index& step) const {
  if (!is_split) return slots_.at(other.number) != Slots::none;
  for (int corner = 0; corner < domain().children(); ++corner) {
    const auto faces_away = [&](int axis) { return step[axis] == (has(corner, axis) ? 1 : -1); };
    if (!faces_away(0) && !faces_away(1) && !faces_away(2) &&
        slots_.at(forest_.view().child(other, corner).number) == Slots::none)
      return false;
  }
  return true;
}

Layout::Entry Layout::describe(const Leaf& leaf, const Layout* earlier, std::span<int> peers) const {
  const Node node = domain().node_of(leaf);
  Entry entry{{0, leaf.position, leaf.level, 0, 0}, Slots::none, false};
  const Forest::Around around = forest_.around(node);
  for (int direction = domain().first_direction(); int& peer : peers) {
    const Found& other = around[direction];
    peer = other.level == leaf.level ? slots_.at(other.number) : Slots::none;
    if (other.number >= 0 && peer == Slots::none) {
      entry.block.interfaces |= static_cast<unsigned>(other.level != leaf.level) << direction;
      entry.is_on_border |=
          sets_border_apart_ && !owns_all_beside(other, forest_.is_split(node, other), direction_offset(direction));
    }
    ++direction;
  }
  if (const Block* same = earlier != nullptr ? earlier->own_block(node) : nullptr;
      same != nullptr && same->level == leaf.level)
    entry.earlier_slot = same->slot;
  return entry;
}

// Until the order is known, a block's place in `own` stands for its slot.
void Layout::order_blocks(Backend& backend, std::span<const Leaf> own, const Layout* earlier) {
  const std::size_t directions = domain().directions();
  for (int place = 0; const Leaf& leaf : own) slots_.set(leaf.number, place++);
  std::vector<Entry> entries(own.size());
  std::vector<int> peers(own.size() * directions);
  share_items(std::ssize(own), 100, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t place = first; place < last; ++place)
      entries[place] = describe(own[place], earlier, std::span(peers).subspan(place * directions, directions));
  });

  // The blocks that stay are in order already.
  std::vector<int> staying(earlier != nullptr ? earlier->blocks().size() : 0, Slots::none);
  std::vector<int> arriving;
  for (int place = 0; const Entry& entry : entries) {
    if (earlier != nullptr && entry.earlier_slot != Slots::none &&
        (entry.earlier_slot >= earlier->inner_blocks_) == entry.is_on_border)
      staying[entry.earlier_slot] = place++;
    else
      arriving.push_back(place++);
  }
  std::erase(staying, Slots::none);
  const auto key = [&](int place) { return entries[place].key(); };
  std::ranges::sort(arriving, {}, key);
  std::vector<int> order(own.size());
  std::ranges::merge(staying, arriving, order.begin(), {}, key, key);

  std::vector<Block> blocks;
  blocks.reserve(own.size());
  for (const int place : order) {
    Entry& entry = entries[place];
    slots_.set(own[place].number, entry.block.slot = static_cast<int>(blocks.size()));
    blocks.push_back(entry.block);
    earlier_slots_.push_back(entry.earlier_slot);
    inner_blocks_ += entry.is_on_border ? 0 : 1;
  }
  peers_.resize(peers.size());
  share_items(std::ssize(own), 20, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t slot = first; slot < last; ++slot)
      std::ranges::transform(std::span(peers).subspan(order[slot] * directions, directions), &peers_[slot * directions],
                             [&](int place) { return place == Slots::none ? place : entries[place].block.slot; });
  });
  place_blocks(blocks, earlier);
  whole_.blocks = {backend, std::move(blocks)};

  for (std::span<const Block> left = this->blocks(); !left.empty();) {
    const Block& first = left.front();
    const auto is_alike = [&](const Block& block) {
      return block.level == first.level && is_inner(block) == is_inner(first);
    };
    const auto count = static_cast<std::size_t>(std::ranges::partition_point(left, is_alike) - left.begin());
    whole_.cell_work.push_back({&grids_[first.level], whole_.blocks.device().subspan(first.slot, count)});
    if (is_inner(first)) whole_.inner_runs = whole_.cell_work.size();
    left = left.subspan(count);
  }
}

void Layout::place_blocks(std::span<Block> blocks, const Layout* earlier) {
  const std::span<const Block> before = earlier != nullptr ? earlier->blocks() : std::span<const Block>();
  std::vector<std::int64_t> cells_at(domain().levels);
  for (int level = 0; level < domain().levels; ++level) cells_at[level] = volume(domain().block_size(level));
  const auto cells_of = [&](const Block& block) { return cells_at[block.level]; };
  std::vector<Stretch> stretches;
  stretches.reserve(blocks.size());
  std::vector<bool> stays(before.size());
  for (const Block& block : blocks) {
    const int slot = earlier_slot(block);
    stretches.push_back({slot != Slots::none ? before[slot].offset : Stretch::nowhere, cells_of(block)});
    if (slot != Slots::none) stays[slot] = true;
  }
  std::vector<Stretch> vacated;
  for (const Block& block : before)
    if (!stays[block.slot]) vacated.push_back({block.offset, cells_of(block)});
  allocator_ = allocate_blocks(stretches, earlier != nullptr ? earlier->allocator_ : BlockAllocator{}, vacated);
  whole_.room = allocator_.size;
  for (Block& block : blocks) {
    block.offset = stretches[block.slot].offset;
    whole_.cells += stretches[block.slot].size;
  }
  if (!keeps_places()) return;
  was_vacated_.resize((whole_.room >> least_cells_log2()) + 1);
  for (const auto& [offset, size] : vacated)
    std::fill_n(was_vacated_.begin() + (offset >> least_cells_log2()), size >> least_cells_log2(), true);
}

bool Layout::has_upper_side(const Node& leaf, Axes sides) const {
  Index step{};
  for (int axis = 0; axis < 3; ++axis)
    step[axis] = has(sides, axis) && !domain().lies_at(leaf, axis, Side::upper) ? 1 : 0;
  return step == Index{} || level(domain().neighbour(leaf, step).value_or(leaf)) < level(leaf);
}

void Layout::find_upper_sides(Backend& backend) {
  const int kinds = 1 << domain().dimensions;
  std::vector<std::uint8_t> has_sides(blocks().size());
  share_items(std::ssize(blocks()), 30, [&](std::int64_t first, std::int64_t last) {
    for (const Block& block : std::span(blocks()).subspan(first, last - first)) {
      const Node node = domain().node_of(block);
      if (block.interfaces == 0 && !domain().touches_boundary(node)) continue;
      Axes inside = 0;
      for (int axis = 0; axis < 3; ++axis) inside |= domain().lies_at(node, axis, Side::upper) ? 0 : 1U << axis;
      for (int sides = 1; sides < kinds; ++sides)
        if (const Axes steps = sides & inside;
            steps == 0 || has(block.interfaces, direction_number(has(steps, 0), has(steps, 1), has(steps, 2))))
          has_sides[block.slot] |= has_upper_side(node, sides) ? 1U << sides : 0;
    }
  });
  std::vector<std::vector<Block>> groups(static_cast<std::size_t>(kinds) * domain().levels);
  for (const Block& block : blocks())
    for (unsigned left = has_sides[block.slot]; left != 0; left &= left - 1)
      groups[(block.level * kinds) + std::countr_zero(left)].push_back(block);
  for (int sides = 1; sides < kinds; ++sides)
    for (const int used : levels_in_use_)
      if (std::vector<Block>& group = groups[(used * kinds) + sides]; is_shared() || !group.empty())
        whole_.upper_side_groups.push_back({static_cast<Axes>(sides), &grid(used), {backend, std::move(group)}});
}

}  // namespace amr::detail
