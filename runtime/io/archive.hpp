// Reads the small datasets of a checkpoint, with their checksums.
#pragma once

#include <algorithm>
#include <string>
#include <system_error>
#include <vector>

#include "fail.hpp"
#include "io/checkpoint_format.hpp"

namespace amr::detail {

using Dataset = hdf5::Outline::Dataset;

template <class T>
std::vector<T> numbers_of(const Dataset& dataset) {
  std::vector<T> numbers(dataset.contents.size() / sizeof(T));
  std::ranges::copy(std::span(dataset.contents).first(numbers.size() * sizeof(T)),
                    std::as_writable_bytes(std::span(numbers)).begin());
  return numbers;
}

[[noreturn]] inline void refuse_as_altered(const std::string& what) { fail("it was altered or damaged: ", what); }

/// A checkpoint, whose every read is checked.
class Archive {
 public:
  explicit Archive(const Path& file) : reader_(open(file)) {
    const auto version = reader_.number("/", version_attribute);
    if (!version || *version < 1) fail("it is an HDF5 file, but not a checkpoint");
    if (*version > checkpoint_version)
      fail("its format is version ", *version, ", which is newer than this amrcc's ", checkpoint_version);
    version_ = static_cast<int>(*version);
  }

  [[nodiscard]] int version() const { return version_; }
  [[nodiscard]] const hdf5::Reader& reader() const { return reader_; }

  void require(const std::string& path, const char* kind, const std::string& name) const {
    if (reader_.has(path)) return;
    std::string names;
    for (const std::string& member : reader_.members(path.substr(0, path.rfind('/'))))
      names += text(names.empty() ? ". It has '" : ", '", member, "'");
    fail("it has no ", kind, " '", name, "'", names);
  }

  [[nodiscard]] Dataset dataset(const std::string& path) const {
    const auto [type, shape] = reader_.describe(path);
    if (shape.size() != 1) refuse_as_altered(path + " has the wrong shape");
    Dataset read{path, type, shape, std::vector<std::byte>(shape[0] * type.bytes)};
    const hdf5::Reader::Rows all{0, shape[0]};
    reader_.read(path, {&all, 1}, read.contents);
    if (reader_.number(path, "crc32") != dataset_checksum(path, read.contents))
      refuse_as_altered("the checksum of " + path + " is wrong");
    return read;
  }

  template <class T>
  [[nodiscard]] std::vector<T> numbers(const std::string& path, std::int64_t count) const {
    const Dataset read = dataset(path);
    if (read.type != number_type_of<T> || read.shape[0] != count)
      refuse_as_altered(path + " has the wrong type or size");
    return numbers_of<T>(read);
  }

 private:
  static Path open(const Path& file) {
    std::error_code error;
    if (std::filesystem::file_size(file, error) == 0) fail("it is empty");
    if (error) fail(error.message());
    if (read_start(file, 4) != "\x89HDF") fail("it cannot be read, or is not an HDF5 file");
    return file;
  }

  hdf5::Reader reader_;
  int version_ = 0;
};

}  // namespace amr::detail
