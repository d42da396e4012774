// A slice as a PNG: the values, the blocks on top, and a colour bar to the right.
#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <string_view>

#include "fail.hpp"
#include "io/slices.hpp"

namespace amr {
namespace detail {
namespace {

using Colour = std::array<std::uint8_t, 3>;
using Interval = std::array<double, 2>;

// The palette holds the shades of the ramp, the outlines from the finest level down, and four more.
constexpr int shade_count = 128;
constexpr std::array<Colour, 4> ramp{{{10, 14, 36}, {32, 78, 148}, {110, 176, 222}, {250, 252, 255}}};
constexpr std::array<Colour, 4> outlines{{{226, 74, 60}, {214, 160, 50}, {52, 140, 96}, {70, 76, 94}}};
constexpr int paper = shade_count + outlines.size();
constexpr int ink = paper + 1;
constexpr int arrow = paper + 2;
constexpr int not_a_number = paper + 3;

/// Below this width in pixels, a line around every block would hide the field, so only coarse-fine interfaces are
/// drawn.
constexpr int narrowest_outlined_block = 4;
constexpr int most_pixels = 16384;
/// Along the longer side.
constexpr int arrow_count = 48;

/// Seven rows of five dots, from the top, with the left dot in the highest bit.
constexpr std::string_view letters = "0123456789.-+e";
constexpr std::array<std::array<std::uint8_t, 7>, letters.size()> glyphs{{
    {14, 17, 17, 17, 17, 17, 14},
    {4, 12, 4, 4, 4, 4, 14},
    {14, 17, 1, 2, 4, 8, 31},
    {14, 17, 1, 6, 1, 17, 14},
    {2, 6, 10, 18, 31, 2, 2},
    {31, 16, 30, 1, 1, 17, 14},
    {6, 8, 16, 30, 17, 17, 14},
    {31, 1, 2, 4, 8, 8, 8},
    {14, 17, 17, 14, 17, 17, 14},
    {14, 17, 17, 15, 1, 2, 12},
    {0, 0, 0, 0, 0, 12, 12},
    {0, 0, 0, 14, 0, 0, 0},
    {0, 4, 4, 31, 4, 4, 0},
    {0, 0, 14, 17, 31, 16, 14},
}};

std::vector<Colour> palette(Colour nan_colour) {
  std::vector<Colour> colours(shade_count);
  for (int shade = 0; shade < shade_count; ++shade) {
    const double along = shade * (ramp.size() - 1.0) / (shade_count - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(along), ramp.size() - 2);
    for (std::size_t channel = 0; channel < 3; ++channel)
      colours[shade][channel] = static_cast<std::uint8_t>(
          std::lround(std::lerp(ramp[stop][channel], ramp[stop + 1][channel], along - static_cast<double>(stop))));
  }
  colours.insert(colours.end(), outlines.begin(), outlines.end());
  colours.insert(colours.end(), {{255, 255, 255}, {0, 0, 0}, {255, 128, 0}, nan_colour});
  return colours;
}

int shade_of(double value, const Interval& range) {
  if (std::isnan(value)) return not_a_number;
  if (range[0] == range[1]) return value > range[0] ? shade_count - 1 : 0;
  const double share = ((value / 2) - (range[0] / 2)) / ((range[1] / 2) - (range[0] / 2));
  return static_cast<int>(std::lround(std::clamp(share, 0.0, 1.0) * (shade_count - 1)));
}

/// Indices into the palette, with y upwards.
struct Canvas {
  void fill(int x, int y, int across, int up, int colour) {
    for (int j = std::max(y, 0); j < std::min(y + up, height); ++j)
      std::fill_n(&pixels[(static_cast<std::size_t>(height - 1 - j) * width) + x], across, colour);
  }

  int width;
  int height;
  std::vector<std::uint8_t> pixels = std::vector<std::uint8_t>(static_cast<std::size_t>(width) * height, paper);
};

/// What lies under each pixel along one axis.
struct Ruler {
  Ruler(const Slice::Axis& axis, int blocks, int pixels) : outlines_all(pixels >= narrowest_outlined_block * blocks) {
    for (int pixel = 0; pixel < pixels; ++pixel) {
      const double share = (pixel + 0.5) / pixels;
      const double position = std::lerp(axis.lower, axis.upper, share);
      auto nearest = std::ranges::lower_bound(axis.positions.begin(), axis.positions.end() - 1, position);
      if (nearest != axis.positions.begin() && position - nearest[-1] <= *nearest - position) --nearest;
      point.push_back(nearest - axis.positions.begin());
      block.push_back(static_cast<int>(share * blocks));
    }
  }

