// A CSV file whose columns have names.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <amr/app/run_file.hpp>

namespace formats {

class Csv {
 public:
  /// The header is the first line that consists mostly of `columns`, and sets the separator: a semicolon, a comma, a
  /// tab or else spaces. Names may be in any case, and may be followed by a unit in brackets. Another column is passed
  /// over, unless it holds numbers and so may be misspelt.
  Csv(std::string_view text, std::string name, std::initializer_list<std::string_view> columns);

  [[nodiscard]] std::size_t rows() const { return rows_.size(); }
  [[nodiscard]] bool has(std::string_view column) const;
  /// The one of these that the file has.
  [[nodiscard]] std::string_view either(std::string_view column, std::string_view other) const;
  [[nodiscard]] const std::string& text(std::size_t row, std::string_view column) const;
  [[nodiscard]] double number(std::size_t row, std::string_view column, amr::app::Range range,
                              std::string_view unit) const;
  /// The file's name and the row's line, for a message.
  [[nodiscard]] std::string origin(std::size_t row) const { return name_ + ':' + std::to_string(rows_[row].line); }
  [[noreturn]] void fail(std::size_t row, std::string_view problem) const { fail_at(rows_[row], problem); }

 private:
  struct Row {
    std::int64_t line = 0;
    std::vector<std::string> cells;
  };

  [[noreturn]] void fail_at(const Row& row, std::string_view problem) const;

  std::string name_;
  Row header_;
  std::vector<std::string> units_;
  std::vector<Row> rows_;
};

}  // namespace formats
