// The loop over points vectorises for each of six kernels and five block edges, with both compilers.
// RUN: %generate && cd "%t"
// RUN: %gcc_kernel -fdump-tree-vect-optimized=g++.txt -c vectorised.amr.cpp
// RUN: %vectorised_in g++.txt | count 30
// RUN: %clang_kernel -Rpass=loop-vectorize -Rpass-missed=loop-vectorize -c vectorised.amr.cpp 2> clang.txt
// RUN: FileCheck "%s" --implicit-check-not="row_loop.hpp{{.*}}not vectorized" < clang.txt
// CHECK-COUNT-30: row_loop.hpp{{.*}}vectorized loop
// With --edges it does so for those alone, and for the compact loop.
// RUN: %amrcc "%s" --edges=8,128 --output some && %gcc_kernel -fdump-tree-vect-optimized=some.txt -c some/vectorised.amr.cpp
// RUN: %vectorised_in some.txt | count 18
#include <algorithm>
#include <array>
#include <cmath>

#include <amr/kernel.hpp>

using Pair = std::array<float, 2>;

[[amr::kernel]] void star(amr::In<double, 3> u, amr::Out<double, 3> v) {
  v() = u() + 0.1 * (u(-1, 0, 0) + u(1, 0, 0) + u(0, -1, 0) + u(0, 1, 0) + u(0, 0, -1) + u(0, 0, 1) - 6 * u());
}

[[amr::kernel]] void box(amr::In<float, 3> u, amr::Out<float, 3> v, amr::Point<3> p) {
  float sum = 0;
  for (int k = -1; k <= 1; ++k)
    for (int j = -1; j <= 1; ++j)
      for (int i = -1; i <= 1; ++i) sum += u(i, j, k);
  v() = sum / static_cast<float>(p.spacing(0));
}

constexpr std::array weights{1.0F, -8.0F, 0.0F, 8.0F, -1.0F};

[[amr::kernel]] void tables(amr::In<Pair, 2> u, amr::InOut<Pair, 2> v, Pair rates) {
  for (std::size_t c = 0; c < rates.size(); ++c) {
    int k = -2;
    for (const float weight : weights) v()[c] += rates[c] * weight * u.along(static_cast<int>(c), k++)[c];
  }
}

[[amr::kernel]] void branches(amr::In<float, 2> u, amr::Out<float, 2> v, amr::Point<2> p) {
  if (p.near_level_jump(2)) return;
  v() = u() > 0 ? std::sqrt(std::max(u(-1, 0), 0.0F)) : 1 / u(1, 0);
}

[[amr::sum]] double moment(amr::In<double, 2> u, amr::Point<2> p) {
  const double weight = (p.at_boundary(0, amr::Side::lower) ? 0.5 : 1) + (p.at_boundary(0, amr::Side::upper) ? 0.25 : 1);
  return weight * u() * p.position()[0] * p.volume();
}

[[amr::max]] float largest(amr::In<float, 3> u) { return std::max({u(), -u(), std::min({u(1, 0, 0), 1.0F})}); }
