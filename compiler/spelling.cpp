#include "spelling.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

namespace amrcc {

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ')
      literal += fmt::format("\\{:03o}", static_cast<int>(c));
    else
      literal += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  }
  return literal + '"';
}

std::string with_ascii_names(std::string_view source) {
  std::string result;
  const auto is_in_word = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; };
  while (!source.empty()) {
    const char first = source.front();
    std::size_t length = 1;
    if (source.starts_with("//")) {
      length = source.find('\n');
    } else if (source.starts_with("/*")) {
      length = source.find("*/", 2);
    } else if (std::isdigit(static_cast<unsigned char>(first)) != 0) {
      // An apostrophe between digits opens no literal.
      while (length + 1 < source.size() && is_in_word(source[source[length] == '\'' ? length + 1 : length])) ++length;
    } else if (first == '"' || first == '\'') {
      while (length < source.size() && source[length] != first && source[length] != '\n')
        length += source[length] == '\\' ? 2 : 1;
      ++length;
    }
    const bool is_ascii = static_cast<unsigned char>(first) < 0x80;
    result +=
        is_ascii ? std::string(source.substr(0, length)) : fmt::format("x{:02X}", static_cast<unsigned char>(first));
    source.remove_prefix(std::min(length, source.size()));
  }
  return result;
}

}  // namespace amrcc
