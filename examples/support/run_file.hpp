// The settings of a run, each with the place that gave it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace support {

/// The values that a number may take, both ends included.
struct Range {
  double least;
  double most;
};

using Names = std::vector<std::string_view>;

/// Keys are dotted, as in "mesh.cells". The tables of a list count from 1, as in "layer.2.top". Bad input throws
/// `std::runtime_error`, whose text opens with the file and line, or the `--set`, that is to blame.
class RunFile {
 public:
  /// The TOML text `defaults` lists every key that there is.
  explicit RunFile(std::string_view defaults);

  /// These override what came before. A file that has any list of tables replaces all lists, and must give each of
  /// their tables in full.
  void load(const std::filesystem::path& file);
  void load_text(std::string_view lines, std::string_view origin);
  void set(std::string_view assignment);
  /// Every key with its present value. Requires values of the kinds that can be read below.
  [[nodiscard]] std::string as_toml() const;

  /// With the name of each list, which stands for its length.
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] bool has(std::string_view key) const { return entries_.contains(key); }
  [[nodiscard]] bool differs(const RunFile& other, std::string_view key) const {
    return !other.has(key) || latest({key}).value != other.latest({key}).value;
  }
  /// The start of the keys of each table in a list: "layer.1.", "layer.2." and so on.
  [[nodiscard]] std::vector<std::string> tables(std::string_view list) const;

  /// The time step of the run that this one continues.
  void keep_step(double step) { kept_step_ = step; }
  [[nodiscard]] std::optional<double> kept_step() const { return kept_step_; }

  [[nodiscard]] bool boolean(std::string_view key) const;
  [[nodiscard]] int integer(std::string_view key, Range range) const;
  [[nodiscard]] double real(std::string_view key, Range range) const;
  /// Empty for `word`.
  [[nodiscard]] std::optional<double> real_or(std::string_view word, std::string_view key, Range range) const;
  /// `names` tells how many there are, and what each means.
  [[nodiscard]] std::vector<double> numbers(std::string_view key, const Names& names, Range range) const;
  [[nodiscard]] std::vector<double> numbers_or(std::string_view word, std::string_view key, const Names& names,
                                               Range range) const;
  /// Of a list of numbers, and otherwise 0.
  [[nodiscard]] std::size_t length(std::string_view key) const;
  [[nodiscard]] std::array<double, 2> pair(std::string_view key, Range range) const;
  [[nodiscard]] std::string text(std::string_view key) const;
  /// A relative one starts from the folder of the run file that gave it.
  [[nodiscard]] std::filesystem::path path(std::string_view key) const;
  /// Where the key's text stands among `words`.
  [[nodiscard]] std::size_t choice(std::string_view key, std::initializer_list<std::string_view> words) const;

  /// Refuses values that do not fit together, and blames whichever of `keys` was given last.
  [[noreturn]] void reject(std::initializer_list<std::string_view> keys, std::string_view problem) const;

  /// Whether a flag gives the key, or its value is not the default.
  [[nodiscard]] bool is_chosen(std::string_view key) const;
  /// Whether a flag gives `key` after all that gave `others`.
  [[nodiscard]] bool is_later_flag(std::string_view key, std::initializer_list<std::string_view> others) const {
    return latest({key}).source == Source::flag && latest({key}).order > latest(others).order;
  }
  /// Refuses a value that can only be in another unit, unless a checkpoint gave it.
  void reject_unit(std::string_view key, std::string_view meant) const;
  /// Refuses those of `keys` that were changed from their defaults though `cause` leaves them no effect. What a later
  /// source turns off is no slip, as when `--set` does so for a run file.
  void reject_idle(std::initializer_list<std::string_view> keys, std::string_view cause) const;

  enum class Source : std::uint8_t { defaults, checkpoint, file, flag };
  /// A key as one source gave it.
  struct Entry {
    std::string key;
    std::variant<std::monostate, bool, double, std::string, std::vector<double>> value;  ///< empty for other types
    std::string text;
    std::string origin;
    std::filesystem::path folder{};
    std::size_t order = 0;
    Source source = Source::defaults;
  };

 private:
  void override_with(std::vector<Entry> entries);
  void override_with(Entry entry);
  /// Makes room for the entry if it belongs to a list, and returns whether it is still to be stored.
  bool admit(const Entry& entry);
  void resize(const std::string& list, std::size_t size, const std::string& origin);
  void store(Entry entry);
  [[nodiscard]] const Entry& latest(std::initializer_list<std::string_view> keys) const;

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
  std::optional<double> kept_step_;
};

}  // namespace support
