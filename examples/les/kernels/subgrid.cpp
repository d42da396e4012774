// The eddy viscosity `km` and the eddy diffusivity `kh`, in 3D.
#include <algorithm>
#include <cmath>

#include <amr/kernel.hpp>

#include "les/kernels/fluxes.hpp"

namespace les {

/// The square of the buoyancy frequency.
inline double stratification(In<3> theta, Point<3> p, double buoyancy) {
  return buoyancy * (theta(0, 0, 1) - theta(0, 0, -1)) * (0.5 / p.spacing(2));
}

/// With Lilly's correction for stratification, and Mason and Thomson's mixing length near the ground.
[[amr::kernel]] void smagorinsky(In<3> u, In<3> v, In<3> w, In<3> theta, Out<3> km, Out<3> kh, Point<3> p,
                                 Closure closure) {
  constexpr double inverse_prandtl = 3;
  const double free = closure.smagorinsky * closure.width * p.spacing(0);
  const double bound = closure.wall_slope * p.position()[2];
  const double length2 = 1 / (1 / (free * free) + 1 / (bound * bound));
  const double rate2 = deformation(u, v, w, p) - inverse_prandtl * stratification(theta, p, closure.buoyancy);
  const double viscosity = length2 * std::sqrt(std::max(rate2, 0.0));
  km() = viscosity;
  kh() = inverse_prandtl * viscosity;
}

/// `source` is the production of the kinetic energy `tke` by shear and buoyancy, less its dissipation.
[[amr::kernel]] void deardorff(In<3> u, In<3> v, In<3> w, In<3> theta, In<3> tke, Out<3> km, Out<3> kh, Out<3> source,
                               Point<3> p, Closure closure) {
  const double width = closure.width * p.spacing(0);
  const double n2 = stratification(theta, p, closure.buoyancy);
  const double e = std::max(tke(), least_tke);
  const double neutral = std::min(width, 1.8 * p.position()[2] * (closure.wall_slope / von_karman));
  const double length = std::min(neutral, 0.76 * std::sqrt(e / std::max(n2, 1e-30)));
  const double share = length * (1 / width);
  const double viscosity = 0.1 * length * std::sqrt(e);
  const double diffusivity = (1 + 2 * share) * viscosity;
  km() = viscosity;
  kh() = diffusivity;
  source() = viscosity * deformation(u, v, w, p) - diffusivity * n2 - (0.19 + 0.51 * share) * e * std::sqrt(e) / length;
}

[[amr::kernel]] void produce(InOut<3> tke, In<3> source, double dt) {
  tke() = std::max(tke() + dt * source(), least_tke);
}

}  // namespace les
