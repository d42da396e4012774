#include "entry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <functional>
#include <map>
#include <sstream>
#include <utility>

#include <amr/error.hpp>

namespace amr::app::detail {
namespace {

double to_double(const toml::node& number) {
  return number.is_integer() ? static_cast<double>(number.value_or(std::int64_t{})) : number.value_or(0.0);
}

Entry make_entry(std::string key, const toml::node& node, std::string origin) {
  Entry entry{.key = std::move(key), .value = {}, .text = {}, .origin = std::move(origin)};
  const toml::array* array = node.as_array();
  if (node.is_boolean()) {
    entry.value = node.value_or(false);
    entry.text = fmt::to_string(node.value_or(false));
  } else if (node.is_number()) {
    entry.value = to_double(node);
    entry.text = fmt::to_string(to_double(node));
  } else if (node.is_string()) {
    entry.value = node.value_or(std::string());
    entry.text = fmt::format("the text \"{}\"", node.value_or(std::string()));
  } else if (node.is_date() || node.is_time() || node.is_date_time()) {
    std::ostringstream text;
    node.visit([&](const auto& moment) { text << moment; });
    entry.value = entry.text = text.str();
  } else if (array != nullptr && std::all_of(array->begin(), array->end(), std::mem_fn(&toml::node::is_number))) {
    std::vector<double> numbers;
    for (const toml::node& element : *array) numbers.push_back(to_double(element));
    entry.text = fmt::format("[{}]", fmt::join(numbers, ", "));
    entry.value = std::move(numbers);
  } else {
    std::ostringstream text;
    text << "this " << node.type();
    entry.text = text.str();
  }
  return entry;
}

/// The values in `root` and in the tables within it, from the top of the file down.
std::vector<Entry> flatten(const toml::table& root, std::string_view file) {
  std::multimap<toml::source_index, Entry> by_line;
  std::vector<std::pair<std::string, const toml::table*>> pending{{"", &root}};
  while (!pending.empty()) {
    const auto [prefix, table] = pending.back();
    pending.pop_back();
    for (const auto& [name, node] : *table) {
      const std::string key = prefix + std::string(name.str());
      const toml::source_index line = node.source().begin.line;
      if (node.is_array_of_tables()) {
        for (int number = 0; const toml::node& each : *node.as_array()) {
          const std::string item = fmt::format("{}.{}", key, ++number);
          const toml::source_index first = each.source().begin.line;
          by_line.emplace(first, Entry{item, {}, std::string(heading), fmt::format("{}:{}", file, first)});
          pending.emplace_back(item + '.', each.as_table());
        }
        continue;
      }
      const toml::table* inner = node.as_table();
      if (inner != nullptr && !inner->empty())
        pending.emplace_back(key + '.', inner);
      else if (inner != nullptr && !inner->is_inline())  // `key = {}` is a value of the wrong type
        by_line.emplace(line, Entry{key + '.', {}, std::string(bare_heading), fmt::format("{}:{}", file, line)});
      else
        by_line.emplace(line, make_entry(key, node, fmt::format("{}:{}", file, line)));
    }
  }
  std::vector<Entry> entries;
  entries.reserve(by_line.size());
  for (auto& [line, entry] : by_line) entries.push_back(std::move(entry));
  return entries;
}

/// toml++ goes one call deeper for each part of a dotted key, and would overflow the stack.
void refuse_deep_keys(std::string_view text, std::string_view origin) {
  constexpr int most_dots = 16;
  int dots = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '#') {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else if (letter == '"' || letter == '\'') {
      const std::string quotes(text.substr(at).starts_with(std::string(3, letter)) ? 3 : 1, letter);
      for (at += quotes.size(); at < text.size() && !text.substr(at).starts_with(quotes); ++at)
        if (letter == '"' && text[at] == '\\') ++at;
      while (at + 1 < text.size() && quotes.size() == 3 && text[at + 1] == letter) ++at;
    } else if (letter == '=' || letter == ',' || letter == '\n') {
      dots = 0;
    } else if (letter == '.' && ++dots > most_dots) {
      fail(fmt::format("{}:{}", origin, 1 + std::ranges::count(text.substr(0, at), '\n')),
           fmt::format("a key has more than {} dots", most_dots));
    }
  }
}

/// What is not a TOML value is text, because the shell has taken the quotes from `--set key="auto"`.
toml::table parse_as_value(std::string_view text) {
  try {
    toml::table table = toml::parse(fmt::format("value = {}", text));
    return table.size() == 1 ? table : toml::table{{"value", text}};
  } catch (const toml::parse_error&) {
    return toml::table{{"value", text}};
  }
}

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

}  // namespace

void fail(std::string_view origin, std::string_view problem) { throw Error(fmt::format("{}: {}", origin, problem)); }

std::vector<Entry> parse_entries(std::string_view text, std::string_view name) {
  refuse_deep_keys(text, name);
  try {
    return flatten(toml::parse(text, name), name);
  } catch (const toml::parse_error& error) {
    const bool is_encoding = error.description().find("utf-8") != std::string_view::npos;
    fail(fmt::format("{}:{}", name, std::max(error.source().begin.line, 1U)),
         fmt::format("not valid TOML: {}. {}", error.description(),
                     is_encoding ? "Save the file as UTF-8"
                                 : "Values look like 0.001, 1e-3, true, [1, 2] or \"text\" in straight quotes"));
  }
}

Entry parse_assignment(std::string_view assignment) {
  const std::string origin = fmt::format("--set {}", assignment);
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) fail(origin, "expected key=value");
  refuse_deep_keys(assignment.substr(equals + 1), "--set");
  const toml::table parsed = parse_as_value(trim(assignment.substr(equals + 1)));
  return make_entry(std::string(trim(assignment.substr(0, equals))), parsed.at("value"), origin);
}

std::string quoted_for_toml(const std::string& text) {
  std::ostringstream quoted;
  quoted << toml::value(text);
  return quoted.str();
}

}  // namespace amr::app::detail
