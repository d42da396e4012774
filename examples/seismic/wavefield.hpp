// The state of the rock and the sea, and its steps in time.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include <amr/files.hpp>

#include "seismic/excitation.hpp"
#include "seismic/sea.hpp"

namespace seismic {

template <class T>
class Wavefield {
 public:
  Wavefield(const Settings& settings, const Box& box);

  /// Takes the stress across the time of step `number`, which counts from 0, and the velocity to the next.
  void step(std::int64_t number);
  void update_peak();

  amr::Mesh<3>& mesh() { return mesh_; }
  [[nodiscard]] const Fields<T>& velocity() const { return velocity_; }
  [[nodiscard]] const std::optional<Sea<T>>& sea() const { return sea_; }
  [[nodiscard]] const Fields<T>* flow() const { return sea_ ? &sea_->flow : nullptr; }
  /// Of the speed, in the blocks at the ground.
  [[nodiscard]] const Field<T>& peak() const { return peak_; }
  [[nodiscard]] double mean_square_speed() const;
  std::vector<amr::Kept> kept();

 private:
  void set_boundaries();
  void advance(double time, double dt);
  void advance_stress(double time, int level);
  void advance_elastic_stress();
  template <class Variables>
  void advance_stress_in(const Absorbing& blocks, Field<Variables>& psi, const Zener<T>& zener);
  void advance_velocity(double time, double dt);
  template <class Variables>
  void advance_velocity_in(const Absorbing& blocks, Field<Variables>& psi);

  const Settings* settings_;
  const Box* box_;
  amr::Mesh<3> mesh_;
  Homes homes_;
  Zones zones_;  ///< in the end
  Zones reached_;
  std::int64_t reached_until_ = 0;     ///< the first step that needs more
  std::vector<Zener<double>> zeners_;  ///< by level
  Absorption<T> absorber_;
  std::vector<Medium<T>> planes_;
  std::vector<Medium<T>> lossless_planes_;
  Excitation<T> excitation_;

  Fields<T> velocity_;
  Fields<T> normal_;
  Fields<T> shear_;
  Field<std::array<T, 9>> past_normal_;
  Fields<Three<T>> past_shear_;
  // For the velocity's step, and for the stress's.
  std::array<Field<std::array<T, 3>>, 2> in_sides_;
  std::array<Field<std::array<T, 9>>, 2> in_corners_;
  // The stored medium.
  Fields<std::array<T, 2>> faces_;
  Field<T> lowered_;
  Field<std::array<T, 8>> moduli_;
  Fields<Modulus<T>> shear_moduli_;
  Field<T> peak_;
  std::optional<Sea<T>> sea_;
};

extern template class Wavefield<float>;
extern template class Wavefield<double>;

}  // namespace seismic
