#include "emit/text.hpp"

#include <algorithm>

#include "version.hpp"

namespace amrcc {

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
