#include "flat_les.hpp"

#include <omp.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include <amr/detail/float_mode.hpp>

namespace bench {
namespace {

using At = std::ptrdiff_t;
using Values = const double*;
constexpr std::array<At, 3> stride{1, Layer::row, Layer::plane};

double* origin(const Layer& layer) { return &layer(0, 0, 0); }
std::array<double*, 3> origins(const std::array<Layer, 3>& layers) {
  return {origin(layers[0]), origin(layers[1]), origin(layers[2])};
}

double between(Values q, At at, int axis) { return 0.5 * (q[at - stride[axis]] + q[at]); }
double slope(Values q, At at, int axis, double per_h) { return (q[at] - q[at - stride[axis]]) * per_h; }

/// Each thread takes some of the planes, a tile after another. `point(at, k, flux)` updates a point, and may call
/// `flux(number, axis)` there, or one point further along an axis if that is not -1. It gives `compute(number, at)`.
template <int Fluxes, bool Keeps>
[[gnu::flatten]] void march(int rows, auto compute, auto point) {
  const amr::detail::KernelFloatMode mode;
  const int bottom = layer_height * omp_get_thread_num() / omp_get_num_threads();
  const int top = layer_height * (omp_get_thread_num() + 1) / omp_get_num_threads();
  const At plane = Layer::row * (rows + 1);
  thread_local std::vector<double> store;
  store.resize(2 * Fluxes * plane);
  double* kept = store.data();
  for (int first = 0; first < layer_width; first += rows)
    for (int k = bottom - (Keeps ? 1 : 0); k < top; ++k) {
      const At corner = (first * Layer::row) + (k * Layer::plane);
      const auto row_of = [&](int number, int j, int z) {
        return kept + ((((z & 1) * Fluxes) + number) * plane) + (j * Layer::row);
      };
      const auto keep_row = [&](int j) {
#pragma GCC unroll 6
        for (int number = 0; number < Fluxes; ++number) {
          // Those along z are kept from the plane before.
          const int z = k + (number >= Fluxes / 2 + Fluxes % 2 ? 1 : 0);
          double* to = row_of(number, j, z);
#pragma GCC ivdep
          for (int i = 0; i < layer_width + 4; ++i)
            to[i] = compute(number, corner + ((z - k) * Layer::plane) + (j * Layer::row) + i);
        }
      };
      if constexpr (Keeps) keep_row(0);
      for (int j = 0; j < rows; ++j) {
        if constexpr (Keeps) keep_row(j + 1);
        if (k < bottom) continue;
#pragma GCC ivdep
        for (int i = 0; i < layer_width; ++i) {
          const At at = corner + (j * Layer::row) + i;
          point(at, k, [&](int number, int axis) {
            if constexpr (Keeps) return row_of(number, j + (axis == 1), k + (axis == 2))[i + (axis == 0)];
            return compute(number, at + (axis < 0 ? 0 : stride[axis]));
          });
        }
      }
    }
}

template <int Fluxes>
void sweep(FlatTuning tuning, auto compute, auto point) {
#pragma omp parallel
  tuning.keeps_fluxes ? march<Fluxes, true>(tuning.rows, compute, point)
                      : march<Fluxes, false>(tuning.rows, compute, point);
}

/// The six different pairs of axes. The last three have z.
constexpr std::array<std::array<int, 2>, 6> pairs{{{0, 0}, {0, 1}, {1, 1}, {0, 2}, {1, 2}, {2, 2}}};
/// With std::min, GCC would not unroll the loops over `a` and `b`, nor vectorise that around them.
constexpr int pair_number(int a, int b) { return a < b ? a + (b * (b + 1) / 2) : b + (a * (a + 1) / 2); }

}  // namespace

void flat_accelerate(const FlatAir& air, const les::Forces& forces, double dt, FlatTuning tuning) {
  const auto q = origins(air.velocity);
  const double per_h = 1 / air.spacing;
  // By half planes.
  std::array<double, 2 * layer_height> rates{};
  std::array<double, 2 * layer_height> soundings{};
  for (int half = 0; half < 2 * layer_height; ++half) {
    rates[half] = forces.damping.rate(0.5 * half * air.spacing);
    soundings[half] = forces.temperature.at(0.5 * half * air.spacing);
  }
  sweep<6>(
      tuning,
      [=, km = origin(air.km), viscosity = forces.viscosity](int number, At at) {
        const auto [a, b] = pairs[number];
        const double carried = between(q[b], at, a) * between(q[a], at, b);
        if (a == b) return carried - ((viscosity + km[at - stride[a]]) * (2 * slope(q[a], at, a, per_h)));
        return carried - ((viscosity + (0.5 * (between(km, at - stride[b], a) + between(km, at, a)))) *
                          (slope(q[a], at, b, per_h) + slope(q[b], at, a, per_h)));
      },
      [=, start = origins(air.start), next = origins(air.next), theta = origin(air.theta),
       pressure = origin(air.pressure)](At at, int k, auto flux) {
#pragma GCC unroll 3
        for (int a = 0; a < 3; ++a) {
          const int half = (2 * k) + (a == 2 ? 0 : 1);
          double tendency =
              forces.acceleration[a] - slope(pressure, at, a, per_h) - (rates[half] * (q[a][at] - forces.wind[a]));
#pragma GCC unroll 3
          for (int b = 0; b < 3; ++b) tendency -= (flux(pair_number(a, b), b) - flux(pair_number(a, b), -1)) * per_h;
          if (a == 2)
            tendency += forces.buoyancy * (between(theta, at, 2) - soundings[half]);
          else
            tendency +=
                (a == 0 ? 1 : -1) * forces.coriolis *
                ((0.5 * (between(q[1 - a], at, a) + between(q[1 - a], at + stride[1 - a], a))) - forces.wind[1 - a]);
          next[a][at] = start[a][at] + (dt * tendency);
        }
      });
}

void flat_transport(const FlatAir& air, const les::Transport& rules, double dt, FlatTuning tuning) {
  Values q = origin(air.theta);
  const double per_h = 1 / air.spacing;
  sweep<3>(
      tuning,
      [=, speed = origins(air.velocity), kh = origin(air.kh)](int axis, At at) {
        return (speed[axis][at] * (between(q, at, axis) - rules.background.base)) -
               ((rules.diffusivity + (rules.eddy_share * between(kh, at, axis))) * slope(q, at, axis, per_h));
      },
      [=, start = origin(air.start[0]), next = origin(air.next[0]), h = air.spacing](At at, int k, auto flux) {
        const double z = (k + 0.5) * h;
        double tendency = rules.damping.rate(z) * (rules.background.at(z) - q[at]);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) tendency -= (flux(axis, axis) - flux(axis, -1)) * per_h;
        next[at] = start[at] + (dt * tendency);
      });
}

