// Where the columns of the box lie in a file's grid.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <amr/files/netcdf.hpp>

#include "seismic/earth/geography.hpp"
#include "seismic/grid.hpp"

namespace seismic {

/// It spans the box in whole blocks, with an absorber of whole blocks on each side.
Lattice lattice_of(const Grid& grid);

/// Whether the attribute `units` is kilometres, or so much in a second.
bool is_in_km(const std::string& units);

class Chart {
 public:
  using Axis = amr::GriddedVariable::Axis;

  /// Throws unless the file's two axes cover the interior. Its errors open with `name`.
  Chart(const Grid& grid, const std::optional<Geography>& geography, const Axis& east, const Axis& north,
        const std::string& name);

  /// The part of the file that is used, along its easting and its northing.
  std::array<std::size_t, 2> first{};
  std::array<std::size_t, 2> count{};
  /// For each point of the lattice, how many nodes it lies from the first of that part.
  std::array<std::vector<float>, 2> places;

  /// Calls `visit(node, weight)` for the nodes around a point that have any weight. The easting runs fastest.
  template <class Visit>
  void for_each_node(std::size_t point, Visit visit) const {
    const double u = places[0][point];
    const double v = places[1][point];
    const auto i = static_cast<std::size_t>(u);
    const auto j = static_cast<std::size_t>(v);
    for (const std::size_t y : {j, j + 1})
      for (const std::size_t x : {i, i + 1})
        if (const double weight = (1 - std::abs(u - x)) * (1 - std::abs(v - y)); weight > 0)
          visit(x + (count[0] * y), weight);
  }
  /// Its coordinates in the file, for a message.
  [[nodiscard]] std::string describe(std::size_t node) const;

 private:
  std::array<Axis, 2> axes_;
};

}  // namespace seismic
