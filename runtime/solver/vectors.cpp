// Fields as vectors. Their product is the integral over the volume.
#include <array>

#include <amr/kernel.hpp>

namespace amr::detail::vectors {

template <int D>
[[amr::kernel]] void assign(Out<double, D> x, double value) {
  x() = value;
}

/// x = a y + b z + c
template <int D>
[[amr::kernel]] void combine(Out<double, D> x, In<double, D> y, In<double, D> z, double a, double b, double c) {
  x() = (a * y()) + (b * z()) + c;
}

/// x y, y y, and y alone
template <int D>
[[amr::sum]] std::array<double, 3> products(In<double, D> x, In<double, D> y, Point<D> at) {
  const double weighted = y() * at.volume();
  return {x() * weighted, y() * weighted, weighted};
}

/// x += a z and y += b q. Returns the new y y.
template <int D>
[[amr::sum]] double advance(InOut<double, D> x, In<double, D> z, double a, InOut<double, D> y, In<double, D> q,
                            double b, Point<D> at) {
  x() += a * z();
  y() += b * q();
  return y() * y() * at.volume();
}

template void assign(Out<double, 2>, double);
template void assign(Out<double, 3>, double);
template void combine(Out<double, 2>, In<double, 2>, In<double, 2>, double, double, double);
template void combine(Out<double, 3>, In<double, 3>, In<double, 3>, double, double, double);
template std::array<double, 3> products(In<double, 2>, In<double, 2>, Point<2>);
template std::array<double, 3> products(In<double, 3>, In<double, 3>, Point<3>);
template double advance(InOut<double, 2>, In<double, 2>, double, InOut<double, 2>, In<double, 2>, double, Point<2>);
template double advance(InOut<double, 3>, In<double, 3>, double, InOut<double, 3>, In<double, 3>, double, Point<3>);

}  // namespace amr::detail::vectors
