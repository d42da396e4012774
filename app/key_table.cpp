#include "key_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <utility>

#include <amr/error.hpp>

#include "spelling.hpp"

namespace amr::app::detail {
namespace {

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

constexpr std::string_view folder_prefix = "folder_of.";

}  // namespace

void KeyTable::add_defaults(std::vector<Entry> entries) {
  std::erase_if(entries, [](const Entry& entry) { return entry.text == bare_heading; });
  for (const Entry& entry : entries) {
    const ListKey key(entry.key);
    if (key.number == 0) keys_.push_back(entry.key);
    if (key.number == 1 && !key.member.empty()) lists_[key.list].members.push_back(key.member);
  }
  override_with(std::move(entries), Source::defaults);
  defaults_ = entries_;
}

bool KeyTable::is_left_out(std::string_view key) const {
  const auto& [list, number, member] = ListKey(key);
  return !has(key) && is_list(list) && std::ranges::count(lists_.at(list).members, member) > 0;
}

bool KeyTable::has_default_value(std::string_view key) const {
  const auto found = defaults_.find(key);
  return found != defaults_.end() && found->second.value == latest({key}).value;
}

std::vector<std::string> KeyTable::keys() const {
  std::vector<std::string> all = keys_;
  for (const auto& [name, list] : lists_) {
    all.push_back(name);
    for (const std::string& table : tables(name))
      for (const std::string& member : list.members)
        if (has(table + member)) all.push_back(table + member);
  }
  return all;
}

std::vector<std::string> KeyTable::tables(std::string_view list) const {
  const auto found = lists_.find(list);
  if (found == lists_.end()) throw Error(fmt::format("the program's defaults have no list [[{}]]", list));
  std::vector<std::string> starts(found->second.origins.size());
  for (std::size_t at = 0; at < starts.size(); ++at) starts[at] = fmt::format("{}.{}.", list, at + 1);
  return starts;
}

std::string KeyTable::as_toml() const {
  std::string lines;
  for (const std::string& key : keys()) {
    if (is_list(key)) {
      if (tables(key).empty()) lines += fmt::format("{} = []\n", key);
      continue;
    }
    const Entry& entry = latest({key});
    if (std::holds_alternative<std::monostate>(entry.value))
      fail(entry.origin, fmt::format("'{}' cannot be {}", key, entry.text));
    const auto* words = std::get_if<std::string>(&entry.value);
    lines += fmt::format("{} = {}\n", key, words != nullptr ? quoted_for_toml(*words) : entry.text);
    if (paths.contains(key))
      lines += fmt::format("{}{} = {}\n", folder_prefix, key,
                           quoted_for_toml((std::filesystem::current_path() / entry.folder).string()));
  }
  return lines;
}

void KeyTable::restore(std::vector<Entry> entries) {
  const auto is_folder = [](const Entry& entry) { return entry.key.starts_with(folder_prefix); };
  std::vector<Entry> folders;
  std::ranges::copy_if(entries, std::back_inserter(folders), is_folder);
  std::erase_if(entries, is_folder);
  override_with(std::move(entries), Source::checkpoint);
  // A run that has been moved looks in the present folder.
  for (const Entry& stored : folders)
    if (const auto& folder = std::get<std::string>(stored.value); std::filesystem::is_directory(folder))
      entries_.at(stored.key.substr(folder_prefix.size())).folder = folder;
}

void KeyTable::override_with(std::vector<Entry> entries, Source source) {
  source_ = source;
  std::erase_if(entries, [&](const Entry& entry) { return !has_effect(entry); });
  const auto listed =
      std::ranges::find_if(entries, [&](const Entry& entry) { return lists_.contains(ListKey(entry.key).list); });
  if (listed != entries.end())
    for (const auto& [name, list] : lists_) resize(name, 0, listed->origin);
  for (Entry& entry : entries) override_with(std::move(entry), source);
}

void KeyTable::override_with(Entry entry, Source source) {
  source_ = source;
  if (lists_.contains(ListKey(entry.key).list)) {
    if (admit(entry)) store(std::move(entry));
    return;
  }
  if (const auto key = switch_of(entry); key && source >= Source::file && latest({*key}).source < source)
    store({*key, true, "true", entry.origin});
  if (entry.text == bare_heading) return;
  if (std::ranges::find(keys_, entry.key) != keys_.end()) return store(std::move(entry));
  std::vector<std::string> known = keys_;
  for (const auto& [name, list] : lists_) known.push_back(name);
  if (entry.text == heading) entry.key = ListKey(entry.key).list;
  const std::optional<std::string> nearest = nearest_key(entry.key, known);
  fail(entry.origin, nearest ? fmt::format("unknown key '{}'; did you mean '{}'?", entry.key, *nearest)
                             : fmt::format("unknown key '{}'; the keys are {}", entry.key, fmt::join(known, ", ")));
}

std::optional<std::string> KeyTable::switch_of(const Entry& entry) const {
  const auto found = defaults_.find(entry.key.substr(0, entry.key.rfind('.') + 1) + "enabled");
  if (found == defaults_.end() || found->second.text != "false") return std::nullopt;
  return found->first;
}

bool KeyTable::admit(const Entry& entry) {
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

void KeyTable::resize(const std::string& list, std::size_t size, const std::string& origin) {
  auto& [members, origins] = lists_.at(list);
  for (std::size_t number = size + 1; number <= origins.size(); ++number)
    for (const std::string& member : members) entries_.erase(fmt::format("{}.{}.{}", list, number, member));
  origins.resize(size, origin);
  store({list, static_cast<double>(size), {}, origin});
}

void KeyTable::store(Entry entry) {
  entry.order = entries_given_++;
  entry.source = source_;
  const std::string key = entry.key;
  entries_.insert_or_assign(key, std::move(entry));
}

const Entry& KeyTable::latest(std::initializer_list<std::string_view> keys) const {
  const auto entry_of = [&](std::string_view key) -> const Entry& {
    if (const auto found = entries_.find(key); found != entries_.end()) return found->second;
    const auto& [list, number, member] = ListKey(key);
    if (number == 0 || !is_list(list) || number > lists_.at(list).origins.size())
      throw Error(fmt::format("the program reads '{}', which its defaults lack", key));
    fail(lists_.at(list).origins[number - 1], fmt::format("{} {} lacks the key '{}'", list, number, member));
  };
  return entry_of(std::ranges::max(keys, {}, [&](std::string_view key) { return entry_of(key).order; }));
}

}  // namespace amr::app::detail
