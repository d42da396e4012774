#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

namespace amrcc {

/// What a copy of the user's code has in place of some of its tokens, by their numbers in the TokenLog.
class TokenEdits {
 public:
  struct Edit {
    std::string before;
    std::optional<std::string> replacement;
    std::string after;
  };

  Edit& operator[](std::size_t token) { return edits_[token]; }

  /// Encloses the tokens from `first` to `last`, within whatever encloses them so far.
  void wrap_inside(std::size_t first, std::size_t last, const std::string& opening, const std::string& closing) {
    edits_[first].before += opening;
    edits_[last].after.insert(0, closing);
  }
  /// The same, but around whatever encloses them so far.
  void wrap_outside(std::size_t first, std::size_t last, const std::string& opening, const std::string& closing) {
    edits_[first].before.insert(0, opening);
    edits_[last].after += closing;
  }

  /// The text for a token that is spelt so in the source.
  [[nodiscard]] std::string apply(std::size_t token, const std::string& spelling) const {
    const auto found = edits_.find(token);
    if (found == edits_.end()) return spelling;
    return found->second.before + found->second.replacement.value_or(spelling) + found->second.after;
  }

 private:
  std::map<std::size_t, Edit> edits_;
};

}  // namespace amrcc
