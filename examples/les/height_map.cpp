#include "les/height_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>

namespace les {
namespace {

constexpr double most_cells = 1 << 28;
constexpr std::uintmax_t most_bytes = std::uintmax_t{1} << 31U;
constexpr double usual_no_data = -9999;
constexpr std::array<std::string_view, 10> header_keys{
    "ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"};

/// Goes through the lines that are not empty, whatever ends them.
class Lines {
 public:
  Lines(std::string_view text, std::string_view name) : rest_(text), name_(name) {
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
    if (rest_.find('\0') != std::string_view::npos)
      fail_at(1, "this is UTF-16 or a binary file; save the map as an ESRI ASCII grid in plain text");
    advance();
  }

  void advance() {
    for (words_.clear(); words_.empty() && !rest_.empty(); ++number_) {
      std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
      rest_.remove_prefix(line.size());
      rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
      for (std::size_t start = 0; (start = line.find_first_not_of(" \t")) != std::string_view::npos;) {
        words_.push_back(line.substr(start, line.find_first_of(" \t", start) - start));
        line.remove_prefix(start + words_.back().size());
      }
    }
  }

  /// Empty after the last line.
  [[nodiscard]] const std::vector<std::string_view>& words() const { return words_; }
  [[nodiscard]] std::int64_t number() const { return number_; }

  [[noreturn]] void fail_at(std::int64_t line, std::string_view problem) const {
    throw std::runtime_error(fmt::format("{}:{}: {}", name_, std::max<std::int64_t>(line, 1), problem));
  }
  [[noreturn]] void fail(std::string_view problem) const { fail_at(number_, problem); }

 private:
  std::string_view rest_;
  std::string_view name_;
  std::vector<std::string_view> words_;
  std::int64_t number_ = 0;
};

/// Some locales export a decimal comma.
std::optional<double> to_number(std::string_view word) {
  std::string digits(word.substr(word.starts_with('+') ? 1 : 0));
  std::ranges::replace(digits, ',', '.');
  double number = 0;
  const char* last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, number);
  return error == std::errc() && end == last ? std::optional(number) : std::nullopt;
}

class Header {
 public:
  /// Passes over a title, and stops at the first row.
  explicit Header(Lines& lines) : lines_(&lines) {
    for (; !lines.words().empty(); lines.advance()) {
      std::string key(lines.words()[0]);
      std::ranges::transform(key, key.begin(), [](unsigned char letter) { return std::tolower(letter); });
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
  if (value && (std::isnan(*value) || *value == no_data || std::abs(*value / no_data - 1) < 1e-6)) return 0;
  if (!value || *value > 1e30) lines.fail(fmt::format("'{:.40}' is not a height", word));
  return static_cast<float>(std::max(*value, 0.0));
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
  return heights[((cells[1] - 1 - index[1]) * cells[0]) + index[0]];
}

HeightMap parse_height_map(std::string_view text, std::string_view name) {
  Lines lines(text, name);
  const Header header(lines);
  HeightMap map{.cells = {header.count("ncols"), header.count("nrows")},
                .corner = {header.corner('x'), header.corner('y')},
                .spacing = {header.spacing('x'), header.spacing('y')},
                .heights = {}};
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

HeightMap read_height_map(const std::filesystem::path& file) {
  const auto refuse = [&](std::string_view cause) {
    throw std::runtime_error(fmt::format("cannot read the height map '{}': {}", file.string(), cause));
  };
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(file, error);
  if (error) refuse(error.message());
  if (bytes > most_bytes) refuse("it is larger than the limit of 2 GiB");
  std::string text(bytes, '\0');
  if (!std::ifstream(file, std::ios::binary).read(text.data(), std::ssize(text)))
    refuse(std::generic_category().message(errno));
  return parse_height_map(text, file.string());
}

}  // namespace les
