#include "io/picture/rasterizer.hpp"

// Private to this file, so that a program may have a copy of its own.
#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
// It asserts bounds on rounded floats, and a faintly wrong pixel must not end a simulation.
#define STBTT_assert(condition) static_cast<void>(0)
#include <stb_truetype.h>
#include <utf8.h>

#include <algorithm>
#include <cmath>

#include "fail.hpp"

namespace amr::detail::picture {
namespace {

/// The largest error of the line segments that replace a curve, in pixels.
constexpr float flatness = 0.1F;
/// Half of the height of a digit, in ems.
constexpr double digit_middle = 0.365;
/// A long line shrinks to this share of its size before it is cut.
constexpr double least_shrink = 0.75;

const stbtt_fontinfo& font() {
  static const stbtt_fontinfo loaded = [] {
    const auto* bytes = reinterpret_cast<const unsigned char*>(font_file().data());
    const int start = stbtt_GetFontOffsetForIndex(bytes, 0);
    stbtt_fontinfo info{};
    if (start < 0 || stbtt_InitFont(&info, bytes, start) == 0)
      fail("the font that amrcc was built with is not a TrueType font. See the CMake option AMR_FONT");
    return info;
  }();
  return loaded;
}

/// Adds the outline, whose coordinates are multiplied by `scale` and then moved by `shift`.
void add_outline(Mask& mask, std::span<stbtt_vertex> outline, double scale, Point shift) {
  Mask part{mask.bounds};
  const auto [x, y, width, height] = mask.bounds;
  stbtt__bitmap bitmap{width, height, width, part.coverage.data()};
  stbtt_Rasterize(&bitmap, flatness, outline.data(), static_cast<int>(outline.size()), static_cast<float>(scale),
                  static_cast<float>(scale), static_cast<float>(shift.real()), static_cast<float>(shift.imag()), x, y,
                  0, nullptr);
  for (std::size_t at = 0; at < part.coverage.size(); ++at)
    mask.coverage[at] = std::min(255, mask.coverage[at] + part.coverage[at]);
}

/// In ems from the start of the line.
struct Glyph {
  int index;
  double start;
  double end;
};

double ems_per_font_unit() { return stbtt_ScaleForMappingEmToPixels(&font(), 1); }

std::vector<Glyph> glyphs_of(const std::string& line) {
  std::vector<Glyph> glyphs;
  for (const char32_t letter : utf8::utf8to32(utf8::replace_invalid(line))) {
    const int index = stbtt_FindGlyphIndex(&font(), static_cast<int>(std::max(letter, U' ')));
    int advance = 0;
    stbtt_GetGlyphHMetrics(&font(), index, &advance, nullptr);
    const double start =
        glyphs.empty() ? 0
                       : glyphs.back().end +
                             (ems_per_font_unit() * stbtt_GetGlyphKernAdvance(&font(), glyphs.back().index, index));
    glyphs.push_back({index, start, start + (ems_per_font_unit() * advance)});
  }
  return glyphs;
}

double length_of(const std::vector<Glyph>& glyphs) { return glyphs.empty() ? 0 : glyphs.back().end; }

void cut_to(std::vector<Glyph>& glyphs, double length) {
  const Glyph ellipsis = glyphs_of("…").front();
  while (!glyphs.empty() && length_of(glyphs) + ellipsis.end > length) glyphs.pop_back();
  if (ellipsis.end <= length) glyphs.push_back({ellipsis.index, length_of(glyphs), length_of(glyphs) + ellipsis.end});
}

}  // namespace

Mask polygon_mask(std::span<const Point> corners) {
  // The library's coordinates are integers of 16 bits.
  constexpr double steps_per_pixel = 16;
  const Point origin(std::floor(corners[0].real()), std::floor(corners[0].imag()));
  std::vector<stbtt_vertex> outline;
  Point lower = origin;
  Point upper = origin;
  const auto add_corner = [&](Point corner) {
    stbtt_vertex vertex{};
    vertex.type = outline.empty() ? STBTT_vmove : STBTT_vline;
    vertex.x = static_cast<short>(std::lround((corner - origin).real() * steps_per_pixel));
    vertex.y = static_cast<short>(std::lround((corner - origin).imag() * steps_per_pixel));
    outline.push_back(vertex);
    lower = {std::min(lower.real(), corner.real()), std::min(lower.imag(), corner.imag())};
    upper = {std::max(upper.real(), corner.real()), std::max(upper.imag(), corner.imag())};
  };
  std::ranges::for_each(corners, add_corner);
  const int x = static_cast<int>(std::floor(lower.real())) - 1;
  const int y = static_cast<int>(std::floor(lower.imag())) - 1;
  Mask mask{{x, y, static_cast<int>(upper.real() - x) + 2, static_cast<int>(upper.imag() - y) + 2}};
  add_outline(mask, outline, 1 / steps_per_pixel, origin);
  return mask;
}

int text_width(const std::string& line, double size) {
  return static_cast<int>(std::ceil(std::min(1e9, size * length_of(glyphs_of(line)))));
}

Mask text_mask(const std::string& line, double size, int most_width) {
  std::vector<Glyph> glyphs = glyphs_of(line);
  if (size * length_of(glyphs) > most_width) {
    if (least_shrink * size * length_of(glyphs) > most_width) {
      size *= least_shrink;
      cut_to(glyphs, most_width / size);
    } else {
      size = most_width / length_of(glyphs);
    }
  }
  const int half_height = static_cast<int>(std::ceil(0.7 * size));
  Mask mask{{0, -half_height, static_cast<int>(std::ceil(size * length_of(glyphs))), 2 * half_height}};
  if (mask.coverage.empty()) return mask;
  // A baseline on a pixel's edge keeps the text sharp.
  const double baseline = -std::round(digit_middle * size);
  for (const Glyph& glyph : glyphs) {
    stbtt_vertex* outline = nullptr;
    const int count = stbtt_GetGlyphShape(&font(), glyph.index, &outline);
    if (count > 0)
      add_outline(mask, std::span(outline, count), size * ems_per_font_unit(), {size * glyph.start, baseline});
    stbtt_FreeShape(&font(), outline);
  }
  return mask;
}

}  // namespace amr::detail::picture
