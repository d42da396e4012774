// The keys behind a RunFile, and the rules by which one source overrides another.
#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <amr/app/run_file.hpp>

#include "entry.hpp"

namespace amr::app::detail {

class KeyTable {
 public:
  static KeyTable& of(RunFile& file) { return *file.keys_; }
  static const KeyTable& of(const RunFile& file) { return *file.keys_; }

  /// Declares these keys, none of which may exist yet.
  void add_defaults(std::vector<Entry> entries);
  /// If the entries have any list of tables, they replace all lists.
  void override_with(std::vector<Entry> entries, Source source);
  void override_with(Entry entry, Source source);

  [[nodiscard]] bool has(std::string_view key) const { return entries_.contains(key); }
  /// Whether a table of a list could have the key, and does not.
  [[nodiscard]] bool is_left_out(std::string_view key) const;
  [[nodiscard]] bool is_list(std::string_view key) const { return lists_.contains(key); }
  /// Whether the entry is a value, or else the heading of an optional table.
  [[nodiscard]] bool has_effect(const Entry& entry) const { return entry.text != bare_heading || switch_of(entry); }
  /// That one of `keys` which was given last.
  [[nodiscard]] const Entry& latest(std::initializer_list<std::string_view> keys) const;
  [[nodiscard]] bool has_default_value(std::string_view key) const;
  /// Whether a flag gives the key, or its value is not the default.
  [[nodiscard]] bool is_chosen(std::string_view key) const {
    return latest({key}).source == Source::flag || !has_default_value(key);
  }
  [[nodiscard]] bool differs(const KeyTable& other, std::string_view key) const {
    return !has(key) || !other.has(key) || latest({key}).value != other.latest({key}).value;
  }

  /// With the name of each list, which stands for its length.
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] std::vector<std::string> tables(std::string_view list) const;
  /// Every key with its present value. It refuses a value of a type that no RunFile reads.
  [[nodiscard]] std::string as_toml() const;
  /// Takes the entries of that text back.
  void restore(std::vector<Entry> entries);

  /// The time step of the run that this one continues, unless its steps varied.
  std::optional<double> kept_step;
  /// The keys that were read as paths. `as_toml` keeps their folders, so that a restart finds the files.
  std::set<std::string> paths;

 private:
  /// The key `enabled` of the entry's table, if the defaults have it and it is false there.
  [[nodiscard]] std::optional<std::string> switch_of(const Entry& entry) const;
  /// Makes room for an entry of a list, and returns whether it is still to be stored.
  bool admit(const Entry& entry);
  void resize(const std::string& list, std::size_t size, const std::string& origin);
  void store(Entry entry);

  struct List {
    std::vector<std::string> members;
    std::vector<std::string> origins;  ///< of its tables
  };

  std::vector<std::string> keys_;  ///< outside lists
  std::map<std::string, List, std::less<>> lists_;
  std::map<std::string, Entry, std::less<>> entries_;
  std::map<std::string, Entry, std::less<>> defaults_;
  Source source_ = Source::defaults;  ///< of the entries that are being stored
  std::size_t entries_given_ = 0;
};

}  // namespace amr::app::detail
