#include "support/run_file.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <functional>
#include <iterator>
#include <map>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "support/spelling.hpp"

namespace support {
namespace {

using Entry = RunFile::Entry;

[[noreturn]] void fail(std::string_view origin, std::string_view problem) {
  throw std::runtime_error(fmt::format("{}: {}", origin, problem));
}

[[noreturn]] void fail_to_be(const Entry& entry, std::string_view expected) {
  fail(entry.origin, fmt::format("'{}' must be {}, not {}", entry.key, expected, entry.text));
}

std::string describe(std::string_view kind, Range range) {
  return fmt::format("{} from {:.10g} to {:.10g}", kind, range.least, range.most);
}

bool contains(Range range, double number) { return number >= range.least && number <= range.most; }

std::optional<double> number_in(const Entry& entry, Range range) {
  const double* number = std::get_if<double>(&entry.value);
  return number != nullptr && contains(range, *number) ? std::optional(*number) : std::nullopt;
}

bool says(const Entry& entry, std::string_view word) {
  const std::string* text = std::get_if<std::string>(&entry.value);
  return text != nullptr && *text == word;
}

std::vector<double> numbers_in(const Entry& entry, const Names& names, Range range, std::string_view or_else) {
  const auto* numbers = std::get_if<std::vector<double>>(&entry.value);
  if (numbers == nullptr || numbers->size() != names.size() ||
      !std::ranges::all_of(*numbers, std::bind_front(contains, range)))
    fail_to_be(entry, describe(fmt::format("{}[{}] with numbers", or_else, fmt::join(names, ", ")), range));
  return *numbers;
}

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

/// Stands for the heading of a table in a list.
constexpr std::string_view heading = "a table";

/// A key that is cut at its first two dots, as in "layer", 2 and "top". The number is 0 unless there is one.
struct ListKey {
  explicit ListKey(std::string_view key) : list(key.substr(0, key.find('.'))) {
    key.remove_prefix(std::min(key.size(), list.size() + 1));
    const std::string_view digits = key.substr(0, key.find('.'));
    std::from_chars(digits.begin(), digits.end(), number);
    if (digits != fmt::to_string(number)) number = 0;
    member = key.substr(std::min(key.size(), digits.size() + 1));
  }

