// Builds generated source text.
#pragma once

#include <string>
#include <utility>

#include <fmt/format.h>

#include "description.hpp"
#include "spelling.hpp"

namespace amrcc {

/// Writes indented lines, and opens and closes namespaces as the scope changes.
class SourceWriter {
 public:
  /// `path` is where the text will be saved, and `origin` the kernel file.
  SourceWriter(std::string path, const std::string& origin);

  /// A line that ends in `{` indents those after it, up to one that starts with `}`.
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    add_line(fmt::format(format, std::forward<Arguments>(arguments)...));
  }
  void blank() { text_ += '\n'; }
  void enter(const Scope& scope);
  void copy(const Snippet& snippet, const Scope& around = {});
  /// Makes messages point to the generated file again, after snippets.
  void resume_own_lines();

  std::string finish();

 private:
  void add_line(const std::string& line);

  std::string path_;
  std::string text_;
  Scope scope_;
  int depth_ = 0;
};

}  // namespace amrcc
