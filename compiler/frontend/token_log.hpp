#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <clang/Basic/SourceLocation.h>
#include <clang/Lex/Token.h>
#include <llvm/ADT/DenseMap.h>

#include "frontend/token_edits.hpp"

namespace clang {
class Preprocessor;
}

namespace amrcc {

/// The tokens that the parser took from the user's files, after preprocessing. Copies of the user's code are made from
/// these, so that no macro or #if can make what is compiled differ from what was analysed.
class TokenLog {
 public:
  /// An #include, #define or #undef of the kernel file itself.
  struct Directive {
    std::size_t position;  ///< the number of tokens before it
    std::string text;
  };

  /// Starts to listen. It must outlive the parse.
  explicit TokenLog(clang::Preprocessor& preprocessor);
  TokenLog(const TokenLog&) = delete;
  TokenLog& operator=(const TokenLog&) = delete;
  TokenLog(TokenLog&&) = delete;
  TokenLog& operator=(TokenLog&&) = delete;
  ~TokenLog() = default;

  [[nodiscard]] std::size_t size() const { return tokens_.size(); }
  [[nodiscard]] const clang::Token& operator[](std::size_t number) const { return tokens_[number].token; }
  /// The number of the token at `place`, if it is the user's.
  [[nodiscard]] std::optional<std::size_t> find(clang::SourceLocation place) const;
  /// Whether it comes from the kernel file, or from a file that is included in the middle of a declaration there.
  [[nodiscard]] bool in_kernel_file(std::size_t number) const { return tokens_[number].in_kernel_file; }

  [[nodiscard]] const std::vector<Directive>& directives() const { return directives_; }
  /// The library headers that any of the user's files include, as directives.
  [[nodiscard]] const std::vector<std::string>& system_includes() const { return system_includes_; }

  /// The tokens from `first` to `last`, with the user's layout and comments, and #line directives that lead back.
  [[nodiscard]] std::string copy(std::size_t first, std::size_t last, const TokenEdits& edits) const;
  /// The tokens of an expression or a type, on one line.
  [[nodiscard]] std::string spell(clang::SourceRange range) const;
  [[nodiscard]] std::string spell(std::size_t first, std::size_t last) const;

 private:
  class Listener;
  struct Entry {
    clang::Token token;
    bool in_kernel_file;
  };

  void record(const clang::Token& token);
  bool is_users(clang::FileID file);
  [[nodiscard]] std::string gap_before(std::size_t number) const;

  clang::Preprocessor* preprocessor_;
  std::vector<Entry> tokens_;
  llvm::DenseMap<clang::SourceLocation, std::size_t> numbers_;
  llvm::DenseMap<clang::FileID, bool> users_files_;
  std::vector<Directive> directives_;
  std::vector<std::string> system_includes_;
  int brace_depth_ = 0;
  bool include_is_nested_ = false;
};

}  // namespace amrcc
