#include "formats/height_map.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>

#include "formats/lines.hpp"

namespace formats {
namespace {

constexpr double most_cells = HeightMap::most_cells;
constexpr double usual_no_data = -9999;
constexpr std::array<std::string_view, 10> header_keys{
    "ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"};

class Header {
 public:
  /// Passes over a title, and stops at the first row.
  explicit Header(Lines& lines) : lines_(&lines) {
    for (; !lines.words().empty(); lines.advance()) {
      std::string key = in_lower_case(lines.words()[0]);
      if (key.ends_with("centre")) key.replace(key.size() - 2, 2, "er");
      if (std::ranges::find(header_keys, key) != header_keys.end())
        add(key);
      else if (!entries_.empty() && to_number(key))
        return;
      else if (!entries_.empty())
        lines.fail(
            fmt::format("'{:.40}' is neither a number nor one of {}", lines.words()[0], fmt::join(header_keys, ", ")));
    }
    if (entries_.empty()) lines.fail_at(1, "this is no ESRI ASCII grid, which opens with 'ncols' and 'nrows'");
  }

  [[nodiscard]] int count(const std::string& key) const {
    const auto [value, line] = required(key);
    if (value < 1 || value > most_cells || value != std::floor(value))
      lines_->fail_at(line, fmt::format("'{}' must be a whole number from 1 to {}, not {}", key, most_cells, value));
    return static_cast<int>(value);
  }

  [[nodiscard]] double spacing(char axis) const {
    const std::string key = either("cellsize", fmt::format("d{}", axis));
    const auto [value, line] = required(key);
    if (value <= 0) lines_->fail_at(line, fmt::format("'{}' must be positive, not {}", key, value));
    return value;
  }

  [[nodiscard]] double corner(char axis) const {
    const std::string key = either(fmt::format("{}llcorner", axis), fmt::format("{}llcenter", axis));
    return required(key).value - (key.ends_with("center") ? spacing(axis) / 2 : 0);
  }

  [[nodiscard]] double no_data() const {
    return entries_.contains("nodata_value") ? entries_.at("nodata_value").value : usual_no_data;
  }

 private:
  struct Entry {
    double value;
    std::int64_t line;
  };

  void add(const std::string& key) {
    const std::optional<double> value = lines_->words().size() == 2 ? to_number(lines_->words()[1]) : std::nullopt;
    if (!value || (!std::isfinite(*value) && key != "nodata_value"))
      lines_->fail(fmt::format("'{}' must be followed by one number", key));
    if (!entries_.emplace(key, Entry{*value, lines_->number()}).second)
      lines_->fail(fmt::format("'{}' is given twice", key));
  }

  [[nodiscard]] Entry required(const std::string& key) const {
    if (!entries_.contains(key)) lines_->fail(fmt::format("the header has ended without '{}'", key));
    return entries_.at(key);
  }

  [[nodiscard]] std::string either(const std::string& usual, const std::string& other) const {
    if (!entries_.contains(other)) return usual;
    if (entries_.contains(usual))
      lines_->fail_at(entries_.at(other).line, fmt::format("the header has both '{}' and '{}'", usual, other));
    return other;
  }

