#include "frontend/token_log.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <fmt/format.h>

#include "spelling.hpp"

namespace amrcc {

using namespace clang;

class TokenLog::Listener : public PPCallbacks {
 public:
  explicit Listener(TokenLog& log) : log_(&log), sources_(&log.preprocessor_->getSourceManager()) {}

  void InclusionDirective(SourceLocation hash, const Token& /*keyword*/, StringRef name, bool angled,
                          CharSourceRange /*range*/, OptionalFileEntryRef file, StringRef /*search_path*/,
                          StringRef /*relative_path*/, const Module* /*module*/, bool /*imported*/,
                          SrcMgr::CharacteristicKind kind) override {
    if (!file || !log_->is_users(sources_->getFileID(hash))) return;
    // Generated files lie in another folder, where a name in quotes might find another file.
    const bool by_name = angled || SrcMgr::isSystem(kind);
    const std::string path = by_name ? name.str() : std::filesystem::absolute(file->getName().str()).string();
    const std::string text = by_name || path.find('"') != std::string::npos ? fmt::format("#include <{}>", path)
                                                                            : fmt::format("#include \"{}\"", path);
    if (SrcMgr::isSystem(kind) && !llvm::is_contained(log_->system_includes_, text))
      log_->system_includes_.push_back(text);
    if (!sources_->isWrittenInMainFile(hash)) return;
    log_->include_is_nested_ = log_->brace_depth_ > 0 && !SrcMgr::isSystem(kind);
    if (!log_->include_is_nested_) log_->directives_.push_back({log_->size(), text});
  }

  void MacroDefined(const Token& name, const MacroDirective* macro) override {
    if (!sources_->isWrittenInMainFile(name.getLocation())) return;
    const auto range = CharSourceRange::getTokenRange(name.getLocation(), macro->getMacroInfo()->getDefinitionEndLoc());
    std::string text = Lexer::getSourceText(range, *sources_, log_->preprocessor_->getLangOpts()).str();
    std::erase(text, '\r');
    log_->directives_.push_back({log_->size(), "#define " + text});
  }

  void MacroUndefined(const Token& name, const MacroDefinition& /*macro*/, const MacroDirective* /*undef*/) override {
    if (sources_->isWrittenInMainFile(name.getLocation()))
      log_->directives_.push_back({log_->size(), "#undef " + name.getIdentifierInfo()->getName().str()});
  }

 private:
  TokenLog* log_;
  const SourceManager* sources_;
};

TokenLog::TokenLog(Preprocessor& preprocessor) : preprocessor_(&preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<Listener>(*this));
  preprocessor.setTokenWatcher([this](const Token& token) { record(token); });
}

/// Files from the command line's -include do not count: generated code gets those in the same way.
bool TokenLog::is_users(FileID file) {
  const SourceManager& sources = preprocessor_->getSourceManager();
  if (file == sources.getMainFileID()) return true;
  if (const auto found = users_files_.find(file); found != users_files_.end()) return found->second;
  const SourceLocation included = sources.getIncludeLoc(file);
  const bool users = included.isValid() && !sources.isInSystemHeader(sources.getLocForStartOfFile(file)) &&
                     is_users(sources.getFileID(sources.getExpansionLoc(included)));
  return users_files_[file] = users;
}

void TokenLog::record(const Token& token) {
  if (token.isAnnotation() || token.is(tok::eof)) return;
  const SourceManager& sources = preprocessor_->getSourceManager();
  const FileID file = sources.getFileID(sources.getExpansionLoc(token.getLocation()));
  if (!is_users(file) || !numbers_.try_emplace(token.getLocation(), size()).second) return;
  brace_depth_ += (token.is(tok::l_brace) ? 1 : 0) - (token.is(tok::r_brace) ? 1 : 0);
  tokens_.push_back({token, file == sources.getMainFileID() || include_is_nested_});
}

std::optional<std::size_t> TokenLog::find(SourceLocation place) const {
  if (place.isInvalid()) return std::nullopt;
  if (const auto found = numbers_.find(place); found != numbers_.end()) return found->second;
  // The parser splits `>>` in two, after it was logged.
  const auto whole = numbers_.find(place.getLocWithOffset(-1));
  if (whole != numbers_.end() && (*this)[whole->second].is(tok::greatergreater)) return whole->second;
  return std::nullopt;
}

/// The spaces and comments before a token, if nothing else stands between it and the one before.
std::string TokenLog::gap_before(std::size_t number) const {
  const SourceManager& sources = preprocessor_->getSourceManager();
  const LangOptions& language = preprocessor_->getLangOpts();
  const SourceLocation previous = sources.getExpansionRange((*this)[number - 1].getLocation()).getEnd();
  const SourceLocation start = sources.getExpansionLoc((*this)[number].getLocation());
  const auto next = Lexer::findNextToken(previous, sources, language);
  if (!next || next->getLocation() != start) return " ";
  const auto range = CharSourceRange::getCharRange(Lexer::getLocForEndOfToken(previous, 0, sources, language), start);
  std::string gap = Lexer::getSourceText(range, sources, language).str();
  std::erase(gap, '\r');
  // Tokens from a macro must not fuse with their neighbours.
  const bool expanded = (*this)[number - 1].getLocation().isMacroID() || (*this)[number].getLocation().isMacroID();
  return gap.empty() && expanded ? " " : gap;
}

std::string TokenLog::copy(std::size_t first, std::size_t last, const TokenEdits& edits) const {
  const SourceManager& sources = preprocessor_->getSourceManager();
  std::string text;
  std::set<std::string> macro_names;
  llvm::StringRef file;
  std::ptrdiff_t line = 0;
  const auto append = [&](const std::string& part) {
    text += part;
    line += std::ranges::count(part, '\n');
  };
  for (std::size_t number = first; number <= last; ++number) {
    const Token& token = (*this)[number];
    if (number > first) append(gap_before(number));
    const PresumedLoc place = sources.getPresumedLoc(token.getLocation());
    if (place.getLine() != line || place.getFilename() != file) {
      file = place.getFilename();
      line = place.getLine();
      text += fmt::format("{}#line {} {}\n{:{}}", number > first ? "\n" : "", line, string_literal(file), "",
                          place.getColumn() - 1);
    }
    const std::string spelling = preprocessor_->getSpelling(token);
    append(edits.apply(number, spelling));
    if (token.isExpandDisabled()) macro_names.insert(spelling);
  }
  // A macro that expands to its own name must not expand again.
  for (const std::string& name : macro_names)
    text = fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n{1}\n#pragma pop_macro(\"{0}\")", name, text);
  return text;
}

std::string TokenLog::spell(SourceRange range) const {
  const auto first = find(range.getBegin());
  const auto last = find(range.getEnd());
  return first && last ? spell(*first, *last) : "";
}

std::string TokenLog::spell(std::size_t first, std::size_t last) const {
  std::string text;
  for (std::size_t number = first; number <= last; ++number)
    text += (text.empty() ? "" : " ") + preprocessor_->getSpelling((*this)[number]);
  return text;
}

}  // namespace amrcc
