// ∂u/∂t = D ∇²u in the unit cube, with zero-flux (Neumann) boundary conditions.
#include <cmath>

#include <amr/kernel.hpp>

namespace diffusion {

using In = amr::In<double, 3>;
using Out = amr::Out<double, 3>;
using Point = amr::Point<3>;

struct Model {
  double diffusivity;
  double width;  ///< the standard deviation of the hot spot at time 0
};

/// The exact solution: a spreading Gaussian at the centre, and its mirror images beyond the boundaries.
double hot_spot(Point p, Model model, double t) {
  const double width = std::sqrt(model.width * model.width + 2 * model.diffusivity * t);
  const int images = static_cast<int>(std::round(8.5 * width));  // those further away are lost in rounding
  double product = 1;
  for (int axis = 0; axis < 3; ++axis) {
    double sum = 0;
    for (int image = -images; image <= images; ++image) {
      const double distance = (p.position()[axis] - 0.5 - image) / width;
      sum += std::exp(-distance * distance / 2);
    }
    product *= model.width / width * sum;
  }
  return product;
}

[[amr::kernel]] void start(Out u, Point p, Model model) { u() = hot_spot(p, model, 0); }

[[amr::kernel]] void step(In u, Out next, Point p, Model model, double dt) {
  const double h = p.spacing(0);
  const double around = u(-1, 0, 0) + u(1, 0, 0) + u(0, -1, 0) + u(0, 1, 0) + u(0, 0, -1) + u(0, 0, 1);
  next() = u() + model.diffusivity * dt / (h * h) * (around - 6 * u());
}

[[amr::sum]] double total(In u, Point p) { return u() * p.volume(); }

[[amr::max]] double peak(In u) { return u(); }

[[amr::max]] double max_error(In u, Point p, Model model, double t) { return std::abs(u() - hot_spot(p, model, t)); }

}  // namespace diffusion
