#include "seismic/results/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace seismic {
namespace {

constexpr double margin = 100;
constexpr double head = 60;
constexpr double column_width = 280;
constexpr double column_gap = 30;
constexpr double row_height = 90;

std::string label(double x, double y, const char* anchor, const std::string& words) {
  std::string text;
  for (const char letter : words)
    if (letter == '<' || letter == '>' || letter == '&')
      text += fmt::format("&#{};", int{letter});
    else
      text += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'>{}</text>\n", x, y, anchor, text);
}

/// 1, 2 or 5 times a power of ten, so that `span` holds a few.
double tick_for(double span) {
  const double unit = std::pow(10, std::floor(std::log10(span / 3)));
  return unit * (span >= 15 * unit ? 5 : (span >= 6 * unit ? 2 : 1));
}

}  // namespace

std::string as_svg(const Seismograms& seismograms) {
  const double bottom = head + (row_height * static_cast<double>(seismograms.stations.size()));
  const double span = seismograms.interval * static_cast<double>(seismograms.rows());
  double most = 1e-300;
  for (const double value : seismograms.values) most = std::max(most, std::abs(value));

  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{}' font-family='sans-serif' font-size='13'>\n"
      "<rect width='100%' height='100%' fill='white'/>\n",
      margin + (3 * (column_width + column_gap)), bottom + 50);
  svg += label(margin, 20, "start", fmt::format("Velocity. Each row runs from −{0:.3g} to {0:.3g} m/s.", most));
  for (int axis = 0; axis < 3; ++axis) {
    const double start = margin + (axis * (column_width + column_gap));
    const auto x_of = [&](double time) { return start + (column_width * time / span); };
    svg += label(x_of(span / 2), head - 12, "middle", std::array{"x, north", "y, east", "z, down"}[axis]);
    svg += label(x_of(span / 2), bottom + 38, "middle", "time (s)");
    for (int tick = 0; tick * tick_for(span) <= span; ++tick) {
      const double time = tick * tick_for(span);
      svg += fmt::format("<path d='M{:.1f} {}V{}' stroke='#ddd'/>\n", x_of(time), head, bottom);
      svg += label(x_of(time), bottom + 18, "middle", fmt::format("{:g}", time));
    }
    for (std::size_t station = 0; station < seismograms.stations.size(); ++station) {
      const double middle = head + (row_height * (static_cast<double>(station) + 0.5));
      if (axis == 0) svg += label(margin - 10, middle + 4, "end", seismograms.stations[station].name);
      svg += "<polyline fill='none' stroke='#14508c' points='";
      for (int row = 0; const double value : seismograms.trace(station, axis))
        svg +=
            fmt::format("{:.1f},{:.1f} ", x_of(row++ * seismograms.interval), middle - (row_height / 2 * value / most));
      svg += "'/>\n";
    }
  }
  return svg + "</svg>\n";
}

}  // namespace seismic
