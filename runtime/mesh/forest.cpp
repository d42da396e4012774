#include "mesh/forest.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>

namespace amr::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "the children of a node are a byte of a word");

std::int64_t words_for(std::int64_t bits) { return (bits + 63) / 64; }

void flip(std::vector<std::uint64_t>& words, std::int64_t bit) { words[bit >> 6] ^= std::uint64_t{1} << (bit & 63); }

}  // namespace

Forest::Forest(const Domain& domain, const std::function<int(const Node&)>& level_at) : Forest(domain) {
  std::vector<Node> split;
  const auto add = [&](const Node& node, std::int64_t number) {
    const int level = level_at(node);
    if (domain.depth(level) > node.depth) {
      flip(splits_, number);
      split.push_back(node);
    } else {
      ++leaves_by_level_[level];
    }
    return std::min(level, domain.last_root_level() + 1);
  };
  splits_.resize(words_for(domain.root_count()) + 1);
  root_levels_.resize(domain.root_count());
  for (int number = 0; number < domain.root_count(); ++number)
    root_levels_[number] = static_cast<std::int8_t>(add(domain.root(number), number));
  for (std::int64_t next = 64 * words_for(domain.root_count()); !split.empty();) {
    splits_.resize(words_for(next + (8 * std::ssize(split))) + 1);
    for (const Node& parent : std::exchange(split, {})) {
      for (int corner = 0; corner < domain.children(); ++corner) add(child_of(parent, corner), next + corner);
      next += 8;
    }
  }
  count_splits();
}

void Forest::count_splits() {
  splits_before_.resize(splits_.size());
  std::transform_exclusive_scan(splits_.begin(), splits_.end(), splits_before_.begin(), 0U, std::plus(),
                                [](std::uint64_t word) { return word == 0 ? 0 : std::popcount(word); });
  view_ = {domain_.blocks, domain_.last_root_level(), 64 * words_for(domain_.root_count()), root_levels_.data(),
           splits_.data(), splits_before_.data()};
}

// The bytes of all other nodes keep their order, so they are copied in long runs.
Forest Forest::changed(const Changes& changes) const {
  Forest next(domain_);
  next.root_levels_ = root_levels_;
  next.leaves_by_level_ = leaves_by_level_;
  std::vector<std::uint64_t> flipped = splits_;
  std::int64_t end = view_.first_child(number_limit() - 1);
  const auto old_bytes = static_cast<std::size_t>(end / 8);
  for (const int way : {1, -1})
    for (const auto& [number, level] : way > 0 ? changes.rises : changes.drops) {
      const bool changes_shape = domain_.depth(level + way) != domain_.depth(level);
      if (number < view_.root_bits) next.root_levels_[number] = static_cast<std::int8_t>(root_levels_[number] + way);
      next.leaves_by_level_[level] -= changes_shape && way < 0 ? domain_.children() : 1;
      next.leaves_by_level_[level + way] += changes_shape && way > 0 ? domain_.children() : 1;
      if (!changes_shape) continue;
      flip(flipped, number);
      end += std::int64_t{8} * way;
    }

  next.splits_.resize(words_for(end) + 1);
  const std::span from = std::as_bytes(std::span(flipped));
  std::byte* to = std::as_writable_bytes(std::span(next.splits_)).data();
  std::size_t copied = 0;
  const auto copy_up_to = [&](std::size_t byte) {
    to = std::ranges::copy(from.subspan(copied, byte - copied), to).out;
    copied = byte;
  };
  for (std::size_t word = 0; word < splits_.size(); ++word)
    for (std::uint64_t left = flipped[word] ^ splits_[word]; left != 0; left &= left - 1) {
      const auto number = static_cast<std::int64_t>((64 * word) + std::countr_zero(left));
      copy_up_to(view_.first_child(number) / 8);
      if (view_.is_split(number))
        ++copied;
      else
        ++to;
    }
  copy_up_to(old_bytes);
  next.count_splits();
  return next;
}

Forest Forest::surface() const {
  Forest flat(domain_.surface());
  flat.root_levels_ = root_levels_;
  flat.splits_ = splits_;
  flat.leaves_by_level_ = leaves_by_level_;
  flat.count_splits();
  return flat;
}

std::int64_t Forest::leaf_count() const { return std::reduce(leaves_by_level_.begin(), leaves_by_level_.end()); }

std::int64_t Forest::leaf_cells() const {
  std::int64_t cells = 0;
  for (int level = 0; level < domain_.levels; ++level) cells += leaves_at(level) * volume(domain_.block_size(level));
  return cells;
}

