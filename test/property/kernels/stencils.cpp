// Kernels whose footprints amrcc must infer.
#include <amr/kernel.hpp>

#include "elements.hpp"
#include "formulae.hpp"

namespace stencils {

using amr::In;
using amr::InOut;
using amr::Out;
using elements::Doubles;
using elements::Floats;
using formulae::Shape;

template <class T, int D, Shape S>
[[amr::kernel]] void stencil(In<T, D> u, Out<T, D> v) {
  v() = formulae::stencil<D, S>(u);
}

template void stencil<float, 2, Shape::box>(In<float, 2>, Out<float, 2>);
template void stencil<double, 2, Shape::centre>(In<double, 2>, Out<double, 2>);
template void stencil<double, 2, Shape::star>(In<double, 2>, Out<double, 2>);
template void stencil<double, 2, Shape::wide_star>(In<double, 2>, Out<double, 2>);
template void stencil<double, 2, Shape::wide_box>(In<double, 2>, Out<double, 2>);
template void stencil<double, 2, Shape::behind>(In<double, 2>, Out<double, 2>);
template void stencil<double, 2, Shape::ahead>(In<double, 2>, Out<double, 2>);
template void stencil<double, 2, Shape::corner>(In<double, 2>, Out<double, 2>);
template void stencil<float, 3, Shape::centre>(In<float, 3>, Out<float, 3>);
template void stencil<float, 3, Shape::wide_star>(In<float, 3>, Out<float, 3>);
template void stencil<float, 3, Shape::box>(In<float, 3>, Out<float, 3>);
template void stencil<float, 3, Shape::behind>(In<float, 3>, Out<float, 3>);
template void stencil<float, 3, Shape::ahead>(In<float, 3>, Out<float, 3>);
template void stencil<float, 3, Shape::corner>(In<float, 3>, Out<float, 3>);
template void stencil<double, 3, Shape::star>(In<double, 3>, Out<double, 3>);

template <class T, int D>
[[amr::kernel]] void per_component(In<T, D> a, InOut<T, D> u, Out<T, D> v) {
  formulae::per_component<D, std::tuple_size_v<T> - 1>(a, u, v);
}

template void per_component<Doubles, 2>(In<Doubles, 2>, InOut<Doubles, 2>, Out<Doubles, 2>);
template void per_component<Floats, 3>(In<Floats, 3>, InOut<Floats, 3>, Out<Floats, 3>);

template <class T, int D>
[[amr::kernel]] void couple(In<T, D> a, InOut<T, D> u, InOut<T, D> v, Out<T, D> w, amr::Point<D> p, unsigned salt) {
  formulae::couple<D>(a, u, v, w, p, salt);
}

template void couple<double, 2>(In<double, 2>, InOut<double, 2>, InOut<double, 2>, Out<double, 2>, amr::Point<2>,
                                unsigned);
template void couple<float, 3>(In<float, 3>, InOut<float, 3>, InOut<float, 3>, Out<float, 3>, amr::Point<3>, unsigned);

}  // namespace stencils