  bool outlines_all;
  std::vector<std::size_t> point;
  std::vector<int> block;
};

/// The colour of the finest block whose edge runs through a pixel, if any does.
std::optional<int> outline_at(const SliceOrigin& origin, const Ruler& across, const Ruler& up, int x, int y) {
  const auto block_under = [&](int i, int j) {
    return (up.block[std::max(j, 0)] * origin.blocks[0]) + across.block[std::max(i, 0)];
  };
  const int own = block_under(x, y);
  int depth = origin.depths[own];
  // The border tells the level even of a single block.
  bool on_edge = x == 0 || y == 0 || x + 1 == std::ssize(across.block) || y + 1 == std::ssize(up.block);
  for (const int other : {block_under(x - 1, y), block_under(x, y - 1), block_under(x - 1, y - 1)}) {
    on_edge |= across.outlines_all && up.outlines_all ? other != own : origin.depths[other] != origin.depths[own];
    depth = std::min(depth, origin.depths[other]);
  }
  return on_edge ? std::optional(shade_count + std::min<int>(depth, outlines.size() - 1)) : std::nullopt;
}

/// From the bottom up, with as many digits as tell them apart.
std::vector<std::string> labels_for(const Interval& range, int count) {
  std::vector<std::string> labels(count);
  for (int digits = 3; digits <= 17; ++digits) {
    for (int at = 0; at < count; ++at)
      labels[at] = text(std::setprecision(digits), std::lerp(range[0], range[1], at / (count - 1.0)) + 0.0);
    if (range[0] == range[1] || std::ranges::adjacent_find(labels) == labels.end()) break;
  }
  return labels;
}

/// Sizes count dots of the font, each of which is `dot` pixels.
void draw_bar(Canvas& canvas, int left, int dot, const std::vector<std::string>& labels) {
  const int bottom = 5 * dot;
  const int length = canvas.height - (2 * bottom);
  canvas.fill(left + (5 * dot) - 1, bottom - 1, (8 * dot) + 2, length + 2, ink);
  for (int y = 0; y < length; ++y)
    canvas.fill(left + (5 * dot), bottom + y, 8 * dot, 1, shade_of(y, {0, length - 1.0}));
  for (int at = 0; at < std::ssize(labels); ++at) {
    const int y = bottom + (at * (length - 1) / (static_cast<int>(labels.size()) - 1));
    canvas.fill(left + (13 * dot), y, 2 * dot, 1, ink);
    for (int x = left + (17 * dot); const char letter : labels[at]) {
      const auto& glyph = glyphs.at(letters.find(letter));
      for (int row = 0; row < 7; ++row)
        for (int column = 0; column < 5; ++column)
          if (((glyph[row] >> (4 - column)) & 1) != 0)
            canvas.fill(x + (column * dot), y + ((5 - (2 * row)) * dot / 2), dot, dot, ink);
      x += 6 * dot;
    }
  }
}

/// Each is centred in a square of its own, which the longest spans. As complex numbers, they turn by a product.
void draw_arrows(Canvas& canvas, const Slice& slice, const Ruler& across, const Ruler& up, std::array<int, 2> parts) {
  using Vector = std::complex<double>;
  const int width = static_cast<int>(across.point.size());
  const int height = static_cast<int>(up.point.size());
  const int pitch = std::max(8, std::max(width, height) / arrow_count);
  const int thickness = 1 + (pitch / 20);
  std::vector<std::pair<Vector, Vector>> arrows;
  double longest = 0;
  for (int y = pitch / 2; y + (pitch / 2) <= height; y += pitch)
    for (int x = pitch / 2; x + (pitch / 2) <= width; x += pitch) {
      const std::size_t first = ((up.point[y] * slice.axes[0].positions.size()) + across.point[x]) * slice.components;
      const Vector vector(slice.values[first + parts[0]], slice.values[first + parts[1]]);
      if (!std::isnormal(std::abs(vector))) continue;
      arrows.emplace_back(Vector(x, y), vector);
      longest = std::max(longest, std::abs(vector));
    }
  const auto stroke = [&](Vector from, Vector along) {
    for (int step = 0; step <= pitch; ++step) {
      const Vector at = from + (along * (1.0 * step / pitch));
      canvas.fill(std::clamp<int>(std::lround(at.real()), 0, width - thickness),
                  std::min<int>(std::lround(at.imag()), height - thickness), thickness, thickness, arrow);
    }
  };
  for (const auto& [centre, vector] : arrows) {
    const Vector shaft = vector / longest * (pitch - 1.0);
    for (const Vector turn : {Vector(-1, 0), Vector(-0.3, 0.15), Vector(-0.3, -0.15)})
      stroke(centre + (shaft / 2.0), shaft * turn);
  }
}

Interval range_of(const Slice& slice, int component) {
  Interval range{HUGE_VAL, -HUGE_VAL};
  for (std::size_t at = component; at < slice.values.size(); at += slice.components)
    if (const double value = slice.values[at]; std::isfinite(value))
      range = {std::min(range[0], value), std::max(range[1], value)};
  return range[0] <= range[1] ? range : Interval{0, 0};
}

Canvas draw(const Slice& slice, const PictureOptions& options) {
  const Interval sides{slice.axes[0].upper - slice.axes[0].lower, slice.axes[1].upper - slice.axes[1].lower};
  const auto pixels_along = [&](int axis) {
    return std::max(1, static_cast<int>(std::lround(options.pixels * sides[axis] / std::ranges::max(sides))));
  };
  const int width = pixels_along(0);
  const int height = pixels_along(1);
  const Interval range = options.range ? *options.range : range_of(slice, options.component);

  // The bar's room is the same for all usual labels, so that the frames of a film are of one size.
  const int dot = std::max(1, (options.pixels + 100) / 350);
  const std::vector<std::string> labels = labels_for(range, height >= 60 * dot ? 5 : 2);
  const std::size_t longest = std::max<std::size_t>(9, std::ranges::max(labels, {}, &std::string::size).size());
  Canvas canvas{width + ((18 + (6 * static_cast<int>(longest))) * dot), std::max(height, 24 * dot)};
  draw_bar(canvas, width, dot, labels);

  const Ruler across(slice.axes[0], slice.origin.blocks[0], width);
  const Ruler up(slice.axes[1], slice.origin.blocks[1], height);
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x) {
      const std::size_t point = (up.point[y] * slice.axes[0].positions.size()) + across.point[x];
      const std::optional<int> outline =
          options.outline_blocks ? outline_at(slice.origin, across, up, x, y) : std::nullopt;
      canvas.fill(x, y, 1, 1,
                  outline.value_or(shade_of(slice.values[(point * slice.components) + options.component], range)));
    }
  if (options.arrows) draw_arrows(canvas, slice, across, up, *options.arrows);
  return canvas;
}

std::string encoded(const Canvas& canvas, const std::vector<Colour>& colours) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = canvas.width;
  image.height = canvas.height;
  image.format = PNG_FORMAT_RGB_COLORMAP;
  image.colormap_entries = colours.size();
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, canvas.pixels.data(), 0, colours.data()) == 0)
    fail("libpng reports: ", std::data(image.message));
  bytes.resize(size);
  return bytes;
}

