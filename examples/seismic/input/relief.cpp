#include "seismic/input/relief.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <stdexcept>

#include "formats/height_map.hpp"
#include "formats/lines.hpp"

namespace seismic {
namespace {

[[noreturn]] void refuse_map(const MapFile& map, std::string_view problem) {
  throw std::runtime_error(fmt::format("{}: {}", map.path.string(), problem));
}

/// The part of a map that a chart uses.
struct Window {
  Chart chart;
  std::vector<double> values;
  bool holds_depths;
  bool is_in_metres;
};

bool is_netcdf(const std::filesystem::path& path) {
  std::string start(4, ' ');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start.starts_with("CDF") ? start[3] < ' ' : start == "\x89HDF";
}

std::string only_variable(const MapFile& map) {
  std::vector<std::string> names = amr::GriddedVariable::names_in(map.path, 2);
  std::erase_if(names, [](const std::string& name) { return name.ends_with("_bnds") || name.ends_with("_bounds"); });
  if (names.size() == 1) return names[0];
  for (const std::string_view usual : {"elevation", "z", "topography", "topo", "height", "altitude", "depth"})
    for (const std::string& name : names)
      if (formats::in_lower_case(name) == usual) return name;
  refuse_map(map, names.empty() ? "it has no variable of two dimensions"
                                : fmt::format("it has the variables {}. Choose one with the key 'variable'",
                                              fmt::join(names, ", ")));
}

Window netcdf_window(const MapFile& map, const Grid& grid, const std::optional<Geography>& geography) {
  const std::string name = map.variable.empty() ? only_variable(map) : map.variable;
  const amr::GriddedVariable variable(map.path, name, 2);
  const std::string units = formats::in_lower_case(variable.attribute("units"));
  const bool says_metres = units == "m" || units.starts_with("m ") || units.starts_with("met");
  if (!units.empty() && !says_metres && !map.is_in_metres)
    refuse_map(map, fmt::format("'{}' is in {:.40}, and must be in metres", name, units));
  const std::string positive = formats::in_lower_case(variable.attribute("positive"));
  const Chart chart(grid, geography, variable.axes()[0], variable.axes()[1], map.path.string());
  return {chart, variable.read({chart.first[0], chart.first[1], 0}, {chart.count[0], chart.count[1], 1}),
          positive.empty() ? map.holds_depths || formats::in_lower_case(name) == "depth" ||
                                 variable.attribute("standard_name").find("depth") != std::string::npos
                           : positive == "down",
          map.is_in_metres || says_metres};
}

Window esri_window(const MapFile& map, const Grid& grid, const std::optional<Geography>& geography) {
  const std::string text = formats::read_whole(map.path, "the map");
  if (formats::is_tiff(text)) refuse_map(map, "this is a GeoTIFF. Convert it with gdal_translate -of netCDF");
  const formats::HeightMap heights = formats::parse_height_map(text, map.path.string());
  std::array<Chart::Axis, 2> axes{{{"easting", "", "", {}}, {"northing", "", "", {}}}};
  for (int axis = 0; axis < 2; ++axis)
    // A single cell stands for its whole width.
    for (int cell = 0; cell < std::max(heights.cells[axis], 2); ++cell)
      axes[axis].positions.push_back(heights.corner[axis] +
                                     ((cell + 0.5) * heights.spacing[axis] / (heights.cells[axis] == 1 ? 2 : 1)));
  Window window{{grid, geography, axes[0], axes[1], map.path.string()}, {}, map.holds_depths, map.is_in_metres};
  const auto cell = [&](int axis, std::size_t at) {
    return std::min<std::size_t>(window.chart.first[axis] + at, heights.cells[axis] - 1);
  };
  for (std::size_t y = 0; y < window.chart.count[1]; ++y)
    for (std::size_t x = 0; x < window.chart.count[0]; ++x)
      window.values.push_back(heights.heights[((heights.cells[1] - 1 - cell(1, y)) * heights.cells[0]) + cell(0, x)]);
  return window;
}

/// The least or the greatest within a finest cell along x and y.
std::vector<float> nearby(const Lattice& lattice, std::vector<float> sheet,
                          const float& (*choose)(const float&, const float&)) {
  for (const int along_y : {0, 1}) {
    const std::vector<float> before = sheet;
    for (int j = 0; j < lattice.points[1]; ++j)
      for (int i = 0; i < lattice.points[0]; ++i)
        for (float& own = sheet[lattice.offset(i, j)]; const int away : {-2, -1, 1, 2})
          own = choose(own, before[lattice.offset(i + (away * (1 - along_y)), j + (away * along_y))]);
  }
  return sheet;
}

/// Steep ridges guide waves that the absorber would amplify. So towards its back, the ground gives way to its mean over
/// the absorber's thickness.
void smooth_in_absorber(const Grid& grid, std::vector<float>& depths) {
  const Lattice lattice = lattice_of(grid);
  const double thickness = grid.absorber * grid.spacing;
  const int radius = static_cast<int>(thickness / (2 * lattice.spacing));
  std::vector<float> means = depths;
  for (const int axis : {0, 1}) {
    const std::vector<float> before = means;
    for (int row = 0; row < lattice.points[1 - axis]; ++row) {
      const auto at = [&](int along) { return axis == 0 ? lattice.offset(along, row) : lattice.offset(row, along); };
      double sum = 0;
      for (int along = -radius; along < radius; ++along) sum += before[at(along)];
      for (int along = 0; along < lattice.points[axis]; ++along) {
        sum += before[at(along + radius)];
        means[at(along)] = static_cast<float>(sum / ((2 * radius) + 1));
        sum -= before[at(along - radius)];
      }
    }
  }
  const auto within = [&](int axis, int index) {
    const double from_front = lattice.corner[axis] + (index * lattice.spacing) - grid.lower(axis);
    return std::clamp(
        std::max(-from_front, from_front - (grid.interior_blocks(axis) * grid.edge())) / (0.75 * thickness), 0.0, 1.0);
  };
  for (int j = 0; j < lattice.points[1]; ++j)
    for (int i = 0; i < lattice.points[0]; ++i) {
      const double t = std::max(within(0, i), within(1, j));
      const int point = lattice.offset(i, j);
      depths[point] = std::lerp(depths[point], means[point], static_cast<float>(t * t * (3 - (2 * t))));
    }
}

}  // namespace

std::vector<float> read_relief(const MapFile& map, const Grid& grid, const std::optional<Geography>& geography) {
  const Window window = is_netcdf(map.path) ? netcdf_window(map, grid, geography) : esri_window(map, grid, geography);
  std::vector<float> depths(window.chart.places[0].size());
  for (std::size_t point = 0; point < depths.size(); ++point) {
    double sum = 0;
    window.chart.for_each_node(point, [&](std::size_t node, double weight) {
      const double value = window.values[node];
      // These stand for holes even where a file does not say so.
      if (!(std::abs(value) < 1e7) || value == -9999 || value == -99999 || value == -32768 || value == -32767)
        refuse_map(map, fmt::format("it has a hole within the box or its absorber: there is no value at {}",
                                    window.chart.describe(node)));
      sum += weight * value;
    });
    depths[point] = static_cast<float>(window.holds_depths ? sum : -sum);
  }
  const auto [least, most] = std::ranges::minmax(depths);
  if (const double greatest = std::max(-least, most); !window.is_in_metres &&
                                                      greatest < std::min(map.most_km, grid.spacing / 2) &&
                                                      (most - least > 1e-3 || least > 1e-3))
    refuse_map(map, fmt::format("its values seem to be in km, since none is beyond {:.3g}. They must be in metres. If "
                                "they are, say so with the key unit = \"m\"",
                                greatest));
  return depths;
}

int add_sheet(Earth& earth, const Grid& grid, const std::vector<float>& sheet) {
  earth.outline.lattice = lattice_of(grid);
  if (earth.sheets.size() + sheet.size() >= 1U << 31U)
    throw std::runtime_error("the maps together have over 2^31 points on this grid; use fewer interfaces or levels");
  earth.sheets.insert(earth.sheets.end(), sheet.begin(), sheet.end());
  return static_cast<int>(earth.sheets.size() - sheet.size());
}

void set_ground(Earth& earth, Grid& grid, std::vector<float> depths) {
  if (grid.absorber > 0) smooth_in_absorber(grid, depths);
  const auto [highest, lowest] = std::ranges::minmax(depths);
  const double h = grid.finest_spacing();
  // The differences at the ground must not reach the bottom, nor its absorber.
  const double deepest = grid.upper(2) - (8 * h);
  if (highest >= grid.upper(2) || (grid.absorber == 0 && lowest > deepest))
    throw std::runtime_error(
        fmt::format("the ground lies as deep as z = {:.6g}, but 'grid.cells' leaves room for it "
                    "only down to {:.6g}",
                    lowest, deepest));
  const double unit = grid.absorber == 0 ? grid.edge() : grid.spacing;
  const double above = std::max(std::ceil(((3 * h) - highest) / unit), 1.0) * unit;
  const double added = std::round(above / grid.spacing) + std::max(std::ceil((lowest - deepest) / grid.spacing), 0.0);
  if (added > 1 << 16)
    throw std::runtime_error(
        fmt::format("the ground lies from z = {:.6g} to {:.6g}, which takes over 65536 cells", highest, lowest));
  grid.corner[2] = -above;
  grid.cells[2] += static_cast<int>(added);

  earth.outline.ground = add_sheet(earth, grid, depths);
  add_sheet(earth, grid, nearby(earth.outline.lattice, depths, std::min));
  add_sheet(earth, grid, nearby(earth.outline.lattice, depths, std::max));
}

}  // namespace seismic
