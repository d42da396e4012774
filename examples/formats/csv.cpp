#include "formats/csv.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include "formats/lines.hpp"

namespace formats {
namespace {

std::string trimmed(std::string_view cell) {
  cell.remove_prefix(std::min(cell.find_first_not_of(" \t"), cell.size()));
  return std::string(cell.substr(0, cell.find_last_not_of(" \t") + 1));
}

/// Without the empty ones at the end. Those are counted in `all`.
std::vector<std::string> cells_of(const Lines& lines, char separator, std::size_t* all = nullptr) {
  if (separator == ' ') return {lines.words().begin(), lines.words().end()};
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  for (char before = 0; const char letter : lines.line()) {
    if (letter == separator && !is_quoted)
      cells.emplace_back();
    else if (letter != '"' || (before == '"' && !is_quoted))
      cells.back() += letter;
    is_quoted ^= letter == '"';
    before = letter;
  }
  for (std::string& cell : cells) cell = trimmed(cell);
  if (all != nullptr) *all = cells.size();
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

/// Whether a header's unit, with its brackets, is a spelling of the one that the column needs.
bool means(std::string_view given, std::string_view unit) {
  static const std::map<std::string_view, std::string_view> spellings{{"s", " s sec second seconds "},
                                                                      {"N", " n newton newtons "},
                                                                      {"N m", " nm n·m n*m n-m "},
                                                                      {"", " mw "},
                                                                      {"m", " m metre metres meter meters magl "},
                                                                      {"K", " k kelvin kelvins "},
                                                                      {"m/s", " m/s ms-1 mps "},
                                                                      {"degrees", " deg degree degrees ° "},
                                                                      {"g/kg", " g/kg gkg-1 "},
                                                                      {"per cent", " % percent "}};
  std::string word = in_lower_case(given);
  std::erase_if(word, [](char letter) { return std::string_view(" ^.()[]").find(letter) != std::string_view::npos; });
  return word.empty() || spellings.at(unit).find(' ' + word + ' ') != std::string_view::npos;
}

}  // namespace

Csv::Csv(std::string_view text, std::string name, std::initializer_list<std::string_view> columns)
    : name_(std::move(name)) {
  Lines lines(text, name_);
  char separator = ' ';
  const auto is_known = [&](const std::string& cell) { return std::ranges::count(columns, cell) > 0; };
  for (; 2 * std::ranges::count_if(header_.cells, is_known) <= std::ssize(header_.cells); lines.advance()) {
    if (lines.words().empty())
      lines.fail_at(1, fmt::format("no line names the columns, which are among {}", fmt::join(columns, ", ")));
    separator = ' ';
    for (const char mark : {'\t', ',', ';'})
      if (lines.line().find(mark) != std::string_view::npos) separator = mark;
    header_ = {lines.number(), {}};
    units_.clear();
    for (const std::string& cell : cells_of(lines, separator)) {
      const std::size_t bracket = std::min(cell.find_first_of("(["), cell.size());
      if (bracket > 0 || separator != ' ' || units_.empty()) {
        header_.cells.push_back(in_lower_case(trimmed(cell.substr(0, bracket))));
        units_.emplace_back();
      }
      units_.back() = cell.substr(bracket);
    }
  }
  for (const std::string& column : header_.cells)
    if (is_known(column) && std::ranges::count(header_.cells, column) > 1)
      fail_at(header_, fmt::format("two columns are '{}'", column));
  for (; !lines.words().empty(); lines.advance()) {
    std::size_t all = 0;
    Row row{lines.number(), cells_of(lines, separator, &all)};
    if (row.cells.empty()) continue;
    row.cells.resize(std::max(row.cells.size(), std::min(all, header_.cells.size())));
    for (std::size_t at = 0; at < header_.cells.size(); ++at) {
      if (is_known(header_.cells[at])) continue;
      if (at == row.cells.size()) row.cells.emplace_back();
      if (at < row.cells.size() && to_number(row.cells[at]))
        fail_at(header_, fmt::format("the column '{:.40}' is none of {}", header_.cells[at], fmt::join(columns, ", ")));
    }
    if (row.cells.size() != header_.cells.size())
      fail_at(row,
              fmt::format("this row has {} values, but there are {} columns", row.cells.size(), header_.cells.size()));
    rows_.push_back(std::move(row));
  }
  if (rows_.empty()) fail_at(header_, "no row follows the names of the columns");
}

bool Csv::has(std::string_view column) const { return std::ranges::count(header_.cells, column) > 0; }

std::string_view Csv::either(std::string_view column, std::string_view other) const {
  if (has(column) == has(other))
    fail_at(header_, fmt::format("there must be exactly one of the columns '{}' and '{}'", column, other));
  return has(column) ? column : other;
}

const std::string& Csv::text(std::size_t row, std::string_view column) const {
  if (!has(column)) fail_at(header_, fmt::format("there is no column '{}'", column));
  return rows_[row].cells[std::ranges::find(header_.cells, column) - header_.cells.begin()];
}

double Csv::number(std::size_t row, std::string_view column, amr::app::Range range, std::string_view unit) const {
  const std::optional<double> value = to_number(text(row, column));
  if (const std::string& given = units_[std::ranges::find(header_.cells, column) - header_.cells.begin()];
      !means(given, unit))
    fail_at(header_, fmt::format("'{}' must be in {}, not {:.40}", column, unit, given));
  if (value && *value >= range.least && *value <= range.most) return *value;
  fail(row, fmt::format("'{}' must be a number from {:.10g} to {:.10g} {}, not '{:.40}'", column, range.least,
                        range.most, unit, text(row, column)));
}

void Csv::fail_at(const Row& row, std::string_view problem) const {
  throw std::runtime_error(fmt::format("{}:{}: {}", name_, row.line, problem));
}

}  // namespace formats
