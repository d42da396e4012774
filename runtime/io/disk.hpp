// Atomic writes, by renaming a temporary file (a draft), which never replace a file that this run does not own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include <amr/files/options.hpp>

namespace amr::detail {

using Path = std::filesystem::path;

/// An open file. Its errors give the name that the user knows.
class OpenFile {
 public:
  /// `flags` are those of open(2).
  OpenFile(const Path& path, int flags, Path known_as);
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  OpenFile(OpenFile&&) = delete;
  OpenFile& operator=(OpenFile&&) = delete;
  ~OpenFile();

  void write(std::int64_t offset, std::span<const std::byte> bytes) const;
  /// Whether the file begins with `start`, and has `size` bytes.
  [[nodiscard]] bool has(const std::string& start, std::int64_t size) const;
  void resize(std::int64_t size) const;
  /// Claims room on the disk for the first bytes.
  void reserve(std::int64_t size) const;
  /// Returns once the disk has it all.
  void sync() const;

 private:
  void require(bool has_worked) const;

  int descriptor_;
  Path known_as_;
};

/// Makes the file's folder, and throws unless this process may write the file. It removes the drafts of killed runs.
void claim(const Path& file, const FileOptions& options);
/// Lets this process replace the file.
void adopt(const Path& file);
/// Makes it empty if it is not there. Throws if another run has made it since it was claimed.
void create_claimed(const Path& file);

/// A number that tells this process's drafts from those of any other.
std::int64_t own_draft_mark();
/// Where the process with that mark writes a file, before it takes its name.
Path draft_of(const Path& file, std::int64_t mark = own_draft_mark());
/// Throws if another run has made the file since it was claimed.
void publish_draft(const Path& file);
void discard_draft(const Path& file);
void replace_file(const Path& file, std::span<const std::byte> bytes);

/// At most so many bytes from the start. Empty if it cannot be read.
std::string read_start(const Path& file, std::size_t bytes);

/// The CRC-32 of these bytes, following those that gave `before`.
std::uint32_t checksum(std::span<const std::byte> bytes, std::uint32_t before = 0);
/// That of two runs of bytes together, from that of each.
std::uint32_t joined_checksum(std::uint32_t first, std::uint32_t second, std::size_t second_bytes);

template <class Range>
std::span<const std::byte> bytes_of(const Range& range) {
  return std::as_bytes(std::span(range.data(), range.size()));
}

/// The shortest text that reads back as the same number.
std::string exact_text(double number);

}  // namespace amr::detail
