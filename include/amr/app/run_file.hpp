// The settings of a run, each with the place that gave it.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace amr::app {

namespace detail {
class KeyTable;
}

/// The values that a number may take, both ends included.
struct Range {
  double least;
  double most;
};

using Names = std::vector<std::string_view>;

/// Keys are dotted, as in "mesh.cells". The tables of a list count from 1, as in "layer.2.top". Bad input throws
/// `amr::Error`, whose text opens with the file and line, or the `--set`, that is to blame.
class RunFile {
 public:
  /// The TOML text `defaults` lists every key that there is.
  explicit RunFile(std::string_view defaults);
  RunFile(const RunFile& other);
  RunFile& operator=(const RunFile& other);
  ~RunFile();

  /// These override what came before. A file that has any list of tables replaces all lists.
  void load(const std::filesystem::path& file);
  void load_text(std::string_view lines, std::string_view origin);
  void set(std::string_view assignment);

  /// False for a key that a table of a list leaves out, and for one whose value is empty text.
  [[nodiscard]] bool has(std::string_view key) const;
  [[nodiscard]] bool boolean(std::string_view key) const;
  [[nodiscard]] int integer(std::string_view key, Range range) const;
  [[nodiscard]] int power_of_two(std::string_view key, Range range) const;
  [[nodiscard]] double real(std::string_view key, Range range) const;
  /// Empty if the value is `word`.
  [[nodiscard]] std::optional<double> real_or(std::string_view word, std::string_view key, Range range) const;
  /// `names` tells how many there are, and what each means.
  [[nodiscard]] std::vector<double> numbers(std::string_view key, const Names& names, Range range) const;
  [[nodiscard]] std::vector<double> numbers_or(std::string_view word, std::string_view key, const Names& names,
                                               Range range) const;
  [[nodiscard]] std::array<double, 2> pair(std::string_view key, Range range) const;
  /// Of an array of numbers, and otherwise 0.
  [[nodiscard]] std::size_t length(std::string_view key) const;
  [[nodiscard]] std::string text(std::string_view key) const;
  /// A relative one starts from the folder of the run file that gave it.
  [[nodiscard]] std::filesystem::path path(std::string_view key) const;
  /// Where the key's text stands among `words`.
  [[nodiscard]] std::size_t choice(std::string_view key, std::initializer_list<std::string_view> words) const;
  /// The start of the keys of each table in a list: "layer.1.", "layer.2." and so on.
  [[nodiscard]] std::vector<std::string> tables(std::string_view list) const;

  /// Refuses values that do not fit together, and blames whichever of `keys` was given last.
  [[noreturn]] void reject(std::initializer_list<std::string_view> keys, std::string_view problem) const;
  /// Refuses a value that can only be in another unit, unless the defaults or a checkpoint gave it.
  void reject_unit(std::string_view key, std::string_view meant) const;
  /// Refuses those of `keys` that were changed from their defaults though `cause` leaves them no effect. What a later
  /// source turns off is no slip, as when `--set` does so for a run file.
  void reject_idle(std::initializer_list<std::string_view> keys, std::string_view cause) const;

 private:
  friend class detail::KeyTable;

  std::unique_ptr<detail::KeyTable> keys_;
};

}  // namespace amr::app
