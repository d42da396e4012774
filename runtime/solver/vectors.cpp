// Fields as vectors. Their product is the integral over the volume.
#include <array>
#include <bit>
#include <cstdint>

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

template <int D>
[[amr::kernel]] void widen(Out<double, D> x, In<float, D> y) {
  x() = y();
}

template <int D>
[[amr::kernel]] void narrow(Out<float, D> x, In<double, D> y) {
  x() = static_cast<float>(y());
}

/// The bits of the greatest magnitude. As a real, a subnormal would count as zero.
template <int D>
[[amr::max]] std::int64_t largest_bits(In<double, D> x) {
  return std::bit_cast<std::int64_t>(x()) & INT64_MAX;
}

/// x y, y y, and y alone
template <int D>
[[amr::sum]] std::array<double, 3> products(In<double, D> x, In<double, D> y, Point<D> at) {
  const double weighted = y() * at.volume();
  return {x() * weighted, y() * weighted, weighted};
}

/// The product of every pair of four vectors: aa, ba, bb, ca, cb, cc, da, and so on.
template <int D>
[[amr::sum]] std::array<double, 10> gram(In<double, D> a, In<double, D> b, In<double, D> c, In<double, D> d,
                                         Point<D> at) {
  const double wa = a() * at.volume();
  const double wb = b() * at.volume();
  const double wc = c() * at.volume();
  const double wd = d() * at.volume();
  return {wa * a(), wb * a(), wb * b(), wc * a(), wc * b(), wc * c(), wd * a(), wd * b(), wd * c(), wd * d()};
}

/// x += a z and y += b q
template <int D>
[[amr::kernel]] void advance(InOut<double, D> x, In<double, D> z, double a, InOut<double, D> y, In<double, D> q,
                             double b) {
  x() += a * z();
  y() += b * q();
}

/// Adds shares of two earlier directions to the step z and its image q. Then x += length z and r -= length q.
template <int D>
[[amr::kernel]] void turn_and_advance(InOut<double, D> x, InOut<double, D> r, InOut<double, D> z, InOut<double, D> q,
                                      In<double, D> z0, In<double, D> q0, In<double, D> z1, In<double, D> q1,
                                      std::array<double, 2> shares, double length) {
  const double step = z() + (shares[0] * z0()) + (shares[1] * z1());
  const double image = q() + (shares[0] * q0()) + (shares[1] * q1());
  z() = step;
  q() = image;
  x() += length * step;
  r() -= length * image;
}

using In2 = In<double, 2>;
using In3 = In<double, 3>;
using InOut2 = InOut<double, 2>;
using InOut3 = InOut<double, 3>;
template void assign(Out<double, 2>, double);
template void assign(Out<double, 3>, double);
template void combine(Out<double, 2>, In2, In2, double, double, double);
template void combine(Out<double, 3>, In3, In3, double, double, double);
template void widen(Out<double, 2>, In<float, 2>);
template void widen(Out<double, 3>, In<float, 3>);
template void narrow(Out<float, 2>, In2);
template void narrow(Out<float, 3>, In3);
template std::int64_t largest_bits(In2);
template std::int64_t largest_bits(In3);
template std::array<double, 3> products(In2, In2, Point<2>);
template std::array<double, 3> products(In3, In3, Point<3>);
template std::array<double, 10> gram(In2, In2, In2, In2, Point<2>);
template std::array<double, 10> gram(In3, In3, In3, In3, Point<3>);
template void advance(InOut2, In2, double, InOut2, In2, double);
template void advance(InOut3, In3, double, InOut3, In3, double);
template void turn_and_advance(InOut2, InOut2, InOut2, InOut2, In2, In2, In2, In2, std::array<double, 2>, double);
template void turn_and_advance(InOut3, InOut3, InOut3, InOut3, In3, In3, In3, In3, std::array<double, 2>, double);

}  // namespace amr::detail::vectors
