// The model of the earth as tables, and the medium that it gives each point of the grid. The host uses it too.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "seismic/kernels/laminate.hpp"

namespace seismic {

using Place = std::array<double, 3>;

inline Place moved(const Place& at, int axis, double by) {
  return {at[0] + (axis == 0 ? by : 0), at[1] + (axis == 1 ? by : 0), at[2] + (axis == 2 ? by : 0)};
}

/// Points half of the finest cell apart, so that every cell, face and edge lies under one. A sheet has a number at
/// each.
struct Lattice {
  std::array<double, 2> corner;
  double spacing;
  std::array<int, 2> points;
  bool wraps;

  [[nodiscard]] int size() const { return points[0] * points[1]; }
  [[nodiscard]] int nearest(int axis, double position) const {
    return static_cast<int>(std::floor((position - corner[axis]) / spacing + 0.5));
  }
  [[nodiscard]] int within(int axis, int index) const {
    return wraps ? (index % points[axis] + points[axis]) % points[axis] : std::clamp(index, 0, points[axis] - 1);
  }
  [[nodiscard]] int offset(int i, int j) const { return within(0, i) + points[0] * within(1, j); }
  [[nodiscard]] int offset(const Place& at) const { return offset(nearest(0, at[0]), nearest(1, at[1])); }
};

/// Half of an ellipsoid, whose centre lies in the ground.
struct Bowl {
  std::array<double, 2> centre;
  std::array<double, 3> radii;

  [[nodiscard]] bool holds(double north, double east, double below_ground) const {
    const double x = (north - centre[0]) / radii[0];
    const double y = (east - centre[1]) / radii[1];
    const double z = below_ground / radii[2];
    return x * x + y * y + z * z < 1;
  }
};

struct Stratum {
  Rock rock;
  double top;
  int sheet;        ///< where the depths of its top start, or -1 if it is level
  bool is_gridded;  ///< whether the nodes take the place of `rock`
};

/// Of a gridded layer. It holds speeds, since users expect those to run linearly between the nodes.
struct Node {
  float density;
  std::array<float, 2> vp;  ///< relaxed and unrelaxed
  std::array<float, 2> vs;
};

struct Outline {
  Lattice lattice{};
  int strata = 0;
  double level_ground = 0;  ///< the depth of the ground, if it has no sheet
  /// Where three sheets start: the depth of the ground, and its least and its greatest within a finest cell.
  int ground = -1;
  int chart = -1;  ///< the same for two sheets, which count nodes along the file's two horizontal axes
  std::array<int, 3> nodes{};
  bool has_bowl = false;
  Bowl bowl{};
  Rock sediment{};
};

/// The ground is immersed in the grid. Each stiffness and each mass is weighted by the share of rock around its point,
/// so the equations are those of the rock's own energy, and its surface is free without any condition:
///
///     cell centres   .      .      .      .       0     0     0.02  0.2
///                                  ____----       0.02  0.2   0.6   0.9
///     the ground     ____----''''''               0.6   0.9   1     1
///
/// Water has shares of its own. `h` is the spacing, and `at` the centre of a cell, whose lower faces and edges are
/// meant.
template <template <class> class Array>
struct Model {
  const Outline& outline;
  Array<Stratum> strata;
  Array<float> sheets;
  Array<Node> nodes;
  Array<double> depths;  ///< of the nodes

  [[nodiscard]] double ground(const Place& at) const {
    return outline.ground < 0 ? outline.level_ground : sheet(outline.ground + outline.lattice.offset(at));
  }

  [[nodiscard]] double rock_share(const Place& at) const {
    if (outline.ground < 0) return 1;
    const double h = 2 * outline.lattice.spacing;
    if (at[2] >= ground_within(at, 2) + h) return 1;
    if (at[2] <= ground_within(at, 1) - h) return 0;
    return over_columns(at, [&](double depth) { return below(at[2] - depth, h); });
  }

