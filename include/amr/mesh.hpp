#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include <amr/device.hpp>
#include <amr/error.hpp>
#include <amr/ranks.hpp>

namespace amr {

namespace detail {

class MeshState;
struct Internals;

/// This is a variable because a function would crash GCC 12 where a mesh is a member with an initializer.
template <int D>
inline constexpr std::array<double, D> ones = [] {
  std::array<double, D> result{};
  result.fill(1);
  return result;
}();

}  // namespace detail

template <int D>
struct MeshOptions {
  std::array<int, D> blocks{};  ///< the number of root blocks along each axis, which is fixed for the run
  int block_cells = 8;          ///< cells along a block's edge at level 0: a power of two, at least 4
  int levels = 1;
  int start_level = 0;            ///< the level at which all blocks start
  std::array<double, D> lower{};  ///< `lower` and `upper` are the corners of the domain
  std::array<double, D> upper = detail::ones<D>;
  std::array<bool, D> periodic{};
  Device device = Device::automatic;
  /// A block that is refined doubles its edge until that has this many cells, and then splits into 2^D blocks. It is a
  /// power of two. The default grows to `block_cells` if that is larger.
  int max_block_cells = D == 3 ? 64 : 256;
  /// The rising heights of the faces of 1 to 1,024 layers, for a 3D mesh that is refined along x and y only. They take
  /// the place of the last entries of `lower` and `upper`.
  std::vector<double> layers = std::vector<double>(0);  // with {}, GCC 12 crashes on a mesh that is a class's member
};

struct RegridOptions {
  /// The number of layers of blocks that are refined around each block that is marked `refine`.
  int buffer = 0;
  /// If false, marks to coarsen are ignored. A loop that builds the initial mesh needs that in order to end.
  bool coarsen = true;
};

/// A fixed grid of root blocks, each of which can be refined and split. It can be moved but not copied, and its fields
/// may outlive it.
template <int D>
class Mesh {
  static_assert(D == 2 || D == 3, "a mesh has 2 or 3 dimensions");

 public:
  using Block = std::array<int, D>;

  /// Under MPI, the blocks are distributed over all ranks, or over those of `communicator`.
  explicit Mesh(const MeshOptions<D>& options);
  Mesh(const MeshOptions<D>& options, Communicator communicator);
  Mesh(Mesh&&) noexcept = default;
  Mesh& operator=(Mesh&&) noexcept = default;
  Mesh(const Mesh&) = delete;
  Mesh& operator=(const Mesh&) = delete;
  ~Mesh() = default;

  /// Returns the options of the constructor. With layers, `lower` and `upper` end in their lowest and highest face.
  [[nodiscard]] const MeshOptions<D>& options() const { return options_; }
  /// Returns the number of cells across the whole domain at `level`.
  [[nodiscard]] std::array<int, D> cells(int level) const;
  /// Throws for the axis of layers that differ in height.
  [[nodiscard]] double spacing(int axis, int level) const;
  /// Returns the finest level in a root.
  [[nodiscard]] int level(const Block& block) const;
  /// Returns the level of the block that holds a position.
  [[nodiscard]] int level_at(const std::array<double, D>& position) const;
  /// Returns the number of leaf blocks on all ranks, which exceeds that of the roots once some have split.
  [[nodiscard]] std::int64_t block_count() const;
  /// Returns the total number of cells in all blocks, each at its present level.
  [[nodiscard]] std::int64_t leaf_cells() const;

  /// These return the 2D mesh of a layered one, which always has the same blocks, levels and owners. Marks on either
  /// count for both, and so does a regrid.
  [[nodiscard]] const Mesh<2>& surface() const
    requires(D == 3);
  [[nodiscard]] Mesh<2>& surface()
    requires(D == 3);

  /// These mark all blocks of a root for the next `regrid`, as a tag function does.
  void refine(const Block& block);
  void coarsen(const Block& block);
  /// Marks just the block that holds the position. All ranks call it together.
  void refine_at(const std::array<double, D>& position);
  /// Refines or coarsens the marked blocks by one level, moves every field to the new mesh, and clears the marks.
  /// Returns whether any block changed its level.
  bool regrid(const RegridOptions& options = {});

  /// Returns the device that was chosen, which is `cpu` or `cuda`.
  [[nodiscard]] Device device() const;
  /// Waits until the device has finished all its work. This is needed only before reading a clock, because a call that
  /// needs a result waits for it.
  void synchronize() const;

 private:
  friend struct detail::Internals;
  friend class Mesh<5 - D>;
  Mesh(const MeshOptions<D>& options, std::shared_ptr<detail::MeshState> state);
  [[nodiscard]] const std::shared_ptr<detail::MeshState>& state() const;

  MeshOptions<D> options_;
  std::shared_ptr<detail::MeshState> state_;  ///< shared with the fields
  std::unique_ptr<Mesh<2>> surface_;
};

extern template class Mesh<2>;
extern template class Mesh<3>;

}  // namespace amr
