#pragma once

#include <array>
#include <functional>
#include <memory>

#include <amr/mesh.hpp>

namespace amr {

namespace detail {
class RegionState;
}

/// Some of a mesh's blocks, which stay the same through regrids. A field can be confined to it, and so can a launch.
/// Copies are cheap, and it may outlive its mesh.
template <int D>
class Region {
 public:
  using Block = std::array<int, D>;

  /// Asks `contains` once about each block of the mesh. It must give every rank the same answers.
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