  const Lines* lines_;
  std::map<std::string, Entry> entries_;
};

float to_height(const Lines& lines, std::string_view word, double no_data) {
  const std::optional<double> value = to_number(word);
  // Tools print the largest float with other digits in the header than in the rows.
  if (value && (std::isnan(*value) || *value == no_data || std::abs(*value / no_data - 1) < 1e-6)) return NAN;
  if (!value || *value > 1e30) lines.fail(fmt::format("'{:.40}' is not a height", word));
  return *value < -1e30 ? NAN : static_cast<float>(*value);
}

struct Row {
  std::int64_t line;
  std::size_t values;
};

/// The format also lets a writer break its lines at a fixed count, within each row or across all of them. Lines as long
/// as a column are taken for a header whose counts are swapped.
bool is_wrapped(const std::vector<Row>& lines, std::size_t columns, std::size_t rows) {
  const std::size_t width = lines.front().values;
  const auto fills = [&](std::size_t run) {
    std::size_t done = 0;
    for (const Row& line : lines) {
      if (line.values != std::min(width, run - (done % run))) return false;
      done += line.values;
    }
    return done == columns * rows;
  };
  return (width != rows || lines.size() != columns) && (fills(columns) || fills(columns * rows));
}

void check_rows(const Lines& lines, const std::vector<Row>& found, std::size_t columns, std::size_t rows) {
  if (!found.empty() && is_wrapped(found, columns, rows)) return;
  for (std::size_t row = 0; row < found.size(); ++row) {
    if (row == rows) lines.fail_at(found[row].line, fmt::format("this is row {}, but 'nrows' is {}", row + 1, rows));
    if (found[row].values != columns)
      lines.fail_at(found[row].line,
                    fmt::format("this row has {} values, but 'ncols' is {}", found[row].values, columns));
  }
  if (found.size() < rows)
    lines.fail_at(found.empty() ? lines.number() : found.back().line,
                  fmt::format("the map ends after {} rows, but 'nrows' is {}", found.size(), rows));
}

}  // namespace

float HeightMap::at(std::array<double, 2> position) const {
  std::array<std::int64_t, 2> index{};
  for (int axis = 0; axis < 2; ++axis) {
    // A position on a line between cells must not fall to either side by the rounding of a large coordinate.
    const double cell = std::floor(((position[axis] - corner[axis]) / spacing[axis]) + 1e-6);
    if (!(cell >= 0 && cell < cells[axis])) return 0;
    index[axis] = static_cast<std::int64_t>(cell);
  }
  return std::fmax(heights[((cells[1] - 1 - index[1]) * cells[0]) + index[0]], 0.0F);
}

double HeightMap::smooth_at(std::array<double, 2> position) const {
  std::array<double, 2> place{};
  for (int axis = 0; axis < 2; ++axis)
    place[axis] = std::clamp(((position[axis] - corner[axis]) / spacing[axis]) - 0.5, 0.0, cells[axis] - 1.0);
  double sum = 0;
  double weights = 0;
  for (const double y : {std::floor(place[1]), std::floor(place[1]) + 1})
    for (const double x : {std::floor(place[0]), std::floor(place[0]) + 1}) {
      const double weight = (1 - std::abs(x - place[0])) * (1 - std::abs(y - place[1]));
      const float height = weight > 0 ? heights[static_cast<std::size_t>(((cells[1] - 1 - y) * cells[0]) + x)] : NAN;
      if (std::isnan(height)) continue;
      sum += weight * height;
      weights += weight;
    }
  return sum / weights;
}

HeightMap parse_height_map(std::string_view text, std::string_view name) {
  Lines lines(text, name);
  const Header header(lines);
  HeightMap map{.cells = {header.count("ncols"), header.count("nrows")},
                .corner = {header.corner('x'), header.corner('y')},
                .spacing = {header.spacing('x'), header.spacing('y')}};
  if (1.0 * map.cells[0] * map.cells[1] > most_cells)
    lines.fail_at(
        1, fmt::format("the map has {} by {} cells, and the limit is {}", map.cells[0], map.cells[1], most_cells));
  const double no_data = header.no_data();
  std::vector<Row> rows;
  for (; !lines.words().empty(); lines.advance()) {
    rows.push_back({lines.number(), lines.words().size()});
    for (const std::string_view word : lines.words()) map.heights.push_back(to_height(lines, word, no_data));
  }
  check_rows(lines, rows, map.cells[0], map.cells[1]);
  return map;
}

bool is_tiff(std::string_view bytes) {
  return bytes.starts_with("II*") || bytes.starts_with("II+") || bytes.starts_with({"MM\0", 3});
}

std::string as_esri_ascii(const HeightMap& map) {
  std::string text = fmt::format("ncols {}\nnrows {}\nxllcorner {}\nyllcorner {}\n", map.cells[0], map.cells[1],
                                 map.corner[0], map.corner[1]);
  text += map.spacing[0] == map.spacing[1] ? fmt::format("cellsize {}\n", map.spacing[0])
                                           : fmt::format("dx {}\ndy {}\n", map.spacing[0], map.spacing[1]);
  text += fmt::format("NODATA_value {}\n", usual_no_data);
  for (std::size_t count = 0; const float value : map.heights)
    text +=
        fmt::format("{:.3f}{}", std::isnan(value) ? usual_no_data : value, ++count % map.cells[0] == 0 ? '\n' : ' ');
  return text;
}

}  // namespace formats
