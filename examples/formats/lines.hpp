// Text files as users save them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace formats {

/// Goes through the lines that are not empty, whatever ends them.
class Lines {
 public:
  Lines(std::string_view text, std::string_view name);

  void advance();

  /// What lies between spaces and tabs. It is empty after the last line.
  [[nodiscard]] const std::vector<std::string_view>& words() const { return words_; }
  [[nodiscard]] std::string_view line() const { return line_; }
  [[nodiscard]] std::int64_t number() const { return number_; }

  [[noreturn]] void fail_at(std::int64_t line, std::string_view problem) const;
  [[noreturn]] void fail(std::string_view problem) const { fail_at(number_, problem); }

 private:
  std::string_view rest_;
  std::string_view name_;
  std::string_view line_;
  std::vector<std::string_view> words_;
  std::int64_t number_ = 0;
};

/// Some locales export a decimal comma.
std::optional<double> to_number(std::string_view word);

std::string in_lower_case(std::string_view word);

/// `kind` names the file in an error.
std::string read_whole(const std::filesystem::path& file, std::string_view kind);

}  // namespace formats