  /// It goes on above the sea's surface, where the pressure is held at 0.
  [[nodiscard]] double water_share(const Place& at) const {
    const double h = 2 * outline.lattice.spacing;
    if (at[2] >= ground_within(at, 2) + h) return 0;
    if (std::max(at[2], 0.0) <= ground_within(at, 1) - h) return 1;
    return over_columns(at, [&](double depth) {
      // A shallow column holds just its own depth of water below z = 0, and land holds none.
      const double lacking = std::max(1 - depth / h, 0.0);
      return depth > 0 ? below(depth - at[2], h) * depth / (depth + h * lacking * lacking * lacking / 6) : 0;
    });
  }

  /// Of the layers between two depths. What lies above the ground continues what lies just below it.
  [[nodiscard]] Laminate laminate(const Place& at, double from, double to) const {
    Laminate mean;
    const double surface = ground(at);
    if (outline.has_bowl && outline.bowl.holds(at[0], at[1], at[2] - surface)) {
      mean.add(outline.sediment, 1);
      return mean;
    }
    const int column = outline.lattice.size() > 0 ? outline.lattice.offset(at) : 0;
    const double first = std::max(at[2] + from, surface);
    const double last = first + (to - from);
    double top = first;
    for (int number = 0; number < outline.strata && top < last; ++number) {
      double bottom = last;
      if (number + 1 < outline.strata) {
        const Stratum next = strata[number + 1];
        bottom = std::min(last, next.sheet < 0 ? next.top : sheet(next.sheet + column));
      }
      if (bottom <= top) continue;
      const Stratum own = strata[number];
      const int samples = own.is_gridded ? 2 : 1;
      const double thickness = (bottom - top) / samples;
      for (int sample = 0; sample < samples; ++sample)
        mean.add(own.is_gridded ? gridded(column, top + (sample + 0.5) * thickness) : Rock{own.rock},
                 thickness / (last - first));
      top = bottom;
    }
    return mean;
  }

  [[nodiscard]] Laminate cell(const Place& at, double h) const { return laminate(at, -h / 2, h / 2); }

  /// The density of the half cells beside a face, times its share of rock. That share is a mean over the stresses that
  /// move the face, with weights under which no face is too light for the time step.
  [[nodiscard]] double face_mass(const Place& at, int axis, double h) const {
    const Laminate own = laminate(at, -h / 2, axis == 2 ? 0 : h / 2);
    const double density = (own.density + laminate(moved(at, axis, -h), axis == 2 ? 0 : -h / 2, h / 2).density) / 2;
    if (outline.ground < 0) return density;
    const double shearing = 2 * own.s.unrelaxed / (3 * own.p().unrelaxed);
    const Place face = moved(at, axis, -h / 2);
    double share = 0;
    for (int along = 0; along < 3; ++along)
      share += (along == axis ? 1 - 2 * shearing : shearing) *
               (rock_share(moved(face, along, -h / 2)) + rock_share(moved(face, along, h / 2)));
    return density * share / 2;
  }

  /// The harmonic mean over the cells, or the half cells, around the edge along `axis`, times its share of rock.
  [[nodiscard]] Stiffness edge_rigidity(const Place& at, int axis, double h) const {
    const int first = axis == 0 ? 1 : 0;
    const int second = axis == 2 ? 1 : 2;
    Stiffness compliance{};
    for (int corner = 0; corner < 4; ++corner) {
      const bool is_back = corner >= 2;
      const Place there = moved(moved(at, first, corner % 2 == 1 ? -h : 0), second, is_back ? -h : 0);
      compliance =
          compliance + (axis == 2 ? inverse(cell(there, h).s)
                                  : laminate(there, is_back ? 0 : -h / 2, is_back ? h / 2 : 0).shear_compliance);
    }
    return 4 * rock_share(moved(moved(at, first, -h / 2), second, -h / 2)) * inverse(compliance);
  }

 private:
  [[nodiscard]] double sheet(int at) const { return static_cast<double>(sheets[at]); }
  static Stiffness widened(const std::array<float, 2>& both) {
    return {static_cast<double>(both[0]), static_cast<double>(both[1])};
  }