void flat_smagorinsky(const FlatAir& air, const les::Closure& closure, FlatTuning tuning) {
  const double h = air.spacing;
  const auto point = [=, q = origins(air.velocity), theta = origin(air.theta), next = origins(air.next), per_h = 1 / h](
                         At at, int k, auto) {
    double sum = 0;
#pragma GCC unroll 6
    for (const int number : {0, 1, 3, 2, 4, 5}) {
      const int a = pairs[number][0];
      const int b = pairs[number][1];
      const auto square = [&](At there) {
        const double rate =
            a == b ? 2 * slope(q[a], there, a, per_h) : slope(q[a], there, b, per_h) + slope(q[b], there, a, per_h);
        return rate * rate;
      };
      sum += a == b ? 0.5 * square(at + stride[a])
                    : 0.25 * ((square(at) + square(at + stride[a] + stride[b])) +
                              (square(at + stride[a]) + square(at + stride[b])));
    }
    const double free = closure.smagorinsky * closure.width * h;
    const double bound = closure.wall_slope * ((k + 0.5) * h);
    const double stability = closure.buoyancy * (theta[at + stride[2]] - theta[at - stride[2]]) * (0.5 / h);
    const double viscosity =
        1 / ((1 / (free * free)) + (1 / (bound * bound))) * std::sqrt(std::max(sum - (3 * stability), 0.0));
    next[0][at] = viscosity;
    next[1][at] = 3 * viscosity;
  };
#pragma omp parallel
  march<0, false>(tuning.rows, [](int, At) { return 0.0; }, point);
}

}  // namespace bench
