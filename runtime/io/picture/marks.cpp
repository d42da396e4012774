#include "io/picture/marks.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

namespace amr::detail::picture {
namespace {

constexpr Colour mark_colour{255, 221, 0};

/// With a corner at the top. `border` widens it by that many pixels on every side.
Mask symbol_mask(amr::Mark::Symbol symbol, Point centre, double radius, double border) {
  const bool is_star = symbol == amr::Mark::Symbol::star;
  // A corner moves by the border over the sine of half its angle.
  const double outer = is_star ? (1.3 * radius) + (2.6 * border) : radius + (2 * border);
  std::vector<Point> corners(is_star ? 10 : 3);
  for (std::size_t at = 0; at < corners.size(); ++at)
    corners[at] = centre + std::polar(is_star && at % 2 == 1 ? 0.45 * outer : outer,
                                      std::numbers::pi * (0.5 + (2.0 * at / corners.size())));
  return polygon_mask(corners);
}

/// To the right, to the left, above, below, and then at the corners.
std::vector<Rectangle> places_around(const Rectangle& symbol, int width, int height) {
  const int left = symbol.x - width;
  const int centre = symbol.x + ((symbol.width - width) / 2);
  const int below = symbol.y - height;
  const int middle = symbol.y + ((symbol.height - height) / 2);
  return {{symbol.right(), middle, width, height},       {left, middle, width, height},
          {centre, symbol.top(), width, height},         {centre, below, width, height},
          {symbol.right(), symbol.top(), width, height}, {left, symbol.top(), width, height},
          {symbol.right(), below, width, height},        {left, below, width, height}};
}

}  // namespace

void draw_marks(Canvas& canvas, const Rectangle& area, const Plot& plot, int em) {
  const double radius = 0.4 * em;
  std::vector<Rectangle> taken;
  std::vector<std::pair<Rectangle, std::string>> labels;
  for (const amr::Mark& mark : plot.options.marks) {
    const auto share_along = [&](const PlotAxis& axis) {
      return (mark.position[axis.index] - axis.extent[0]) / (axis.extent[1] - axis.extent[0]);
    };
    const double across = share_along(plot.across);
    const double up = share_along(plot.up);
    const bool is_inside = across >= 0 && across <= 1 && up >= 0 && up <= 1;
    if (!is_inside) continue;
    const Point centre(area.x + (across * area.width), area.y + (up * area.height));
    const Mask outline = symbol_mask(mark.symbol, centre, radius, std::max(1.0, em / 16.0));
    canvas.paint(outline, 0, 0, black);
    canvas.paint(symbol_mask(mark.symbol, centre, radius, 0), 0, 0, mark_colour);
    taken.push_back(outline.bounds);
    if (!mark.label.empty()) labels.emplace_back(outline.bounds, mark.label);
  }

  const auto is_free = [&](const Rectangle& place) {
    const auto overlap = [&](const Rectangle& other) {
      const Rectangle shared = intersection(place, other);
      return shared.width * shared.height;
    };
    return overlap(area) == place.width * place.height && std::ranges::none_of(taken, overlap);
  };
  const int padding = em / 5;
  for (const auto& [symbol, label] : labels) {
    const Mask words = text_mask(label, 0.85 * em, std::max(6 * em, area.width / 3));
    const auto places = places_around(symbol, words.bounds.width + (2 * padding), words.bounds.height);
    const auto place = std::ranges::find_if(places, is_free);
    if (place == places.end()) continue;
    canvas.fill(*place, white, 215);
    canvas.paint(words, place->x + padding, place->y - words.bounds.y, black);
    taken.push_back(*place);
  }
}

}  // namespace amr::detail::picture
