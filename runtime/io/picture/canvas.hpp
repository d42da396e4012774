#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/picture/rasterizer.hpp"

namespace amr::detail::picture {

using Colour = std::array<std::uint8_t, 3>;
constexpr Colour black{0, 0, 0};
constexpr Colour white{255, 255, 255};

/// An RGB image that starts white, with y upwards. Whatever is drawn outside it is dropped.
class Canvas {
 public:
  Canvas(int width, int height);

  /// Requires a pixel within the image.
  Colour& at(int x, int y) { return pixels_[(std::size_t{1} * (bounds_.height - 1 - y) * bounds_.width) + x]; }
  void fill(const Rectangle& area, Colour colour, std::uint8_t opacity = 255);
  /// With the mask's origin at (x, y). If there is a `clip`, nothing is drawn outside it.
  void paint(const Mask& mask, int x, int y, Colour colour, std::optional<Rectangle> clip = std::nullopt);

  /// The bytes of a PNG file.
  [[nodiscard]] std::string as_png() const;

 private:
  Rectangle bounds_;
  std::vector<Colour> pixels_;  ///< in rows from the top
};

/// It has no area if they do not overlap.
Rectangle intersection(const Rectangle& one, const Rectangle& other);

/// By a quarter turn anticlockwise about its origin.
Mask rotated(const Mask& mask);

}  // namespace amr::detail::picture
