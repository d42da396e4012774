// What runs once, or seldom.
#include <algorithm>

#include <amr/app/noise.hpp>

#include "seismic/kernels/waves.hpp"

namespace seismic {

/// `planes` has the layers' rock for each plane of cells, level after level.
template <class T>
[[amr::kernel]] void fill_basin(Out<std::array<T, 2>> x, Out<std::array<T, 2>> y, Out<std::array<T, 2>> z,
                                Out<Modulus<T>> p_modulus, Out<Modulus<T>> s_modulus, Out<Modulus<T>> coupling,
                                Out<Modulus<T>> vertical, Out<Modulus<T>> shear_yz, Out<Modulus<T>> shear_xz,
                                Out<Modulus<T>> shear_xy, Point p, amr::Table<Laminate> planes, int coarsest_planes,
                                Bowl bowl, Laminate sediment, Zener<double> zener, double dt) {
  const auto rock = [&](int axis, int other) {
    const auto back = [&](int along) { return along == axis || along == other ? -1 : 0; };
    const int count = coarsest_planes << p.level();
    const Laminate& layered = planes[count - coarsest_planes + std::clamp(p.index(2) + back(2), 0, count - 1)];
    return bowl.holds(p.shifted(back(0), back(1), back(2)).position()) ? sediment : layered;
  };
  const Medium<T> medium = medium_of<T>(rock, dt / p.spacing(0), zener);
  x()[0] = medium.buoyancy[0];
  y()[0] = medium.buoyancy[1];
  z()[0] = medium.buoyancy[2];
  p_modulus() = medium.p;
  s_modulus() = medium.s;
  coupling() = medium.coupling;
  vertical() = medium.vertical;
  shear_yz() = medium.shear[0];
  shear_xz() = medium.shear[1];
  shear_xy() = medium.shear[2];
}

template <class T>
[[amr::kernel]] void shake(Out<T> v, Point p, int axis, double amplitude) {
  v() = static_cast<T>(amplitude * amr::app::noise_at({p.index(0), p.index(1), p.index(2), axis}));
}

template decltype(fill_basin<float>) fill_basin<float>;
template decltype(fill_basin<double>) fill_basin<double>;
template decltype(shake<float>) shake<float>;
template decltype(shake<double>) shake<double>;

}  // namespace seismic
