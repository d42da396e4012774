#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <fstream>
#include <functional>
#include <iterator>
#include <limits>
#include <utility>

#include <amr/app/run_file.hpp>

#include "entry.hpp"
#include "key_table.hpp"

namespace amr::app {
namespace {

using detail::Entry;
using detail::fail;
using detail::Source;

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

}  // namespace

RunFile::RunFile(std::string_view defaults) : keys_(std::make_unique<detail::KeyTable>()) {
  keys_->add_defaults(detail::parse_entries(defaults, "default.toml"));
}

RunFile::RunFile(const RunFile& other) : keys_(std::make_unique<detail::KeyTable>(*other.keys_)) {}

RunFile& RunFile::operator=(const RunFile& other) {
  if (this != &other) *keys_ = *other.keys_;
  return *this;
}

RunFile::~RunFile() = default;

void RunFile::load(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) fail(file.string(), "the run file cannot be read");
  std::vector<Entry> entries =
      detail::parse_entries(std::string(std::istreambuf_iterator<char>(stream), {}), file.string());
  if (std::ranges::none_of(entries, [&](const Entry& entry) { return keys_->has_effect(entry); }))
    fail(file.string(), "the run file sets no key; leave it out to run the default");
  for (Entry& entry : entries) entry.folder = file.parent_path();
  keys_->override_with(std::move(entries), Source::file);
}

void RunFile::load_text(std::string_view lines, std::string_view origin) {
  keys_->override_with(detail::parse_entries(lines, origin), Source::file);
}

void RunFile::set(std::string_view assignment) {
  keys_->override_with(detail::parse_assignment(assignment), Source::flag);
}

bool RunFile::has(std::string_view key) const { return !keys_->is_left_out(key) && !says(keys_->latest({key}), ""); }

bool RunFile::boolean(std::string_view key) const {
  const Entry& entry = keys_->latest({key});
  const bool* value = std::get_if<bool>(&entry.value);
  if (value == nullptr) fail_to_be(entry, "true or false");
  return *value;
}

int RunFile::integer(std::string_view key, Range range) const {
  range = {std::max<double>(range.least, std::numeric_limits<int>::min()),
           std::min<double>(range.most, std::numeric_limits<int>::max())};
  const Entry& entry = keys_->latest({key});
  const std::optional<double> number = number_in(entry, range);
  if (!number || *number != std::floor(*number)) fail_to_be(entry, describe("a whole number", range));
  return static_cast<int>(*number);
}

int RunFile::power_of_two(std::string_view key, Range range) const {
  const int number = integer(key, range);
  if (number < 1 || !std::has_single_bit(static_cast<unsigned>(number)))
    reject({key}, fmt::format("'{}' must be a power of two, not {}", key, number));
  return number;
}

double RunFile::real(std::string_view key, Range range) const {
  const Entry& entry = keys_->latest({key});
  const std::optional<double> number = number_in(entry, range);
  if (!number) fail_to_be(entry, describe("a number", range));
  return *number;
}

std::optional<double> RunFile::real_or(std::string_view word, std::string_view key, Range range) const {
  const Entry& entry = keys_->latest({key});
  const std::optional<double> number = number_in(entry, range);
  if (!number && !says(entry, word)) fail_to_be(entry, describe(fmt::format("\"{}\" or a number", word), range));
  return number;
}

std::vector<double> RunFile::numbers(std::string_view key, const Names& names, Range range) const {
  return numbers_in(keys_->latest({key}), names, range, "");
}

std::vector<double> RunFile::numbers_or(std::string_view word, std::string_view key, const Names& names,
                                        Range range) const {
  const Entry& entry = keys_->latest({key});
  return says(entry, word) ? std::vector<double>() : numbers_in(entry, names, range, fmt::format("\"{}\" or ", word));
}

std::size_t RunFile::length(std::string_view key) const {
  const auto* list = std::get_if<std::vector<double>>(&keys_->latest({key}).value);
  return list == nullptr ? 0 : list->size();
}

std::array<double, 2> RunFile::pair(std::string_view key, Range range) const {
  const std::vector<double> both = numbers(key, {"x", "y"}, range);
  return {both[0], both[1]};
}

std::string RunFile::text(std::string_view key) const {
  const Entry& entry = keys_->latest({key});
  const std::string* words = std::get_if<std::string>(&entry.value);
  if (words == nullptr) fail_to_be(entry, "text in quotes");
  return *words;
}

std::filesystem::path RunFile::path(std::string_view key) const {
  keys_->paths.emplace(key);
  return keys_->latest({key}).folder / text(key);
}

std::size_t RunFile::choice(std::string_view key, std::initializer_list<std::string_view> words) const {
  const Entry& entry = keys_->latest({key});
  const std::string* word = std::get_if<std::string>(&entry.value);
  const auto* found = word == nullptr ? words.end() : std::ranges::find(words, *word);
  if (found == words.end()) fail_to_be(entry, fmt::format("\"{}\"", fmt::join(words.begin(), words.end(), "\" or \"")));
  return found - words.begin();
}

std::vector<std::string> RunFile::tables(std::string_view list) const { return keys_->tables(list); }

void RunFile::reject(std::initializer_list<std::string_view> keys, std::string_view problem) const {
  fail(keys_->latest(keys).origin, problem);
}

void RunFile::reject_unit(std::string_view key, std::string_view meant) const {
  const Entry& entry = keys_->latest({key});
  if (entry.source >= Source::file)
    fail(entry.origin, fmt::format("'{}' must be in {}. It is {}", entry.key, meant, entry.text));
}

void RunFile::reject_idle(std::initializer_list<std::string_view> keys, std::string_view cause) const {
  const Entry& blamed = keys_->latest({cause});
  for (const std::string_view key : keys) {
    if (keys_->is_left_out(key)) continue;
    if (const Entry& entry = keys_->latest({key});
        entry.source >= std::max(blamed.source, Source::file) && !keys_->has_default_value(key))
      fail(entry.origin, fmt::format("'{}' has no effect, since '{}' is {}. Leave it out", key, cause,
                                     keys_->is_list(cause) ? "empty" : blamed.text));
  }
}

}  // namespace amr::app
