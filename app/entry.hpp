// TOML text as a flat list of keys.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace amr::app::detail {

/// From the weakest to the strongest.
enum class Source : std::uint8_t { defaults, checkpoint, file, flag };

/// A key as one source gave it.
struct Entry {
  std::string key;
  std::variant<std::monostate, bool, double, std::string, std::vector<double>> value;  ///< empty for other types
  std::string text;                                                                    ///< the value, for messages
  std::string origin;
  std::filesystem::path folder{};
  std::size_t order = 0;
  Source source = Source::defaults;
};

/// The `text` of the entry that stands for the heading of a table in a list.
inline constexpr std::string_view heading = "a table";
/// The same for a heading with nothing under it.
inline constexpr std::string_view bare_heading = "an empty table";

[[noreturn]] void fail(std::string_view origin, std::string_view problem);

/// The values in all tables, from the top of the text down. Their origins are `name` and a line.
std::vector<Entry> parse_entries(std::string_view text, std::string_view name);
/// The argument of `--set`.
Entry parse_assignment(std::string_view assignment);
/// As a TOML string.
std::string quoted_for_toml(const std::string& text);

}  // namespace amr::app::detail
