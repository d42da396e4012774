#include "io/picture/canvas.hpp"

#include <png.h>

#include <algorithm>

#include "fail.hpp"

namespace amr::detail::picture {
namespace {

void mix_into(Colour& pixel, Colour colour, int opacity) {
  for (std::size_t channel = 0; channel < pixel.size(); ++channel)
    pixel[channel] = ((colour[channel] * opacity) + (pixel[channel] * (255 - opacity)) + 127) / 255;
}

}  // namespace

Rectangle intersection(const Rectangle& one, const Rectangle& other) {
  const int x = std::max(one.x, other.x);
  const int y = std::max(one.y, other.y);
  return {x, y, std::max(0, std::min(one.right(), other.right()) - x),
          std::max(0, std::min(one.top(), other.top()) - y)};
}

Mask rotated(const Mask& mask) {
  const auto [x, y, width, height] = mask.bounds;
  Mask turned{{-y - height, x, height, width}};
  for (int row = 0; row < height; ++row)
    for (int column = 0; column < width; ++column)
      turned.coverage[(column * height) + height - 1 - row] = mask.coverage[(row * width) + column];
  return turned;
}

Canvas::Canvas(int width, int height) : bounds_{0, 0, width, height}, pixels_(std::size_t{1} * width * height, white) {}

void Canvas::fill(const Rectangle& area, Colour colour, std::uint8_t opacity) {
  const Rectangle visible = intersection(area, bounds_);
  for (int y = visible.y; y < visible.top(); ++y)
    for (int x = visible.x; x < visible.right(); ++x) mix_into(at(x, y), colour, opacity);
}

void Canvas::paint(const Mask& mask, int x, int y, Colour colour, std::optional<Rectangle> clip) {
  const Rectangle area{x + mask.bounds.x, y + mask.bounds.y, mask.bounds.width, mask.bounds.height};
  const Rectangle visible = intersection(intersection(area, bounds_), clip.value_or(bounds_));
  for (int j = visible.y; j < visible.top(); ++j)
    for (int i = visible.x; i < visible.right(); ++i)
      mix_into(at(i, j), colour, mask.coverage[((j - area.y) * area.width) + i - area.x]);
}

std::string Canvas::as_png() const {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = bounds_.width;
  image.height = bounds_.height;
  image.format = PNG_FORMAT_RGB;
  // The simulation waits for this, and PNG's row filters gain little on so few colours.
  image.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels_.data(), 0, nullptr) == 0)
    fail("libpng reports: ", std::data(image.message));
  bytes.resize(size);
  return bytes;
}

}  // namespace amr::detail::picture
