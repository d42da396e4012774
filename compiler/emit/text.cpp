#include "emit/text.hpp"

#include <algorithm>
#include <cctype>

#include "version.hpp"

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

SourceWriter::SourceWriter(std::string path, const std::string& origin) : path_(std::move(path)) {
  line("// Written by amrcc from {}. Edit that file, not this one.", string_literal(origin));
  line("#include <amr/version.hpp>");
  line("#if AMR_VERSION != {}", AMR_VERSION);
  line(
      "#error \"amrcc {} wrote this file, but the amr/ headers are of another version. Generate it again with "
      "theirs.\"",
      version_text());
  line("#endif");
}

void SourceWriter::add_line(const std::string& line) {
  if (line.starts_with('}')) --depth_;
  text_ += fmt::format("{:{}}{}\n", "", line.starts_with('#') ? 0 : 2 * depth_, line);
  if (line.ends_with('{')) ++depth_;
}

void SourceWriter::enter(const Scope& scope) {
  const auto shared = std::ranges::mismatch(scope_, scope).in1 - scope_.begin();
  for (; std::ssize(scope_) > shared; scope_.pop_back()) text_ += fmt::format("}}  // {}\n", scope_.back());
  while (scope_.size() < scope.size()) text_ += scope_.emplace_back(scope[scope_.size()]) + " {\n";
}

void SourceWriter::copy(const Snippet& snippet, const Scope& around) {
  Scope scope = around;
  scope.insert(scope.end(), snippet.scope.begin(), snippet.scope.end());
  enter(scope);
  text_ += snippet.text + '\n';
}

void SourceWriter::resume_own_lines() {
  line("#line {} {}", std::ranges::count(text_, '\n') + 2, string_literal(path_));
}

std::string SourceWriter::finish() {
  enter({});
  return std::move(text_);
}

}  // namespace amrcc
