// The state of the water, and its steps in time.
#pragma once

#include <array>

#include "seismic/absorption.hpp"
#include "seismic/fields.hpp"
#include "seismic/zones.hpp"

namespace seismic {

template <class T>
class Sea {
 public:
  Sea(const Settings& settings, const Box& box, const Zones& zones);

  /// These two run with the rock's stress, and with its velocity.
  void advance_pressure(const Zones& reached, const Absorption<T>& absorber, const Fields<T>& velocity);
  void advance_flow(const Zones& reached, const Absorption<T>& absorber, Fields<T>& velocity,
                    const Fields<std::array<T, 2>>& faces);

  Field<T> pressure;
  Fields<T> flow;
  std::array<Field<std::array<T, 2>>, 2> psi;  ///< the absorber's, for the flow and for the pressure

 private:
  Field<T> stiffness_;
  Field<T> lowered_;
  Fields<T> buoyancy_;
  Fields<std::array<T, 2>> rises_;
};

extern template class Sea<float>;
extern template class Sea<double>;

}  // namespace seismic
