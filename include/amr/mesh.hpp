#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <utility>

#include <amr/device.hpp>
#include <amr/error.hpp>
#include <amr/ranks.hpp>

namespace amr {

namespace detail {

class MeshState;
struct Internals;

/// As a function, it would crash GCC 12 where a mesh is a member with an initializer.
template <int D>
inline constexpr std::array<double, D> ones = [] {
  std::array<double, D> result{};
  result.fill(1);
  return result;
}();

}  // namespace detail

template <int D>
struct MeshOptions {
  std::array<int, D> blocks{};  ///< along each axis, fixed for the run
  int block_cells = 8;          ///< along a block's edge at level 0: a power of two, at least 4
  int levels = 1;
  int start_level = 0;
  std::array<double, D> lower{};
  std::array<double, D> upper = detail::ones<D>;
  std::array<bool, D> periodic{};
  Device device = Device::automatic;
  /// A block that is refined doubles its edge until that has this many cells, and then splits into 2^D blocks. It is a
  /// power of two. The default grows to `block_cells` if that is larger.
  int max_block_cells = D == 3 ? 64 : 256;
};

struct RegridOptions {
  int buffer = 0;       ///< how many blocks around one marked `refine` rise with it
  bool coarsen = true;  ///< false ignores the marks to coarsen, so that a loop that builds the first mesh ends
};

/// A fixed grid of blocks, each at its own level. It can be moved but not copied, and its fields may outlive it.
template <int D>
class Mesh {
  static_assert(D == 2 || D == 3, "a mesh has 2 or 3 dimensions");

 public:
  using Block = std::array<int, D>;

  /// Under a launcher, its blocks are shared among all ranks, or among those of `communicator`.
  explicit Mesh(const MeshOptions<D>& options);
  Mesh(const MeshOptions<D>& options, Communicator communicator);
  Mesh(Mesh&&) noexcept = default;
  Mesh& operator=(Mesh&&) noexcept = default;
  Mesh(const Mesh&) = delete;
  Mesh& operator=(const Mesh&) = delete;
  ~Mesh() = default;

  /// As given to the constructor.
  [[nodiscard]] const MeshOptions<D>& options() const { return options_; }
  /// The size of the whole domain at `level`.
  [[nodiscard]] std::array<int, D> cells(int level) const;
  [[nodiscard]] double spacing(int axis, int level) const;
  /// The finest in that root.
  [[nodiscard]] int level(const Block& block) const;
  /// Of the block that holds the position. All ranks call it together.
  [[nodiscard]] int level_at(const std::array<double, D>& position) const;
  /// The blocks that hold cells, on all ranks. There are more of them than roots once some have split.
  [[nodiscard]] std::int64_t block_count() const;
  /// The cells of all blocks, each at its present level.
  [[nodiscard]] std::int64_t leaf_cells() const;

  /// These mark a block for the next `regrid`, as a tag does.
  void refine(const Block& block);
  void coarsen(const Block& block);
  /// Marks just the block that holds the position. All ranks call it together.
  void refine_at(const std::array<double, D>& position);
  /// Moves marked blocks by one level, with every field, and clears the marks. Returns whether a level changed.
  bool regrid(const RegridOptions& options = {});

  /// `cpu` or `cuda`.
  [[nodiscard]] Device device() const;
  /// Waits until the device has done all that was asked of it. Only a clock needs this, since results wait by
  /// themselves.
  void synchronize() const;

 private:
  friend struct detail::Internals;
  Mesh(const MeshOptions<D>& options, std::shared_ptr<detail::MeshState> state)
      : options_(options), state_(std::move(state)) {}
  [[nodiscard]] const std::shared_ptr<detail::MeshState>& state() const;

  MeshOptions<D> options_;
  std::shared_ptr<detail::MeshState> state_;  ///< shared with the fields
};

extern template class Mesh<2>;
extern template class Mesh<3>;

}  // namespace amr
