// OpenSWPC's text files, whose columns have no names.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <amr/app/run_file.hpp>

namespace seismic {

/// As Fortran reads a line: spaces, tabs or commas part the words, and those after the last column are passed over.
class Row {
 public:
  Row(std::string_view line, std::string origin);

  /// The file's name and the line.
  [[nodiscard]] const std::string& origin() const { return origin_; }
  [[nodiscard]] bool has_more() const { return next_ < words_.size(); }
  /// These take the next column, and `what` names it in an error.
  std::string word(std::string_view what);
  double number(std::string_view what, amr::app::Range range);
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  std::vector<std::string> words_;
  std::size_t next_ = 0;
  std::string origin_;
};

/// Without empty lines, and those that open with '#'. There is at least one, and at most `most`.
std::vector<Row> read_rows(const std::filesystem::path& file, std::string_view kind, std::size_t most);

}  // namespace seismic
