// The Gray-Scott model:  ∂u/∂t = Du ∇²u − u v² + F (1 − u),  ∂v/∂t = Dv ∇²v + u v² − (F + k) v
#include <cmath>

#include <amr/kernel.hpp>

namespace gray_scott {

struct Model {
  double diffusion_u, diffusion_v, feed, kill;
};

inline double laplacian(amr::In<double, 3> f, double h) {
  return (f(-1, 0, 0) + f(1, 0, 0) + f(0, -1, 0) + f(0, 1, 0) + f(0, 0, -1) + f(0, 0, 1) - 6 * f()) / (h * h);
}

[[amr::kernel]] void step(amr::In<double, 3> u, amr::In<double, 3> v, amr::Out<double, 3> next_u,
                          amr::Out<double, 3> next_v, amr::Point<3> p, Model model, double dt) {
  const double h = p.spacing(0);
  const double reaction = u() * v() * v();
  next_u() = u() + dt * (model.diffusion_u * laplacian(u, h) - reaction + model.feed * (1 - u()));
  next_v() = v() + dt * (model.diffusion_v * laplacian(v, h) + reaction - (model.feed + model.kill) * v());
}

[[amr::tag]] amr::Tag in_pattern(amr::In<double, 3> v, double threshold) {
  if (std::abs(v()) > threshold) return amr::Tag::refine;
  return std::abs(v()) < threshold / 2 ? amr::Tag::coarsen : amr::Tag::keep;
}

}  // namespace gray_scott
