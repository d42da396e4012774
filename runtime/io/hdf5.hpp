// All that the runtime asks of HDF5. Its headers stay behind this one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <amr/detail/element.hpp>
#include <amr/detail/stored_value.hpp>
#include <amr/error.hpp>

#include "io/disk.hpp"

namespace amr::detail::hdf5 {

/// In HDF5's own words.
struct Failure : Error {
  using Error::Error;
};

using Shape = std::vector<std::int64_t>;

constexpr NumberType type_of(Element element) {
  return {element.integer ? NumberType::Kind::signed_integer : NumberType::Kind::real, element.scalar_bytes};
}

/// A file's groups, attributes and datasets. Paths start at the root, and groups are made as they are needed.
struct Outline {
  struct Dataset {
    std::string path;
    NumberType type;
    Shape shape;
    std::vector<std::byte> contents{};  ///< unless they are written later
  };
  struct Attribute {
    std::string owner;
    std::string name;
    NumberType type;
    std::vector<std::byte> value;
    bool is_text = false;
  };

  template <class Range>
  void set(const std::string& owner, const std::string& name, const Range& numbers) {
    const auto bytes = bytes_of(numbers);
    attributes.push_back({owner,
                          name,
                          number_type_of<typename Range::value_type>,
                          {bytes.begin(), bytes.end()},
                          std::is_same_v<Range, std::string>});
  }

  std::vector<std::string> groups;  ///< those that may stay empty
  std::vector<Dataset> datasets;
  std::vector<Attribute> attributes;
  /// Whether HDF5 keeps checksums of its own structures, which takes version 1.8 to read.
  bool is_guarded = false;
};

template <class T>
Outline::Dataset dataset_of(std::string path, std::span<const T> numbers) {
  const auto bytes = std::as_bytes(numbers);
  return {std::move(path), number_type_of<T>, {std::ssize(numbers)}, {bytes.begin(), bytes.end()}};
}

/// Creates the file with room for every dataset, and returns the offset of each. It writes no contents.
std::vector<std::int64_t> create(const Path& path, const Outline& outline);

/// Its errors tell only the cause, and leave it to the caller to name the file.
class Reader {
 public:
  explicit Reader(const Path& path);

  struct Description {
    NumberType type;
    Shape shape;
  };
  /// Some rows of a dataset.
  struct Rows {
    std::int64_t first;
    std::int64_t count;
  };

  [[nodiscard]] bool has(const std::string& path) const;
  [[nodiscard]] std::vector<std::string> members(const std::string& group) const;
  /// Empty if there is no such attribute of one number.
  [[nodiscard]] std::optional<std::int64_t> number(const std::string& owner, const std::string& name) const;
  [[nodiscard]] Description describe(const std::string& path) const;
  /// One run of rows after the other. Requires that they fill `into`.
  void read(const std::string& path, std::span<const Rows> runs, std::span<std::byte> into) const;

 private:
  std::shared_ptr<const std::int64_t> file_;
};

}  // namespace amr::detail::hdf5
