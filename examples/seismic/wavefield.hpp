// The state of the ground, and its steps in time.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <amr/files.hpp>

#include "seismic/absorption.hpp"
#include "seismic/zones.hpp"

namespace seismic {

template <class T>
class Wavefield {
 public:
  template <class Element>
  using Field = amr::Field<Element, 3>;

  explicit Wavefield(const Settings& settings);

  /// Takes the stress across the time of step `number`, which counts from 0, and the velocity to the next.
  void step(std::int64_t number);
  void update_peak();

  amr::Mesh<3>& mesh() { return mesh_; }
  [[nodiscard]] const std::array<Field<T>, 3>& velocity() const { return velocity_; }
  /// Of the speed, in the top blocks.
  [[nodiscard]] const Field<T>& peak() const { return peak_; }
  [[nodiscard]] double mean_square_speed() const;
  std::vector<amr::Kept> kept();

 private:
  void advance_stress();
  template <class Variables>
  void advance_stress_in(const Absorbing& blocks, Field<Variables>& psi);
  void release_moment(double time);
  void advance_velocity();

  const Settings* settings_;
  Box box_;
  amr::Mesh<3> mesh_;
  Zones zones_;  ///< in the end
  Zones reached_;
  std::int64_t reached_until_ = 0;  ///< the first step that needs more
  Zener<T> zener_;
  Absorption<T> absorber_;
  std::vector<Medium<T>> planes_;
  std::vector<Medium<T>> lossless_planes_;
  std::vector<Earthquake> earthquakes_;
  amr::Sources<3> sources_;

  std::array<Field<T>, 3> velocity_;
  std::array<Field<T>, 3> normal_;
  std::array<Field<T>, 3> shear_;
  Field<std::array<T, 9>> past_normal_;
  std::array<Field<Three<T>>, 3> past_shear_;
  // For the velocity's step, and for the stress's.
  std::array<Field<std::array<T, 3>>, 2> in_sides_;
  std::array<Field<std::array<T, 9>>, 2> in_corners_;
  // The basin's medium.
  std::array<Field<std::array<T, 2>>, 3> faces_;
  std::array<Field<Modulus<T>>, 4> moduli_;
  std::array<Field<Modulus<T>>, 3> shear_moduli_;
  Field<T> peak_;
};

extern template class Wavefield<float>;
extern template class Wavefield<double>;

}  // namespace seismic
