#include "seismic/input/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "formats/lines.hpp"

namespace seismic {
namespace {

using Positions = std::vector<double>;

/// The absorber is matched only to a medium that does not change across it, and a kink would echo. So each map slows
/// down gradually within the absorber.
double faded(const Grid& grid, int axis, double position) {
  const double front =
      std::clamp(position, grid.lower(axis), grid.lower(axis) + (grid.interior_blocks(axis) * grid.edge()));
  const double width = 2 * grid.absorber * grid.spacing;
  const double depth = std::min(std::abs(position - front), width);
  const double at = front + (depth > 0 ? std::copysign(depth - (depth * depth / (2 * width)), position - front) : 0);
  return std::clamp(at, grid.corner[axis], grid.end(axis));
}

/// To within half of its outermost spacings.
bool covers(const Positions& positions, double position, double scale = 1) {
  if (positions.size() < 2) return false;
  const double below = 0.501 * (positions[1] - positions[0]);
  const double above = 0.501 * (positions.back() - positions.end()[-2]);
  return position >= scale * (positions.front() - below) && position <= scale * (positions.back() + above);
}

double place_in(const Positions& positions, double position) {
  const auto next = std::upper_bound(positions.begin() + 1, positions.end() - 1, position);
  const double share = std::clamp((position - next[-1]) / (*next - next[-1]), 0.0, 1.0);
  // A node's own position must not draw on its neighbour, which may have no value.
  return static_cast<double>(next - positions.begin() - 1) +
         (std::min(share, 1 - share) < 1e-6 ? std::round(share) : share);
}

bool says_degrees(const Chart::Axis& axis) {
  const std::string name = formats::in_lower_case(axis.name);
  return formats::in_lower_case(axis.units).starts_with("deg") || name.starts_with("lon") || name.starts_with("lat");
}

bool could_be_degrees(const Chart::Axis& east, const Chart::Axis& north) {
  return east.units.empty() && east.positions.front() >= -360 && east.positions.back() <= 360 &&
         north.positions.front() >= -90 && north.positions.back() <= 90;
}

}  // namespace

Lattice lattice_of(const Grid& grid) {
  const int side = grid.blocks_for(grid.absorber);
  Lattice lattice{{}, grid.finest_spacing() / 2, {}, grid.absorber == 0};
  double size = 1;
  for (int axis = 0; axis < 2; ++axis) {
    lattice.corner[axis] = grid.lower(axis) - (side * grid.edge());
    lattice.points[axis] =
        ((grid.interior_blocks(axis) + (2 * side)) * grid.block_cells << grid.levels) + (lattice.wraps ? 0 : 1);
    size *= lattice.points[axis];
  }
  if (size > 1 << 28) throw std::runtime_error("with maps, the finest level may have at most 2^26 columns");
  return lattice;
}

bool is_in_km(const std::string& units) {
  const std::string word = formats::in_lower_case(units);
  return word.starts_with("km") || word.starts_with("kilomet");
}

Chart::Chart(const Grid& grid, const std::optional<Geography>& geography, const Axis& east, const Axis& north,
             const std::string& name)
    : axes_{east, north} {
  const auto refuse = [&](std::string_view problem) { throw std::runtime_error(fmt::format("{}: {}", name, problem)); };
  if (is_in_km(east.units) || is_in_km(north.units)) refuse("its coordinates are in km, and must be in metres");
  const bool in_degrees = says_degrees(east) || (geography && could_be_degrees(east, north));
  if (in_degrees && !geography)
    refuse("its coordinates are longitude and latitude, so the run file needs a table [geography] to place the box");
  const auto in_file = [&](double x, double y) -> std::array<double, 2> {
    if (!in_degrees) return {y, x};
    const auto [longitude, latitude] = geography->to_degrees(x, y);
    const double middle = (east.positions.front() + east.positions.back()) / 2;
    return {middle + std::remainder(longitude - middle, 360), latitude};
  };

  const auto holds_interior = [&](double scale) {
    for (const double x : {0.0, 0.5, 1.0})
      for (const double y : {0.0, 0.5, 1.0}) {
        const auto at = in_file(std::lerp(grid.lower(0), grid.upper(0), x), std::lerp(grid.lower(1), grid.upper(1), y));
        if (!covers(east.positions, at[0], scale) || !covers(north.positions, at[1], scale)) return false;
      }
    return true;
  };
  if (!holds_interior(1)) {
    const auto from = in_file(grid.lower(0), grid.lower(1));
    const auto to = in_file(grid.upper(0), grid.upper(1));
    const char* hint = could_be_degrees(east, north)
                           ? ". If those are degrees, add a table [geography]"
                           : ". 'grid.corner' moves the box, and is its northing and then its easting";
    if (holds_interior(1000) && 5 * (east.positions.back() - east.positions.front()) < grid.upper(1) - grid.lower(1))
      hint = ". Its coordinates seem to be in km, and must be in metres";
    refuse(
        fmt::format("it does not cover the box. It runs from {:.8g} to {:.8g} eastwards and from {:.8g} to {:.8g} "
                    "northwards, but the box within the absorber from {:.8g} to {:.8g} and from {:.8g} to {:.8g}{}",
                    east.positions.front(), east.positions.back(), north.positions.front(), north.positions.back(),
                    from[0], to[0], from[1], to[1], in_degrees ? "" : hint));
  }

  const Lattice lattice = lattice_of(grid);
  std::array<std::vector<double>, 2> exact;
  for (int j = 0; j < lattice.points[1]; ++j)
    for (int i = 0; i < lattice.points[0]; ++i) {
      const auto at = in_file(faded(grid, 0, lattice.corner[0] + (i * lattice.spacing)),
                              faded(grid, 1, lattice.corner[1] + (j * lattice.spacing)));
      for (int axis = 0; axis < 2; ++axis) exact[axis].push_back(place_in(axes_[axis].positions, at[axis]));
    }
  for (int axis = 0; axis < 2; ++axis) {
    const auto [least, most] = std::ranges::minmax(exact[axis]);
    first[axis] = static_cast<std::size_t>(least);
    count[axis] = static_cast<std::size_t>(std::ceil(most)) - first[axis] + 1;
    for (const double place : exact[axis]) places[axis].push_back(static_cast<float>(place - std::floor(least)));
  }
  if (count[0] * count[1] > 1U << 28U) refuse("over 2^28 of its points lie within the box; thin it out");
}

std::string Chart::describe(std::size_t node) const {
  return fmt::format("the file's {} = {:.8g}, {} = {:.8g}", axes_[0].name,
                     axes_[0].positions[first[0] + (node % count[0])], axes_[1].name,
                     axes_[1].positions[first[1] + (node / count[0])]);
}

}  // namespace seismic
