#include "formats/lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <fstream>
#include <stdexcept>

namespace formats {

Lines::Lines(std::string_view text, std::string_view name) : rest_(text), name_(name) {
  if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
  if (rest_.find('\0') != std::string_view::npos) fail_at(1, "this is UTF-16 or a binary file; save it as plain text");
  advance();
}

void Lines::advance() {
  for (words_.clear(); words_.empty() && !rest_.empty(); ++number_) {
    std::string_view left = line_ = rest_.substr(0, rest_.find_first_of("\r\n"));
    rest_.remove_prefix(left.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
    for (std::size_t start = 0; (start = left.find_first_not_of(" \t")) != std::string_view::npos;) {
      words_.push_back(left.substr(start, left.find_first_of(" \t", start) - start));
      left.remove_prefix(start + words_.back().size());
    }
  }
}

void Lines::fail_at(std::int64_t line, std::string_view problem) const {
  throw std::runtime_error(fmt::format("{}:{}: {}", name_, std::max<std::int64_t>(line, 1), problem));
}

std::optional<double> to_number(std::string_view word) {
  std::string digits(word.substr(word.starts_with('+') ? 1 : 0));
  std::ranges::replace(digits, ',', '.');
  double number = 0;
  const char* last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, number);
  return error == std::errc() && end == last ? std::optional(number) : std::nullopt;
}

std::string in_lower_case(std::string_view word) {
  std::string lowered(word);
  std::ranges::transform(lowered, lowered.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return lowered;
}

std::string read_whole(const std::filesystem::path& file, std::string_view kind) {
  const auto refuse = [&](std::string_view cause) {
    throw std::runtime_error(fmt::format("cannot read {} '{}': {}", kind, file.string(), cause));
  };
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(file, error);
  if (error) refuse(error.message());
  if (bytes > std::uintmax_t{1} << 31U) refuse("it is larger than the limit of 2 GiB");
  std::string text(bytes, '\0');
  if (!std::ifstream(file, std::ios::binary).read(text.data(), std::ssize(text)))
    refuse(std::generic_category().message(errno));
  return text;
}

}  // namespace formats
