// The variables of ideal MHD, in units in which the magnetic pressure is B² / 2. Nothing depends on z.
#pragma once

#include <array>

namespace mhd {

/// What a cell conserves, per unit volume. The field in the plane is kept on the faces instead.
using Conserved = std::array<double, 6>;
/// What is reconstructed. The field in the plane is the mean over a cell's two faces.
using Primitive = std::array<double, 8>;
/// The flux of each conserved variable through a face, and then that of the field along the face.
using Flux = std::array<double, 7>;

// The components of all three. Those of a vector follow each other, x first.
constexpr int rho = 0;
constexpr int momentum = 1, velocity = 1;
constexpr int energy = 4, pressure = 4;
constexpr int field_z = 5;
constexpr int field_xy = 6;

enum class Problem { orszag_tang, alfven };

}  // namespace mhd
