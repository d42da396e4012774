// Flat layers, whose medium is one entry of a table for each plane.
#include "seismic/kernels/waves.hpp"

namespace seismic {

template <class T>
[[amr::kernel]] void push_bedrock(InOut<T> vx, InOut<T> vy, InOut<T> vz, In<T> xx, In<T> yy, In<T> zz, In<T> yz,
                                  In<T> xz, In<T> xy, Point p, amr::Table<Medium<T>> planes) {
  push(vx, vy, vz, stress_slopes(xx, yy, zz, yz, xz, xy), planes[p.index(2)].buoyancy);
}

template <class T>
[[amr::kernel]] void strain_bedrock(In<T> vx, In<T> vy, In<T> vz, InOut<T> xx, InOut<T> yy, InOut<T> zz, InOut<T> yz,
                                    InOut<T> xz, InOut<T> xy, InOut<std::array<T, 9>> past, InOut<Three<T>> past_yz,
                                    InOut<Three<T>> past_xz, InOut<Three<T>> past_xy, Point p,
                                    amr::Table<Medium<T>> planes, Zener<T> zener) {
  strain(xx, yy, zz, yz, xz, xy,
         relax(past, past_yz, past_xz, past_xy, velocity_slopes(vx, vy, vz), planes[p.index(2)], zener));
}

template decltype(push_bedrock<float>) push_bedrock<float>;
template decltype(push_bedrock<double>) push_bedrock<double>;
template decltype(strain_bedrock<float>) strain_bedrock<float>;
template decltype(strain_bedrock<double>) strain_bedrock<double>;

}  // namespace seismic