  std::string list;
  std::size_t number = 0;
  std::string member;
};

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
      // A heading with nothing under it sets nothing, but `key = {}` is a value of the wrong type.
      if (const toml::table* inner = node.as_table(); inner != nullptr && !(inner->is_inline() && inner->empty()))
        pending.emplace_back(key + '.', inner);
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

RunFile::RunFile(std::string_view defaults) {
  std::vector<Entry> entries = flatten(toml::parse(defaults), "default.toml");
  for (const Entry& entry : entries) {
    const ListKey key(entry.key);
    if (key.number == 0) keys_.push_back(entry.key);
    if (key.number == 1 && !key.member.empty()) lists_[key.list].members.push_back(key.member);
  }
  override_with(std::move(entries));
  defaults_ = entries_;
}

void RunFile::load(const std::filesystem::path& file) {
  source_ = Source::file;
  std::ifstream stream(file, std::ios::binary);
  if (!stream) fail(file.string(), "the run file cannot be read");
  const std::string lines(std::istreambuf_iterator<char>(stream), {});
  refuse_deep_keys(lines, file.string());
  try {
    std::vector<Entry> entries = flatten(toml::parse(lines, file.string()), file.string());
    if (entries.empty()) fail(file.string(), "the run file sets no key; leave it out to run the default");
    for (Entry& entry : entries) entry.folder = file.parent_path();
    override_with(std::move(entries));
  } catch (const toml::parse_error& error) {
    fail(fmt::format("{}:{}", file.string(), std::max(error.source().begin.line, 1U)),
         fmt::format("not valid TOML: {}", error.description()));
  }
}

void RunFile::load_text(std::string_view lines, std::string_view origin) {
  source_ = Source::checkpoint;
  refuse_deep_keys(lines, origin);
  std::vector<Entry> entries = flatten(toml::parse(lines), origin);
  for (Entry& entry : entries) entry.origin = origin;
  override_with(std::move(entries));
}

std::vector<std::string> RunFile::keys() const {
  std::vector<std::string> all = keys_;
  for (const auto& [name, list] : lists_) {
    all.push_back(name);
    for (const std::string& table : tables(name))
      for (const std::string& member : list.members) all.push_back(table + member);
  }
  return all;
}

std::vector<std::string> RunFile::tables(std::string_view list) const {
  std::vector<std::string> starts(lists_.at(std::string(list)).origins.size());
  for (std::size_t at = 0; at < starts.size(); ++at) starts[at] = fmt::format("{}.{}.", list, at + 1);
  return starts;
}

std::string RunFile::as_toml() const {
  std::ostringstream lines;
  for (const std::string& key : keys()) {
    const Entry& entry = latest({key});
    if (const auto* words = std::get_if<std::string>(&entry.value))
      lines << key << " = " << toml::value(*words) << '\n';
    else if (!lists_.contains(key))
      lines << key << " = " << entry.text << '\n';
    else if (tables(key).empty())
      lines << key << " = []\n";
  }
  return lines.str();
}

void RunFile::set(std::string_view assignment) {
  const std::string origin = fmt::format("--set {}", assignment);
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) fail(origin, "expected key=value");
  source_ = Source::flag;
  refuse_deep_keys(assignment.substr(equals + 1), "--set");
  const toml::table parsed = parse_as_value(trim(assignment.substr(equals + 1)));
  override_with(make_entry(std::string(trim(assignment.substr(0, equals))), parsed.at("value"), origin));
}

void RunFile::override_with(std::vector<Entry> entries) {
  const auto listed =
      std::ranges::find_if(entries, [&](const Entry& entry) { return lists_.contains(ListKey(entry.key).list); });
  if (listed != entries.end())
    for (const auto& [name, list] : lists_) resize(name, 0, listed->origin);
  for (Entry& entry : entries) override_with(std::move(entry));
}

void RunFile::override_with(Entry entry) {
  if (lists_.contains(ListKey(entry.key).list)) {
    if (admit(entry)) store(std::move(entry));
    return;
  }
  if (std::ranges::find(keys_, entry.key) != keys_.end()) return store(std::move(entry));
  std::vector<std::string> known = keys_;
  for (const auto& [name, list] : lists_) known.push_back(name);
  if (entry.text == heading) entry.key = ListKey(entry.key).list;
  const std::optional<std::string> nearest = nearest_key(entry.key, known);
  fail(entry.origin, nearest ? fmt::format("unknown key '{}'; did you mean '{}'?", entry.key, *nearest)
                             : fmt::format("unknown key '{}'; the keys are {}", entry.key, fmt::join(known, ", ")));
}

bool RunFile::admit(const Entry& entry) {
  const auto& [name, number, member] = ListKey(entry.key);
  const List& list = lists_.at(name);
  if (entry.key == name && entry.text == "[]") {
    resize(name, 0, entry.origin);
    return false;
  }
  if (number == 0 || (member.empty() && entry.text != heading))
    fail(entry.origin,
         fmt::format("'{0}' is a list: head each of its tables with [[{0}]], or set a key such as '{0}.1.{1}'", name,
                     list.members.front()));
  if (!member.empty() && std::ranges::find(list.members, member) == list.members.end())
    fail(entry.origin,
         fmt::format("unknown key '{}'; the keys of [[{}]] are {}", entry.key, name, fmt::join(list.members, ", ")));
  if (number > list.origins.size() + 1)
    fail(entry.origin, fmt::format("there is no '{}.{}': that list has {}", name, number, list.origins.size()));
  if (number > list.origins.size()) resize(name, number, entry.origin);
  return !member.empty();
}

void RunFile::resize(const std::string& list, std::size_t size, const std::string& origin) {
  auto& [members, origins] = lists_.at(list);
  for (std::size_t number = size + 1; number <= origins.size(); ++number)
    for (const std::string& member : members) entries_.erase(fmt::format("{}.{}.{}", list, number, member));
  origins.resize(size, origin);
  store({list, static_cast<double>(size), {}, origin});
}

void RunFile::store(Entry entry) {
  entry.order = entries_given_++;
  entry.source = source_;
  const std::string key = entry.key;
  entries_.insert_or_assign(key, std::move(entry));
}

const Entry& RunFile::latest(std::initializer_list<std::string_view> keys) const {
  const auto entry_of = [&](std::string_view key) -> const Entry& {
    if (const auto found = entries_.find(key); found != entries_.end()) return found->second;
    const auto& [list, number, member] = ListKey(key);
    if (number == 0) throw std::logic_error(fmt::format("default.toml lacks '{}'", key));
    fail(lists_.at(list).origins[number - 1], fmt::format("{} {} lacks the key '{}'", list, number, member));
  };
  return entry_of(std::ranges::max(keys, {}, [&](std::string_view key) { return entry_of(key).order; }));
}

bool RunFile::boolean(std::string_view key) const {
  const Entry& entry = latest({key});
  const bool* value = std::get_if<bool>(&entry.value);
  if (value == nullptr) fail_to_be(entry, "true or false");
  return *value;
}

int RunFile::integer(std::string_view key, Range range) const {
  const Entry& entry = latest({key});
  const std::optional<double> number = number_in(entry, range);
  if (!number || *number != std::floor(*number)) fail_to_be(entry, describe("a whole number", range));
  return static_cast<int>(*number);
}

double RunFile::real(std::string_view key, Range range) const {
  const Entry& entry = latest({key});
  const std::optional<double> number = number_in(entry, range);
  if (!number) fail_to_be(entry, describe("a number", range));
  return *number;
}

std::optional<double> RunFile::real_or(std::string_view word, std::string_view key, Range range) const {
  const Entry& entry = latest({key});
  const std::optional<double> number = number_in(entry, range);
  if (!number && !says(entry, word)) fail_to_be(entry, describe(fmt::format("\"{}\" or a number", word), range));
  return number;
}

std::vector<double> RunFile::numbers(std::string_view key, const Names& names, Range range) const {
  return numbers_in(latest({key}), names, range, "");
}

std::vector<double> RunFile::numbers_or(std::string_view word, std::string_view key, const Names& names,
                                        Range range) const {
  const Entry& entry = latest({key});
  return says(entry, word) ? std::vector<double>() : numbers_in(entry, names, range, fmt::format("\"{}\" or ", word));
}

std::size_t RunFile::length(std::string_view key) const {
  const auto* list = std::get_if<std::vector<double>>(&latest({key}).value);
  return list == nullptr ? 0 : list->size();
}

std::array<double, 2> RunFile::pair(std::string_view key, Range range) const {
  const std::vector<double> both = numbers(key, {"x", "y"}, range);
  return {both[0], both[1]};
}

std::string RunFile::text(std::string_view key) const {
  const Entry& entry = latest({key});
  const std::string* words = std::get_if<std::string>(&entry.value);
  if (words == nullptr) fail_to_be(entry, "text in quotes");
  return *words;
}

std::filesystem::path RunFile::path(std::string_view key) const { return latest({key}).folder / text(key); }

std::size_t RunFile::choice(std::string_view key, std::initializer_list<std::string_view> words) const {
  const Entry& entry = latest({key});
  const std::string* word = std::get_if<std::string>(&entry.value);
  const auto* found = word == nullptr ? words.end() : std::ranges::find(words, *word);
  if (found == words.end()) fail_to_be(entry, fmt::format("\"{}\"", fmt::join(words, "\" or \"")));
  return found - words.begin();
}

bool RunFile::is_chosen(std::string_view key) const {
  const Entry& entry = latest({key});
  return entry.source == Source::flag || entry.value != defaults_.find(key)->second.value;
}

void RunFile::reject_unit(std::string_view key, std::string_view meant) const {
  const Entry& entry = latest({key});
  if (entry.source >= Source::file)
    fail(entry.origin, fmt::format("'{}' must be in {}. It is {}", entry.key, meant, entry.text));
}

void RunFile::reject_idle(std::initializer_list<std::string_view> keys, std::string_view cause) const {
  const Entry& blamed = latest({cause});
  for (const std::string_view key : keys)
    if (const Entry& entry = latest({key});
        entry.source >= std::max(blamed.source, Source::file) && entry.value != defaults_.find(key)->second.value)
      fail(entry.origin, fmt::format("'{}' has no effect, since '{}' is {}. Leave it out", key, cause,
                                     lists_.contains(cause) ? "empty" : blamed.text));
}

void RunFile::reject(std::initializer_list<std::string_view> keys, std::string_view problem) const {
  fail(latest(keys).origin, problem);
}

}  // namespace support
