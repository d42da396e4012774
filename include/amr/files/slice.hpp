// Planes, lines and profiles of a field, as numbers, tables and pictures.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <amr/field.hpp>
#include <amr/files/options.hpp>

namespace amr {

namespace detail {

class Comm;

/// The plane that is normal to `axis` at `position`.
struct Cut {
  int axis;
  double position;
};

struct SlicedBlock {
  std::int64_t number;
  int levels_below_finest;
  std::array<int, 2> per_axis;  ///< how many blocks of its size would span the plane
};

/// What a slice keeps of its mesh.
struct SliceOrigin {
  std::shared_ptr<Comm> comm;
  /// Takes shares of the plane's two axes, from 0 to below 1. It is empty for a line.
  std::function<SlicedBlock(const std::array<double, 2>&)> block_at{};
  std::optional<Cut> cut{};
  bool shows_layers = false;
};

}  // namespace detail

/// Values on a line or a plane. Every rank has all of them.
struct Slice {
  struct Axis {
    int number;  ///< in the mesh
    double lower;
    double upper;
    std::vector<double> positions;
  };

  std::string name;
  int components;
  std::vector<Axis> axes;
  std::vector<double> values;  ///< a point's components side by side, and then the first axis fastest
  detail::SliceOrigin origin;
};

namespace detail {

Slice take_slice(FieldState& field, std::optional<Cut> cut, std::optional<int> level);
Slice average_planes(FieldState& field, int axis, const std::vector<double>& positions);

}  // namespace detail

/// The whole of a 2D field, at `level` or else at the finest that has blocks.
template <class T>
Slice slice(const Field<T, 2>& field, std::optional<int> level = std::nullopt) {
  return detail::take_slice(*detail::Internals::of(field), std::nullopt, level);
}

/// The plane, or in 2D the line, that crosses `axis` at `position`. It is interpolated linearly along that axis.
template <class T, int D>
Slice slice(const Field<T, D>& field, int axis, double position, std::optional<int> level = std::nullopt) {
  return detail::take_slice(*detail::Internals::of(field), detail::Cut{axis, position}, level);
}

/// The mean over the plane that crosses `axis` at each position, with every block at its own level.
template <class T, int D>
Slice plane_averages(const Field<T, D>& field, int axis, const std::vector<double>& positions) {
  return detail::average_planes(*detail::Internals::of(field), axis, positions);
}

/// A row for each point: its coordinates, and then its components.
void write_csv(const std::filesystem::path& file, const Slice& slice, const FileOptions& options = {});

/// A labelled point on a picture, such as a station.
struct Mark {
  enum class Symbol : std::uint8_t { triangle, star };

  std::array<double, 2> position;  ///< along the slice's two axes, in their order even if the picture is transposed
  std::string label;
  Symbol symbol = Symbol::triangle;
};

/// Both run from dark to light.
enum class Palette : std::uint8_t { blue, warm };

/// All text is UTF-8.
struct PictureOptions {
  int pixels = 800;  ///< along the longer side of the plotted area, without the axes and the colour bar
  int component = 0;
  std::optional<std::array<double, 2>> range{};  ///< of the colours; otherwise from the least value to the greatest
  bool outline_blocks = true;
  std::optional<std::array<int, 2>> arrows{};  ///< the components of a vector, along the slice's two axes
  std::array<std::uint8_t, 3> nan_colour{255, 0, 255};
  bool transposed = false;  ///< whether the first axis runs upwards, and the second to the right
  bool overwrite = false;
  std::string title{};  ///< otherwise the colour bar's name
  std::optional<double> time{};
  std::string time_unit{};
  std::string length_unit{};      ///< of both axes
  std::string value_unit{};       ///< of the colour bar
  std::string arrow_unit{};       ///< of the reference arrow
  std::vector<Mark> marks{};      ///< those outside the slice are left out
  std::string value_name{};       ///< beside the colour bar; otherwise the field's name
  std::string first_axis_name{};  ///< otherwise x, y or z
  std::string second_axis_name{};
  Palette palette = Palette::blue;
};

/// Draws a figure with axes, a title and a colour bar. Requires a slice with two axes.
void write_png(const std::filesystem::path& file, const Slice& slice, const PictureOptions& options = {});

}  // namespace amr
