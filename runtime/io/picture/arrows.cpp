#include "io/picture/arrows.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

namespace amr::detail::picture {
namespace {

constexpr int arrows_along_longer_side = 32;
constexpr int least_arrow_spacing = 12;

/// From `centre` − `along` / 2 to `centre` + `along` / 2. A short arrow is thinner too, so that it keeps its shape.
Mask arrow_mask(Point centre, Point along, int spacing) {
  const double length = std::abs(along);
  const double head = std::min(0.5 * length, 0.3 * spacing);
  const double half_shaft = std::min(0.25 * head, std::max(0.75, 0.04 * spacing));
  const double tip = length / 2;
  std::array<Point, 7> corners{{{-tip, half_shaft},
                                {tip - head, half_shaft},
                                {tip - head, head / 2},
                                {tip, 0},
                                {tip - head, -head / 2},
                                {tip - head, -half_shaft},
                                {-tip, -half_shaft}}};
  for (Point& corner : corners) corner = centre + (corner * along / length);
  return polygon_mask(corners);
}

/// The pixels that have an arrow, centred in the plot. A thin plot still has one row of them.
std::vector<int> arrow_positions(int pixels, int spacing) {
  std::vector<int> positions(std::max(1, pixels / spacing));
  const int first = (pixels - ((static_cast<int>(positions.size()) - 1) * spacing)) / 2;
  for (int at = 0; at < std::ssize(positions); ++at) positions[at] = first + (at * spacing);
  return positions;
}

}  // namespace

std::optional<ReferenceArrow> draw_arrows(Canvas& canvas, const Rectangle& area, const Plot& plot) {
  const int spacing = std::max(least_arrow_spacing, plot.options.pixels / arrows_along_longer_side);
  const std::array<int, 2> components = *plot.options.arrows;
  std::vector<std::pair<Point, Point>> arrows;
  double longest = 0;
  for (const int y : arrow_positions(area.height, spacing))
    for (const int x : arrow_positions(area.width, spacing)) {
      const Point vector(plot.value_at(x, y, components[plot.across.index]),
                         plot.value_at(x, y, components[plot.up.index]));
      if (!std::isnormal(std::abs(vector))) continue;
      arrows.emplace_back(Point(x + 0.5, y + 0.5), vector);
      longest = std::max(longest, std::abs(vector));
    }
  if (arrows.empty()) return std::nullopt;

  const double full_length = spacing - 1.0;
  for (const auto& [centre, vector] : arrows)
    if (const Point along = vector / longest * full_length; std::abs(along) >= 0.5)
      canvas.paint(arrow_mask(centre, along, spacing), area.x, area.y, arrow_colour, area);

  // The longest, rounded down to one digit.
  const double decade = std::pow(10, std::floor(std::log10(longest)));
  const double magnitude = std::floor((longest / decade) + 1e-6) * decade;
  return ReferenceArrow{magnitude, arrow_mask({0, 0.5}, magnitude / longest * full_length, spacing)};
}

}  // namespace amr::detail::picture
