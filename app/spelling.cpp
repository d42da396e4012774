#include "spelling.hpp"

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

namespace amr::app::detail {
namespace {

bool same_letter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

/// Levenshtein's distance, blind to letter case.
std::size_t edits(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (same_letter(letter, to[j - 1]) ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

std::string_view without_table(std::string_view key) { return key.substr(key.rfind('.') + 1); }

}  // namespace

std::optional<std::string> nearest_key(std::string_view typed, std::span<const std::string> keys) {
  std::optional<std::string> nearest;
  std::size_t fewest = std::numeric_limits<std::size_t>::max();
  for (const std::string& key : keys) {
    const std::size_t in_name = edits(without_table(typed), without_table(key));
    const std::size_t in_whole = edits(typed, key);
    const bool close = in_whole <= 2 || 3 * in_name <= without_table(key).size();
    if (close && in_name + in_whole < fewest) {
      fewest = in_name + in_whole;
      nearest = key;
    }
  }
  return nearest;
}

}  // namespace amr::app::detail
