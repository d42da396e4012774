#pragma once

#include <array>
#include <functional>
#include <memory>

#include <amr/mesh.hpp>

namespace amr {

namespace detail {
class RegionState;
}

/// A fixed set of a mesh's blocks, which stays the same through regrids. Fields and launches can be confined to it. It
/// is cheap to copy, and may outlive its mesh.
template <int D>
class Region {
 public:
  using Block = std::array<int, D>;

  /// Calls `contains` once for each block of the mesh. That function must give the same answers on every rank.
  Region(const Mesh<D>& mesh, const std::function<bool(const Block&)>& contains);

  [[nodiscard]] bool contains(const Block& block) const;
  [[nodiscard]] int block_count() const;

 private:
  friend struct detail::Internals;
  [[nodiscard]] const std::shared_ptr<detail::RegionState>& state() const;

  std::shared_ptr<detail::RegionState> state_;
};

extern template class Region<2>;
extern template class Region<3>;

}  // namespace amr
