// The stress in blocks that store their medium, in a model without attenuation. It moves half as much memory.
#include "seismic/kernels/absorber.hpp"
#include "seismic/kernels/stored.hpp"

namespace seismic {

inline Medium<float> elastic_medium(In<CellModuli<float>> cell, In<Modulus<float>> yz, In<Modulus<float>> xz,
                                    In<Modulus<float>> xy) {
  return {{}, {cell()[0]}, {cell()[2]}, {cell()[4]}, {cell()[6]}, {{{yz()[0]}, {xz()[0]}, {xy()[0]}}}};
}

[[amr::kernel]] void strain_elastic(In<float> vx, In<float> vy, In<float> vz, InOut<float> xx, InOut<float> yy,
                                    InOut<float> zz, InOut<float> yz, InOut<float> xz, InOut<float> xy,
                                    In<float> lowered, In<CellModuli<float>> moduli, In<Modulus<float>> shear_yz,
                                    In<Modulus<float>> shear_xz, In<Modulus<float>> shear_xy, Out<Face<float>> x,
                                    Out<Face<float>> y, Out<Face<float>> z, Point p, float filter) {
  prepare_filter(vx, vy, vz, x, y, z, p, filter);
  strain(xx, yy, zz, yz, xz, xy,
         hooke(velocity_slopes(vx, vy, vz, lowered()), elastic_medium(moduli, shear_yz, shear_xz, shear_xy), 0));
}

template <std::size_t Count>
[[amr::kernel]] void strain_elastic_absorber(In<float> vx, In<float> vy, In<float> vz, InOut<float> xx, InOut<float> yy,
                                             InOut<float> zz, InOut<float> yz, InOut<float> xz, InOut<float> xy,
                                             InOut<std::array<float, Count>> psi, In<float> lowered,
                                             In<CellModuli<float>> moduli, In<Modulus<float>> shear_yz,
                                             In<Modulus<float>> shear_xz, In<Modulus<float>> shear_xy,
                                             Out<Face<float>> x, Out<Face<float>> y, Out<Face<float>> z, Point p,
                                             amr::Table<float> table, Profiles profiles, float filter) {
  prepare_filter(vx, vy, vz, x, y, z, p, filter);
  const Slopes<float> d = stretched(velocity_slopes(vx, vy, vz, lowered()), psi(), p, 1, table, profiles);
  strain(xx, yy, zz, yz, xz, xy, hooke(d, elastic_medium(moduli, shear_yz, shear_xz, shear_xy), 0));
}

template decltype(strain_elastic_absorber<3>) strain_elastic_absorber<3>;
template decltype(strain_elastic_absorber<9>) strain_elastic_absorber<9>;

}  // namespace seismic
