// Point functions that return something: sums, extremes and tags.
#include <amr/kernel.hpp>
#include <array>
#include <cstdint>

#include "elements.hpp"
#include "formulae.hpp"

namespace reductions {

using amr::In;
using elements::Longs;

template <class T, int D>
[[amr::sum]] std::array<T, 2> total(In<T, D> u) {
  return formulae::two_reads<D>(u);
}
template std::array<double, 2> total<double, 2>(In<double, 2>);
template std::array<float, 2> total<float, 3>(In<float, 3>);

template <class T, int D>
[[amr::min]] std::array<T, 2> least(In<T, D> u) {
  return formulae::two_reads<D>(u);
}
template std::array<float, 2> least<float, 2>(In<float, 2>);
template Longs least<std::int64_t, 3>(In<std::int64_t, 3>);

template <class T, int D>
[[amr::max]] std::array<T, 2> greatest(In<T, D> u) {
  return formulae::two_reads<D>(u);
}
template std::array<int, 2> greatest<int, 2>(In<int, 2>);
template std::array<double, 2> greatest<double, 3>(In<double, 3>);

/// A sum that writes too, on fields of two types. A point that ran twice would show in `visits`.
template <int D>
[[amr::sum]] Longs tally(In<float, D> u, amr::InOut<std::int64_t, D> visits, amr::Out<float, D> v) {
  ++visits();
  v() = formulae::at<D>(u, 4, -1, 4);
  return {1, visits() % 1000};
}
template Longs tally<2>(In<float, 2>, amr::InOut<std::int64_t, 2>, amr::Out<float, 2>);
template Longs tally<3>(In<float, 3>, amr::InOut<std::int64_t, 3>, amr::Out<float, 3>);

template <int D>
[[amr::tag]] amr::Tag at_random(amr::Point<D> p, unsigned salt, unsigned rarity) {
  return static_cast<amr::Tag>(formulae::random_wish<D>(p, salt, rarity));
}
template amr::Tag at_random<2>(amr::Point<2>, unsigned, unsigned);
template amr::Tag at_random<3>(amr::Point<3>, unsigned, unsigned);

template <class T, int D>
[[amr::tag]] amr::Tag outliers(In<T, D> u, T threshold) {
  return static_cast<amr::Tag>(formulae::outlier_wish<D>(u, threshold));
}
template amr::Tag outliers<int, 2>(In<int, 2>, int);
template amr::Tag outliers<std::int64_t, 3>(In<std::int64_t, 3>, std::int64_t);

}  // namespace reductions