  /// The share of a hat function, two cells wide, that lies below the ground.
  static double below(double depth, double h) {
    const double beyond = std::max(1 - std::abs(depth) / h, 0.0);
    return depth < 0 ? beyond * beyond / 2 : 1 - beyond * beyond / 2;
  }

  [[nodiscard]] double ground_within(const Place& at, int number) const {
    return sheet(outline.ground + number * outline.lattice.size() + outline.lattice.offset(at));
  }

  /// With that hat's weights along x and y. Traces of a share are dropped, since they would underflow in float.
  template <class Share>
  [[nodiscard]] double over_columns(const Place& at, Share share) const {
    const auto weight = [](int away) { return away == 0 ? 15.0 : (away * away == 1 ? 7.5 : 1.0); };
    const int i = outline.lattice.nearest(0, at[0]);
    const int j = outline.lattice.nearest(1, at[1]);
    double sum = 0;
    for (int y = j - 2; y <= j + 2; ++y)
      for (int x = i - 2; x <= i + 2; ++x)
        sum += weight(x - i) * weight(y - j) * share(sheet(outline.ground + outline.lattice.offset(x, y)));
    return sum > 0.01 ? sum / 1024 : 0;
  }

  [[nodiscard]] Rock gridded(int column, double z) const {
    int k = 0;
    for (int end = outline.nodes[2] - 1; end - k > 1;) {
      const int middle = (k + end) / 2;
      k = depths[middle] <= z ? middle : k;
      end = depths[middle] <= z ? end : middle;
    }
    const int next = std::min(k + 1, outline.nodes[2] - 1);
    const double w = depths[next] > depths[k] ? std::clamp((z - depths[k]) / (depths[next] - depths[k]), 0.0, 1.0) : 1;
    const double u = sheet(outline.chart + column);
    const double v = sheet(outline.chart + outline.lattice.size() + column);
    const int i = static_cast<int>(u);
    const int j = static_cast<int>(v);
    double density = 0;
    Stiffness vp{};
    Stiffness vs{};
    for (int corner = 0; corner < 8; ++corner) {
      const bool right = corner % 2 == 1;
      const bool up = corner / 2 % 2 == 1;
      const bool down = corner >= 4;
      const double share = (right ? u - i : i + 1 - u) * (up ? v - j : j + 1 - v) * (down ? w : 1 - w);
      const int x = std::min(i + int{right}, outline.nodes[0] - 1);
      const int y = std::min(j + int{up}, outline.nodes[1] - 1);
      const Node node = nodes[x + outline.nodes[0] * (y + outline.nodes[1] * (down ? next : k))];
      density += share * static_cast<double>(node.density);
      vp = vp + share * widened(node.vp);
      vs = vs + share * widened(node.vs);
    }
    return {density, density * (vp * vp), density * (vs * vs)};
  }
};

/// How far a cell's differences fall from fourth order to second: wholly wherever their outer points would have little
/// mass. Such points could move without any strain, and would ring.
template <class Share>
double lowered_order(const Place& at, double h, Share share) {
  double least = share(at);
  for (int axis = 0; axis < 3 && least > 0; ++axis)
    least = std::min(least, std::min(share(moved(at, axis, -2 * h)), share(moved(at, axis, 2 * h))));
  return 1 - least;
}

/// The mean over a cell's faces, under which no cell of water is too stiff for the time step.
template <class Earth>
double water_volume(const Earth& model, const Place& at, double h) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis)
    sum += model.water_share(moved(at, axis, -h / 2)) + model.water_share(moved(at, axis, h / 2));
  return at[2] > 0 ? sum / 6 : 0;
}

/// A face in the sea's surface has half the mass of others, and one above it does not move.
inline double water_mobility(double z, double h) { return z > h / 4 ? 1 : (z > -h / 4 ? 2 : 0); }

}  // namespace seismic
