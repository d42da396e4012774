#pragma once

#include <memory>
#include <set>

#include "field/mesh_state.hpp"

namespace amr::detail {

/// What an amr::Region shares with its copies and its fields. Its plans go with it.
class RegionState {
 public:
  /// Collective.
  RegionState(std::shared_ptr<MeshState> mesh, BlockSet blocks);
  RegionState(const RegionState&) = delete;
  RegionState& operator=(const RegionState&) = delete;
  RegionState(RegionState&&) = delete;
  RegionState& operator=(RegionState&&) = delete;
  ~RegionState();

  [[nodiscard]] const std::shared_ptr<MeshState>& mesh() const { return mesh_; }
  [[nodiscard]] const BlockSet& blocks() const { return blocks_; }
  [[nodiscard]] int size() const { return size_; }
  /// The same on every rank, and for no other region or field of the mesh.
  [[nodiscard]] std::int64_t number() const { return number_; }
  /// Whether it holds every block of `other`, which is null for the whole mesh.
  bool covers(const RegionState* other);

 private:
  std::shared_ptr<MeshState> mesh_;
  BlockSet blocks_;
  int size_;
  std::int64_t number_;
  std::set<std::int64_t> covered_;  ///< regions that it has been found to cover, so that a launch need not look again
};

/// Null for null, which is the whole mesh.
inline const BlockSet* blocks_of(const RegionState* region) { return region != nullptr ? &region->blocks() : nullptr; }

}  // namespace amr::detail
