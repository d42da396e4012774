// Neither the user's spaces nor the characters in a name change what the generated code means.
// RUN: %generate --cuda && cd "%t" && FileCheck "%s" < spelling.amr.cu
// RUN: %gcc_kernel -fsyntax-only spelling.amr.cpp
#include <amr/kernel.hpp>

constexpr int limit = 3;
// CHECK: explicit(N > ::amr_user::limit) Box()
template <int N>
struct Box {
  explicit(N > ::limit) Box() = default;
  static constexpr int limit = N;
};

// In CUDA source the user's global names lie in a namespace of their own.
// CHECK: v() = n >::amr_user::limit;
// CHECK-NEXT: v() += n > ::amr_user:: limit;
// CHECK-NEXT: v() += Box<2> ::limit;
// CHECK-NEXT: v() += (int)::amr_user::limit + decltype(Box<1>{}) ::limit;
[[amr::kernel]] void compare(amr::InOut<int, 2> v, int n) {
  v() = n >::limit;
  v() += n > :: limit;
  v() += Box<2> ::limit;
  v() += (int)::limit + decltype(Box<1>{}) ::limit;
}

template <char Mark>
[[amr::stage]] double marked(amr::In<double, 2> u, amr::Point<2> p) {
  return Mark * u() * p.index(0);
}

// CHECK: return (marked<'@'>)(u_given, amr_point_given);
[[amr::kernel]] void staged(amr::In<double, 2> u, amr::Out<double, 2> v, amr::Point<2> p) {
  v() = marked<'@'>(u, p) + marked<'@'>(u.shifted(1, 0), p.shifted(1, 0));
}
