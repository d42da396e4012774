// Turns text and polygons into anti-aliased masks. The font and its library stay behind this header.
#pragma once

#include <complex>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace amr::detail::picture {

/// In pixels, with y upwards. As complex numbers, points are rotated by a product.
using Point = std::complex<double>;

/// Whole pixels, from the lower left corner.
struct Rectangle {
  [[nodiscard]] int right() const { return x + width; }
  [[nodiscard]] int top() const { return y + height; }

  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

/// How much of each pixel a shape covers, from 0 to 255, in rows from the bottom.
struct Mask {
  Rectangle bounds;
  std::vector<std::uint8_t> coverage = std::vector<std::uint8_t>(std::size_t{1} * bounds.width * bounds.height);
};

/// The TrueType file that the build has embedded.
std::string_view font_file();

/// Requires that the polygon is less than 2000 pixels across.
Mask polygon_mask(std::span<const Point> corners);

/// One line of UTF-8, where `size` is the font's em in pixels. Invalid bytes become U+FFFD.
int text_width(const std::string& line, double size);

/// It starts at x = 0, and its digits are centred on y = 0. A line that is wider than `most_width` is set smaller, and
/// if that is not enough it ends in an ellipsis.
Mask text_mask(const std::string& line, double size, int most_width);

}  // namespace amr::detail::picture