// The neighbours have 2^D parents at most, and only those are searched from their roots.
Forest::Around Forest::around(const Node& node) const {
  // What each step along each axis leads to, or -1 beyond a boundary.
  std::array<Index, 3> along{};
  for (int axis = 0; axis < 3; ++axis) {
    const int at = node.position[axis];
    const int last = domain_.nodes(axis, node.depth) - 1;
    const bool wraps = domain_.periodic[axis];
    along[axis] = {at > 0 ? at - 1 : (wraps ? last : -1), at, at < last ? at + 1 : (wraps ? 0 : -1)};
  }
  Around found;
  found.fill({-1, -1});
  if (node.depth == 0) {
    for (int k = 0; k < 3; ++k)
      for (int j = 0; j < 3; ++j)
        for (int i = 0; i < 3; ++i)
          if ((along[0][i] | along[1][j] | along[2][k]) >= 0)
            found[i + (3 * j) + (9 * k)] = find({0, {along[0][i], along[1][j], along[2][k]}});
    return found;
  }
  for (Axes upper = 0; upper < 8; ++upper) {
    // Two of the three steps along an axis share a parent.
    Index first{};
    Index end{};
    Node parent{node.depth - 1};
    for (int axis = 0; axis < 3; ++axis) {
      const int cut = 1 + (node.position[axis] & 1);
      first[axis] = has(upper, axis) ? cut : 0;
      end[axis] = has(upper, axis) ? 3 : cut;
      parent.position[axis] = along[axis][first[axis]] >> 1;
    }
    if ((parent.position[0] | parent.position[1] | parent.position[2]) < 0) continue;
    const Found holder = find(parent);
    const std::int64_t first_child = is_split(parent, holder) ? view_.first_child(holder.number) : -1;
    for (int k = first[2]; k < end[2]; ++k)
      for (int j = first[1]; j < end[1]; ++j)
        for (int i = first[0]; i < end[0]; ++i) {
          const std::int64_t number =
              first_child + (along[0][i] & 1) + (2 * (along[1][j] & 1)) + (4 * (along[2][k] & 1));
          found[i + (3 * j) + (9 * k)] =
              first_child < 0 ? holder : Found{number, holder.level + (view_.is_split(number) ? 1 : 0)};
        }
  }
  return found;
}

// A node's descendants of one depth have consecutive numbers.
int Forest::finest_level_in(const Node& root) const {
  const Found found = find(root);
  if (!is_split(root, found)) return found.level;
  int level = domain_.last_root_level();
  for (std::int64_t first = found.number, end = first + 1;
       (first = view_.first_child(first)) < (end = view_.first_child(end));)
    ++level;
  return level;
}

void Forest::for_each_leaf_in(int depth, Box nodes, const Visit& visit) const {
  for (int axis = 0; axis < 3; ++axis) {
    const int count = domain_.nodes(axis, depth);
    const int first = std::max(nodes.lower[axis], 0);
    const int end = std::min(nodes.upper(axis), count);
    if (domain_.periodic[axis] && nodes.size[axis] >= count) {
      nodes = nodes.with(axis, 0, count);
      continue;
    }
    if (domain_.periodic[axis] && first > nodes.lower[axis])
      for_each_leaf_in(depth, nodes.with(axis, count + nodes.lower[axis], -nodes.lower[axis]), visit);
    if (domain_.periodic[axis] && end < nodes.upper(axis))
      for_each_leaf_in(depth, nodes.with(axis, 0, nodes.upper(axis) - count), visit);
    nodes = nodes.with(axis, first, end - first);
  }
  const Index first = ancestor({depth, nodes.lower}, 0).position;
  const Index last = ancestor({depth, {nodes.upper(0) - 1, nodes.upper(1) - 1, nodes.upper(2) - 1}}, 0).position;
  for (int z = first[2]; z <= last[2]; ++z)
    for (int y = first[1]; y <= last[1]; ++y)
      for (int x = first[0]; x <= last[0]; ++x) descend({0, {x, y, z}}, find({0, {x, y, z}}), depth, nodes, visit);
}

void Forest::descend(const Node& node, const Found& found, int depth, const Box& nodes, const Visit& visit) const {
  if (!is_split(node, found)) return visit({node.position, found.level, found.number});
  for (int corner = 0; corner < domain_.children(); ++corner) {
    const Node child = child_of(node, corner);
    const int shift = depth - child.depth;
    const auto overlaps = [&](int axis) {
      return child.position[axis] >= nodes.lower[axis] >> shift &&
             child.position[axis] <= (nodes.upper(axis) - 1) >> shift;
    };
    if (shift < 0 || (overlaps(0) && overlaps(1) && overlaps(2)))
      descend(child, view_.child(found, corner), depth, nodes, visit);
  }
}

Forest::OnDevice Forest::mirror(Backend& backend) const {
  OnDevice made{
      {backend.mirror(std::as_bytes(std::span(root_levels_))), backend.mirror(std::as_bytes(std::span(splits_))),
       backend.mirror(std::as_bytes(std::span(splits_before_)))},
      {}};
  ForestView view = view_;
  view.root_levels = reinterpret_cast<const std::int8_t*>(made.arrays[0].get());
  view.splits = reinterpret_cast<const std::uint64_t*>(made.arrays[1].get());
  view.splits_before = reinterpret_cast<const std::uint32_t*>(made.arrays[2].get());
  made.view = {backend, {view}};
  return made;
}

}  // namespace amr::detail
