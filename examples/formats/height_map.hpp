// Maps of heights or of other numbers, and the ESRI ASCII grid format.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace formats {

struct HeightMap {
  static constexpr int most_cells = 1 << 28;

  std::array<int, 2> cells{};
  std::array<double, 2> corner{};  ///< the lower left one
  std::array<double, 2> spacing{};
  std::vector<float> heights{};  ///< row after row from the north; NaN where there are no data
  std::string projection{};      ///< as well-known text, if the file names one

  [[nodiscard]] double end(int axis) const { return corner[axis] + (cells[axis] * spacing[axis]); }
  /// Of the cell that holds the position. It is 0 beyond the map, without data, and in place of a negative value.
  [[nodiscard]] float at(std::array<double, 2> position) const;
  /// Interpolates between the cells that have data, and continues the map's edges outwards. It is NaN far from data.
  [[nodiscard]] double smooth_at(std::array<double, 2> position) const;
};

/// It throws `std::runtime_error`, whose text opens with the file's name and the line.
HeightMap parse_height_map(std::string_view text, std::string_view name);
bool is_tiff(std::string_view bytes);

std::string as_esri_ascii(const HeightMap& map);

}  // namespace formats
