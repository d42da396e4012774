// The blocks that a checkpoint lists, and the forest that they give a mesh.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "io/archive.hpp"

namespace amr::detail {

class SavedMesh {
 public:
  /// Throws unless a mesh of `domain` can take the blocks. Its own may be smaller, but not larger.
  SavedMesh(const Archive& archive, const Domain& domain);

  /// With the checkpoint's largest edge.
  [[nodiscard]] const Domain& listed() const { return listed_; }
  [[nodiscard]] const std::vector<Leaf>& order() const { return order_; }
  /// It can be taken once.
  Forest take_forest() { return std::move(forest_); }
  [[nodiscard]] Mark mark_of(const Block& block) const;

 private:
  Forest read(const Archive& archive);
  void read_roots(const Archive& archive);
  void read_leaves(const Archive& archive);
  Forest grow_forest();
  /// The place in `order` of the saved block that holds the node.
  [[nodiscard]] std::optional<std::size_t> find(const Node& node) const;

  Domain domain_;
  Domain listed_;
  std::vector<Leaf> order_;
  std::vector<std::int8_t> marks_;                    ///< in that order
  std::vector<std::pair<Node, std::size_t>> places_;  ///< sorted
  Forest forest_;
};

}  // namespace amr::detail
