// What one step needs to know of the medium at each point.
#pragma once

#include <array>

namespace seismic {

/// Each of the three Zener bodies has a memory variable, which holds the stress that it will give in the next step.
template <class T>
struct Zener {
  std::array<T, 3> decay;  ///< the share of the variable that outlasts a step
  std::array<T, 3> gain;
};

/// The stress that a difference of velocity gives in this step, and that which drives the memory variables.
template <class T>
using Modulus = std::array<T, 2>;

template <class T>
struct Medium {
  std::array<T, 3> buoyancy;  ///< on the faces
  Modulus<T> p;
  Modulus<T> s;
  Modulus<T> coupling;
  Modulus<T> vertical;
  std::array<Modulus<T>, 3> shear;  ///< on the edges
};

}  // namespace seismic
