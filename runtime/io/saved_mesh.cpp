#include "io/saved_mesh.hpp"

#include <algorithm>
#include <bit>

namespace amr::detail {
namespace {

std::string as_list(const Dataset& dataset) {
  std::string list;
  const auto append = [&](const auto& numbers) {
    for (const auto number : numbers) list += (list.empty() ? "" : ", ") + exact_text(number);
  };
  if (dataset.type == number_type_of<double>) append(numbers_of<double>(dataset));
  if (dataset.type == number_type_of<int>) append(numbers_of<int>(dataset));
  if (dataset.type == number_type_of<bool>) append(numbers_of<std::uint8_t>(dataset));
  return dataset.shape[0] == 1 ? list : "{" + list + "}";
}

void require_mesh(bool is_valid) {
  if (!is_valid) refuse_as_altered("its blocks do not form a mesh");
}

}  // namespace

SavedMesh::SavedMesh(const Archive& archive, const Domain& domain)
    : domain_(domain), listed_(domain), forest_(read(archive)) {}

Forest SavedMesh::read(const Archive& archive) {
  if (archive.reader().has("/mesh/layers") != (domain_.layers != nullptr))
    fail("it is of another mesh, which has ", domain_.layers ? "no layers" : "layers");
  for (const Dataset& own : describe_domain(domain_))
    if (const Dataset saved = archive.dataset(own.path); saved.contents != own.contents)
      fail("it is of another mesh: its '", own.path.substr(own.path.rfind('/') + 1), "' is ", as_list(saved),
           ", but this mesh's is ", as_list(own));
  archive.version() == 1 ? read_roots(archive) : read_leaves(archive);
  for (const Leaf& leaf : order_) {
    require_mesh(leaf.level >= 0 && leaf.level < domain_.levels);
    const std::int8_t mark = marks_[places_.size()];
    require_mesh(mark >= 0 && static_cast<Mark>(mark) <= Mark::refine);
    const Node node = listed_.node_of(leaf);
    for (int axis = 0; axis < 3; ++axis)
      require_mesh(node.position[axis] >= 0 && node.position[axis] < listed_.nodes(axis, node.depth));
    if (node.depth > domain_.depth(leaf.level))
      fail("its blocks have split at a max_block_cells of ", 1 << listed_.max_edge_log2, ", but this mesh's is ",
           1 << domain_.max_edge_log2, ". It may be the same or smaller");
    places_.emplace_back(node, places_.size());
  }
  std::ranges::sort(places_);
  require_mesh(std::ranges::adjacent_find(places_, {}, &std::pair<Node, std::size_t>::first) == places_.end());
  return grow_forest();
}

/// In version 1 no block splits, and levels and marks go by the number of the root.
void SavedMesh::read_roots(const Archive& archive) {
  listed_.max_edge_log2 = Domain().max_edge_log2;
  const int count = domain_.root_count();
  const auto levels = archive.numbers<std::int8_t>("/mesh/block_levels", count);
  const auto marks = archive.numbers<std::int8_t>("/mesh/marks", count);
  for (const int root : archive.numbers<int>("/mesh/order", count)) {
    require_mesh(root >= 0 && root < count);
    order_.push_back({domain_.root(root).position, levels[root]});
    marks_.push_back(marks[root]);
  }
}

void SavedMesh::read_leaves(const Archive& archive) {
  const int edge = archive.numbers<int>("/mesh/max_block_cells", 1)[0];
  require_mesh(edge >= domain_.edge(0, 0) && std::has_single_bit(static_cast<unsigned>(edge)));
  listed_.max_edge_log2 = std::countr_zero(static_cast<unsigned>(edge));
  const std::int64_t count = archive.dataset("/mesh/block_levels").shape[0];
  const auto positions = archive.numbers<int>("/mesh/block_positions", count * domain_.dimensions);
  marks_ = archive.numbers<std::int8_t>("/mesh/marks", count);
  for (auto next = positions.begin();
       const std::int8_t level : archive.numbers<std::int8_t>("/mesh/block_levels", count)) {
    order_.push_back({{}, level});
    next = std::ranges::copy_n(next, domain_.dimensions, order_.back().position.begin()).in;
  }
}

Forest SavedMesh::grow_forest() {
  std::size_t split_nodes = 0;
  Forest forest(domain_, [&](const Node& node) {
    if (const auto place = find(node)) return order_[*place].level;
    require_mesh(node.depth < listed_.greatest_depth() && ++split_nodes < order_.size());
    return domain_.levels - 1;
  });
  for (const Leaf& leaf : order_) {
    const Node node = listed_.node_of(leaf);
    require_mesh(node.depth == 0 || !find(ancestor(node, node.depth - 1)));
  }
  forest.for_each_leaf([&](const Leaf& leaf) {
    const Forest::Around around = forest.around(domain_.node_of(leaf));
    for (const Found& other : std::span(around).subspan(domain_.first_direction(), domain_.directions()))
      require_mesh(other.number < 0 || other.level + 1 >= leaf.level);
  });
  return forest;
}

std::optional<std::size_t> SavedMesh::find(const Node& node) const {
  for (int depth = std::min(node.depth, listed_.greatest_depth()); depth >= 0; --depth) {
    const auto found = std::ranges::lower_bound(places_, std::pair(ancestor(node, depth), std::size_t{0}));
    if (found != places_.end() && found->first == ancestor(node, depth)) return found->second;
  }
  return std::nullopt;
}

Mark SavedMesh::mark_of(const Block& block) const {
  return static_cast<Mark>(marks_[find(domain_.node_of(block)).value_or(0)]);
}

}  // namespace amr::detail
