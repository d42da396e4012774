// The ESRI ASCII grid format.
#pragma once

#include <array>
#include <filesystem>
#include <string_view>
#include <vector>

namespace les {

struct HeightMap {
  std::array<int, 2> cells{};
  std::array<double, 2> corner{};  ///< the lower left one
  std::array<double, 2> spacing{};
  std::vector<float> heights;  ///< row after row from the north; 0 where there are no data

  /// Of the cell that holds the position, or 0 beyond the map.
  [[nodiscard]] float at(std::array<double, 2> position) const;
};

/// These throw `std::runtime_error`, whose text opens with the file's name and the line.
HeightMap parse_height_map(std::string_view text, std::string_view name);
HeightMap read_height_map(const std::filesystem::path& file);

}  // namespace les
