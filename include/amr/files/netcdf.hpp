// Gridded data from other programs, and for them.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <amr/field.hpp>
#include <amr/files/snapshots.hpp>

namespace amr {

namespace detail {
class GrowingNetcdf;
}

struct ReadOptions {
  /// Which of the variable's times to take, counted from 0. It is needed only if there are several.
  std::optional<int> record{};
  /// The value of the points at which the file has none. Otherwise they are NaN, or an error in a field of integers.
  std::optional<double> missing{};
};

namespace detail {
void read(FieldState& field, const std::filesystem::path& file, const std::string& variable,
          const ReadOptions& options);
}  // namespace detail

/// Interpolates a variable of a NetCDF or HDF5 file to the points of the field, by the file's own coordinates. Each
/// rank reads only what its blocks need. If it throws, the field is unchanged.
template <class T, int D>
void read(Field<T, D>& field, const std::filesystem::path& file, const std::string& variable,
          const ReadOptions& options = {}) {
  static_assert(std::is_arithmetic_v<T>, "a variable of a file has one number at each point");
  detail::read(*detail::Internals::of(field), file, variable, options);
}

/// A variable on the file's own grid, for a program that must project or check it first. It needs no mesh, and is not
/// collective.
class GriddedVariable {
 public:
  struct Axis {
    std::string name;
    std::string units;
    std::string positive;           ///< the attribute, by which depths were negated if it is "down"
    std::vector<double> positions;  ///< rising
  };

  /// Of the variables that have at least so many dimensions.
  static std::vector<std::string> names_in(const std::filesystem::path& file, int axes);

  GriddedVariable(const std::filesystem::path& file, const std::string& name, int axes);

  /// They are recognised as `amr::read` does, and come in the order x, y, z.
  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  /// It is empty unless the variable has one of that name that holds text.
  [[nodiscard]] std::string attribute(const std::string& name) const;
  /// A box of the points, with x fastest and NaN where there is no value. An axis that it lacks has one point.
  [[nodiscard]] std::vector<double> read(const std::array<std::size_t, 3>& first,
                                         const std::array<std::size_t, 3>& count) const;

 private:
  struct State;

  std::shared_ptr<const State> state_;
  std::vector<Axis> axes_;
};

/// A field of single numbers, with the attributes that the CF conventions give it. Empty ones are left out.
struct NetcdfVariable {
  FieldRef field;
  std::string units{};
  std::string standard_name{};
  std::string long_name{};
};

struct NetcdfOptions {
  std::optional<int> level{};  ///< of the grid, or else the finest that the mesh may have
  std::string title{};
  bool geographic = false;  ///< whether x and y are degrees of longitude and latitude, and not metres
  std::string time_units = "seconds since 2000-01-01 00:00:00";
  bool overwrite = false;
};

/// A NetCDF-4 file by the CF conventions, which holds fields on a uniform grid and grows by one time at each call.
class NetcdfSeries {
 public:
  template <int D>
  NetcdfSeries(const Mesh<D>& mesh, const std::filesystem::path& file, const NetcdfOptions& options = {})
      : NetcdfSeries(detail::Internals::of(mesh), file, options) {}

  /// Every call lists the same variables. Each has the name of its field, which may lie on the mesh's surface.
  void write(double time, const std::vector<NetcdfVariable>& variables);

  NetcdfSeries(NetcdfSeries&&) noexcept = default;
  NetcdfSeries& operator=(NetcdfSeries&&) noexcept = default;
  NetcdfSeries(const NetcdfSeries&) = delete;
  NetcdfSeries& operator=(const NetcdfSeries&) = delete;
  ~NetcdfSeries() = default;

 private:
  friend class Kept;
  NetcdfSeries(std::shared_ptr<detail::MeshState> mesh, const std::filesystem::path& file,
               const NetcdfOptions& options);
  [[nodiscard]] detail::GrowingNetcdf& file() const;

  std::shared_ptr<detail::GrowingNetcdf> file_;
};

}  // namespace amr
