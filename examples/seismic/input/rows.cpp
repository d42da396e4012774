#include "seismic/input/rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "formats/lines.hpp"

namespace seismic {

Row::Row(std::string_view line, std::string origin) : origin_(std::move(origin)) {
  constexpr std::string_view separators = " \t,;";
  for (std::size_t start = 0; (start = line.find_first_not_of(separators)) != std::string_view::npos;) {
    const bool is_quoted = line[start] == '\'' || line[start] == '"';
    const std::size_t end =
        std::min(is_quoted ? line.find(line[start], start + 1) : line.find_first_of(separators, start), line.size());
    // Fortran would take the two sides of a decimal comma for two numbers.
    const auto is_digit = [&](std::size_t at) { return at < line.size() && line[at] >= '0' && line[at] <= '9'; };
    if (is_digit(end - 1) && is_digit(end + 1) && line[end] == ',' && line.find('.') == std::string_view::npos &&
        line.substr(start, line.find_last_not_of(separators) - start).find_first_of(" \t;") != std::string_view::npos)
      fail("this row seems to have decimal commas; write decimal points");
    start += is_quoted ? 1 : 0;
    words_.emplace_back(line.substr(start, end - start));
    line.remove_prefix(std::min(end + 1, line.size()));
  }
}

std::string Row::word(std::string_view what) {
  if (!has_more()) fail(fmt::format("this row ends before {}, which is column {}", what, next_ + 1));
  return words_[next_++];
}

double Row::number(std::string_view what, amr::app::Range range) {
  std::string digits = formats::in_lower_case(word(what));
  std::ranges::replace(digits, 'd', 'e');
  const std::optional<double> value = formats::to_number(digits);
  if (!value || !(*value >= range.least && *value <= range.most))
    fail(fmt::format("{}, in column {}, must be a number from {:.10g} to {:.10g}, not '{:.40}'", what, next_,
                     range.least, range.most, words_[next_ - 1]));
  return *value;
}

void Row::fail(std::string_view problem) const { throw std::runtime_error(fmt::format("{}: {}", origin_, problem)); }

std::vector<Row> read_rows(const std::filesystem::path& file, std::string_view kind, std::size_t most) {
  const std::string text = formats::read_whole(file, kind);
  const std::string name = file.string();
  std::vector<Row> rows;
  formats::Lines lines(text, name);
  for (; !lines.words().empty(); lines.advance()) {
    if (lines.words()[0].starts_with('#')) continue;
    if (rows.size() == most) lines.fail(fmt::format("the limit for {} is {} rows", kind, most));
    if (Row row(lines.line(), fmt::format("{}:{}", name, lines.number())); row.has_more())
      rows.push_back(std::move(row));
  }
  if (rows.empty()) lines.fail("the file has no rows");
  return rows;
}

}  // namespace seismic
