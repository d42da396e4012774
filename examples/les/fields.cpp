#include "les/fields.hpp"

#include <string>

namespace les {
namespace {

using amr::Transfer;

template <int D>
Velocity<D> make_velocity(const amr::Mesh<D>& mesh, const std::string& suffix, Transfer transfer) {
  return {Field<D>(mesh, "u" + suffix, {amr::face(0), transfer}),
          Field<D>(mesh, "v" + suffix, {amr::face(1), transfer}),
          Field<D>(mesh, "w" + suffix, {D == 3 ? amr::face(2) : amr::cell, transfer})};
}

template <int D>
Scalar<D> make_scalar(const amr::Mesh<D>& mesh, const std::string& name, Transfer transfer) {
  return {{mesh, name, {.transfer = transfer}}, {mesh, name + " at the start", {.transfer = Transfer::constant}}};
}

}  // namespace

template <int D>
Fields<D>::Fields(const amr::Mesh<D>& mesh, const Settings& settings)
    : velocity(make_velocity(mesh, "", Transfer::high_order)),
      start(make_velocity(mesh, " at the start", Transfer::constant)),
      next(make_velocity(mesh, " next", Transfer::constant)),
      theta(make_scalar(mesh, "temperature", Transfer::high_order)),
      scalar(make_scalar(mesh, "scalar", Transfer::limited)),
      spare(mesh, "spare", {.transfer = Transfer::constant}),
      pressure(mesh, "pressure"),
      potential(mesh, "potential"),
      km(mesh, "eddy_viscosity", {.transfer = Transfer::limited}),
      kh(km, "eddy_diffusivity"),
      fluid(spare, "air"),
      stencil(spare, "stencil") {
  if constexpr (D == 2)
    amr::keep_divergence(velocity[0], velocity[1]);
  else
    amr::keep_divergence(velocity[0], velocity[1], velocity[2]);
  if (settings.is_moist)
    water = {make_scalar(mesh, "vapour", Transfer::limited), make_scalar(mesh, "cloud", Transfer::limited),
             make_scalar(mesh, "rain", Transfer::limited)};
  if (settings.scheme.subgrid != Subgrid::deardorff) return;
  tke = make_scalar(mesh, "tke", Transfer::limited);
  tke_source.emplace(spare, "tke source");
}

template <int D>
std::vector<amr::Kept> Fields<D>::kept() const {
  std::vector<amr::Kept> list{theta.now, scalar.now, pressure, km, kh, fluid, stencil};
  list.insert(list.end(), velocity.begin(), velocity.begin() + D);
  if (tke) list.insert(list.end(), {tke->now, *tke_source});
  if (water) list.insert(list.end(), {(*water)[0].now, (*water)[1].now, (*water)[2].now});
  return list;
}

template struct Fields<2>;
template struct Fields<3>;

}  // namespace les