/// `values` has rows of `width` points, each of `components`.
template <class T>
std::vector<T> transposed(const std::vector<T>& values, std::size_t width, std::size_t components) {
  std::vector<T> turned;
  for (std::size_t column = 0; column < width; ++column)
    for (std::size_t at = column * components; at < values.size(); at += width * components)
      turned.insert(turned.end(), &values[at], &values[at] + components);
  return turned;
}

Canvas draw_transposed(Slice slice, PictureOptions options) {
  slice.values = transposed(slice.values, slice.axes[0].positions.size(), slice.components);
  slice.origin.depths = transposed(slice.origin.depths, slice.origin.blocks[0], 1);
  std::ranges::reverse(slice.axes);
  std::ranges::reverse(slice.origin.blocks);
  if (options.arrows) std::ranges::reverse(*options.arrows);
  return draw(slice, options);
}

}  // namespace
}  // namespace detail

void write_png(const std::filesystem::path& file, const Slice& slice, const PictureOptions& options) {
  const auto refuse = [&](const auto&... cause) { detail::fail("cannot draw '", file.string(), "': ", cause...); };
  if (slice.axes.size() != 2 || slice.origin.depths.empty() || slice.values.empty())
    refuse("a picture needs a plane, but the slice of '", slice.name, "' is a line");
  if (options.pixels < 1 || options.pixels > detail::most_pixels)
    refuse("pixels is ", options.pixels, ", but must be from 1 to ", detail::most_pixels);
  const auto [along_x, along_y] = options.arrows.value_or(std::array{0, 0});
  for (const int component : {options.component, along_x, along_y})
    if (component < 0 || component >= slice.components)
      refuse("component ", component, " is out of range: '", slice.name, "' has components 0 to ",
             slice.components - 1);
  if (const auto range = options.range;
      range && !((*range)[0] < (*range)[1] && std::isfinite((*range)[0] - (*range)[1])))
    refuse("its range must run upwards and be finite, but is from ", (*range)[0], " to ", (*range)[1]);
  detail::write_slice(file, slice, {options.overwrite}, [&] {
    return detail::encoded(options.transposed ? detail::draw_transposed(slice, options) : detail::draw(slice, options),
                           detail::palette(options.nan_colour));
  });
}

}  // namespace amr
