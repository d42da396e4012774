// The stars at the start. Both spheres have a mass of 1, and lie around the origin.
#pragma once

#include <vector>

#include "star.hpp"

namespace collapse {

/// A uniform sphere of radius 1 at rest: about `count` points of a cubic lattice.
std::vector<Star> cold_sphere(int count);

/// No star of a Plummer sphere starts further out than this, which leaves out a hundredth of its mass.
inline constexpr double plummer_edge = 12.2;

/// A Plummer sphere with a scale radius of 1, in equilibrium. The stars come in pairs that mirror each other.
std::vector<Star> plummer_sphere(int count);

}  // namespace collapse
