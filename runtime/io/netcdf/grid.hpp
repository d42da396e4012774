// A variable of a file as values over the axes of a mesh.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "io/netcdf/file.hpp"
#include "mesh/domain.hpp"

namespace amr::detail::netcdf {

/// A position lies between two points of the file, of which the second has this weight.
struct Between {
  std::array<std::size_t, 2> points{};
  double weight = 0;
};

/// The coordinates along one axis of the mesh.
struct Axis {
  /// Empty if it lies more than half a spacing beyond the first or the last point.
  [[nodiscard]] std::optional<Between> find(double position) const;

  std::string name;
  std::size_t dimension = 0;      ///< of the variable
  std::vector<double> rising{0};  ///< the file has them from the last if it `runs_backwards`
  bool runs_backwards = false;
  double period = 0;  ///< or 0 if there is none
  std::optional<Variable> coordinates{};
};

class Grid {
 public:
  /// Throws unless the file has such a variable, with a dimension for each axis. The file must outlive it.
  Grid(const File& file, const std::string& path, const Domain& domain, std::optional<int> record);

  [[nodiscard]] const Variable& variable() const { return variable_; }
  [[nodiscard]] const Axis& axis(int number) const { return axes_[number]; }

  /// Unpacked values, which are NaN where they are missing.
  struct Window {
    std::vector<double> values;
    std::array<std::size_t, 3> stride;
  };
  [[nodiscard]] Window read(const std::array<std::size_t, 3>& first, const std::array<std::size_t, 3>& count) const;

 private:
  void choose_axes(const Domain& domain, std::optional<int> record);

  Variable variable_;
  int axis_count_;
  std::array<Axis, 3> axes_;
  std::vector<std::size_t> start_;  ///< along each dimension that is no axis
};

}  // namespace amr::detail::netcdf
