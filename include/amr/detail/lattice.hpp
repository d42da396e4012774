// The points of a field around one block, between which particles sample and deposit.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include <amr/detail/particle_work.hpp>

namespace amr::detail {

/// A position lies between the point `first` and the next along each axis, which has these weights.
template <int D>
struct Between {
  std::int64_t first = 0;
  std::array<double, D> weight{};
};

template <int D>
class Lattice {
 public:
  AMR_DETAIL_ANYWHERE Lattice(const ParticleBlock& block, const BoxBinding& field)
      : block_(&block), has_layers_(D == 3 && block.layers > 0), is_nodal_in_layers_((field.shape.nodal & 4U) != 0) {
    start_ = field.starts[block.slot];
    std::int64_t stride = 1;
    for (int axis = 0; axis < D; ++axis) {
      const int size = field.shape.size(axis, block.cells[axis], has_layers_);
      const double centre = ((field.shape.nodal >> axis) & 1U) != 0 ? 0 : 0.5;
      origin_[axis] = block.lower[axis] + ((centre - field.shape.margin) * block.spacing[axis]);
      scale_[axis] = 1 / block.spacing[axis];
      last_[axis] = std::bit_cast<std::uint64_t>(static_cast<double>(size - 1));
      stride_[axis] = stride;
      stride *= size;
    }
  }

  [[nodiscard]] AMR_DETAIL_ANYWHERE std::int64_t stride(int axis) const { return axis == 0 ? 1 : stride_[axis]; }

  /// Returns false if the position is beyond the box. With `Nearest`, a weight of 1/2 or more selects the cell that
  /// holds the position, in layers of any height.
  template <bool Nearest>
  [[nodiscard]] AMR_DETAIL_ANYWHERE bool find(const std::array<double, D>& position, Between<D>& found) const {
    found.first = start_;
    if (!find_along<0>(position[0], found) || !find_along<1>(position[1], found)) return false;
    if constexpr (D == 3)
      return has_layers_ ? find_in_layers<Nearest>(position[2], found) : find_along<2>(position[2], found);
    return true;
  }

 private:
  template <int Axis>
  AMR_DETAIL_ANYWHERE bool find_along(double position, Between<D>& found) const {
    const double at = (position - origin_[Axis]) * scale_[Axis];
    // As unsigned integers, negative numbers and NaN lie above all others.
    if (std::bit_cast<std::uint64_t>(at) >= last_[Axis]) return false;
    const auto point = static_cast<int>(at);
    found.first += point * stride(Axis);
    found.weight[Axis] = at - point;
    return true;
  }

  template <bool Nearest>
  AMR_DETAIL_ANYWHERE bool find_in_layers(double z, Between<D>& found) const {
    if (z - z != 0) return false;
    const double* faces = block_->faces;
    z = z < faces[0] ? faces[0] : (z > faces[block_->layers] ? faces[block_->layers] : z);
    int layer = block_->layer_at(z);
    const auto point = [&](int k) { return is_nodal_in_layers_ ? faces[k] : (faces[k] + faces[k + 1]) / 2; };
    if (!Nearest && z < point(layer)) --layer;
    found.first += (layer + 1) * stride_[2];
    found.weight[2] = Nearest && !is_nodal_in_layers_ ? 0 : (z - point(layer)) / (point(layer + 1) - point(layer));
    return true;
  }

  const ParticleBlock* block_;
  bool has_layers_;
  bool is_nodal_in_layers_;
  std::int64_t start_ = 0;
  std::array<double, D> origin_{};
  std::array<double, D> scale_{};
  std::array<std::uint64_t, D> last_{};
  std::array<std::int64_t, D> stride_{};
};

/// Where the CPU adds the amounts of one field.
struct Sink {
  double* values;
  std::int64_t stride;

  /// Comes before the parts of an amount, and returns whether they are wanted.
  static bool expects(int /*component*/, double /*amount*/) { return true; }
  void add(int component, std::int64_t point, double part) const { values[(component * stride) + point] += part; }
};

}  // namespace amr::detail
