#pragma once

#include <span>
#include <vector>

#include <amr/detail/geometry.hpp>

namespace amr::detail {

/// The heights of the layers of a mesh, and of their mirror images beyond the bottom and the top.
class Layers {
 public:
  /// Requires two rising faces or more.
  explicit Layers(std::span<const double> faces);

  [[nodiscard]] int count() const { return static_cast<int>(faces_.size()) - 1 - (2 * ghost_layers); }
  [[nodiscard]] std::span<const double> faces() const { return std::span(faces_).subspan(ghost_layers, count() + 1); }
  [[nodiscard]] const std::vector<double>& faces_with_ghosts() const { return faces_; }

  // These take ghost layers too.
  [[nodiscard]] double height(int k) const { return faces_[ghost_layers + k + 1] - faces_[ghost_layers + k]; }
  /// Of the lower face, or else of the centre.
  [[nodiscard]] double position(int k, bool is_nodal) const {
    return faces_[ghost_layers + k] + (is_nodal ? 0 : 0.5 * height(k));
  }

  /// What a point stands for in an integral: its layer, or for a face half of each layer beside it.
  [[nodiscard]] double extent(int k, bool is_nodal) const {
    return is_nodal ? ((k > 0 ? height(k - 1) : 0) + (k < count() ? height(k) : 0)) / 2 : height(k);
  }
  /// The layer that holds a height, or else the nearest.
  [[nodiscard]] int at(double z) const;

 private:
  std::vector<double> faces_;
};

}  // namespace amr::detail
