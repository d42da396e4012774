#include "io/disk.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <fstream>
#include <mutex>
#include <set>
#include <system_error>
#include <utility>

#include "fail.hpp"

namespace amr::detail {
namespace {

/// Links are followed, so that one to another disk stays a link.
Path real_path(const Path& file) {
  std::error_code error;
  const Path real = std::filesystem::weakly_canonical(std::filesystem::absolute(file, error), error);
  return error ? file : real;
}

struct OwnFiles {
  std::mutex guard;
  std::set<Path> paths;
};

/// Never destroyed, so that static objects may write to the end.
OwnFiles& own_files() {
  static auto* const files = new OwnFiles;
  return *files;
}

[[noreturn]] void refuse_writing(const Path& file, const std::string& cause) {
  fail("cannot write '", file.string(), "': ", cause);
}

}  // namespace

OpenFile::OpenFile(const Path& path, int flags, Path known_as)
    : descriptor_(open(path.c_str(), flags | O_CLOEXEC, 0666)), known_as_(std::move(known_as)) {
  require(descriptor_ >= 0);
}

OpenFile::~OpenFile() { close(descriptor_); }

void OpenFile::require(bool has_worked) const {
  if (!has_worked) refuse_writing(known_as_, std::generic_category().message(errno));
}

void OpenFile::write(std::int64_t offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (written < 0 && errno == EINTR) continue;
    require(written > 0);
    offset += written;
    bytes = bytes.subspan(written);
  }
}

bool OpenFile::has(const std::string& start, std::int64_t size) const {
  std::string found(start.size(), '\0');
  require(pread(descriptor_, found.data(), found.size(), 0) >= 0);
  return found == start && lseek(descriptor_, 0, SEEK_END) == size;
}

void OpenFile::resize(std::int64_t size) const { require(ftruncate(descriptor_, size) == 0); }

void OpenFile::reserve(std::int64_t size) const {
  errno = posix_fallocate(descriptor_, 0, size);
  require(errno == 0);
}

void OpenFile::sync() const { require(fsync(descriptor_) == 0 || errno == EINVAL); }

void claim(const Path& file, const FileOptions& options) {
  if (!file.has_filename()) refuse_writing(file, "that is not the name of a file");
  std::error_code error;
  const Path real = real_path(file);
  std::filesystem::create_directories(real.parent_path(), error);
  if (error) fail("cannot create the folder '", file.parent_path().string(), "': ", error.message());
  if (!std::filesystem::exists(real, error)) return adopt(file);
  if (!std::filesystem::is_regular_file(real, error)) refuse_writing(file, "it exists, and is not a plain file");
  if (options.overwrite) return adopt(file);
  const std::lock_guard lock(own_files().guard);
  if (!own_files().paths.contains(real))
    fail("'", file.string(), "' exists already, and this run did not write it. Choose another name, or pass ",
         "{.overwrite = true}");
}

void adopt(const Path& file) {
  const std::lock_guard lock(own_files().guard);
  own_files().paths.insert(real_path(file));
}

Path draft_of(const Path& file) { return real_path(file) += ".partial"; }

void publish_draft(const Path& file) {
  const Path real = real_path(file);
  std::error_code error;
  std::filesystem::rename(draft_of(file), real, error);
  if (error) refuse_writing(file, error.message());
  OpenFile(real.parent_path(), O_RDONLY, file).sync();
}

void discard_draft(const Path& file) {
  std::error_code ignored;
  std::filesystem::remove(draft_of(file), ignored);
}

void replace_file(const Path& file, std::span<const std::byte> bytes) try {
  const OpenFile draft(draft_of(file), O_WRONLY | O_CREAT | O_TRUNC, file);
  draft.write(0, bytes);
  draft.sync();
  publish_draft(file);
} catch (const Error&) {
  discard_draft(file);
  throw;
}

std::string read_start(const Path& file, std::size_t bytes) {
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(file, error);
  std::string start(error ? 0 : std::min(size, bytes), '\0');
  std::ifstream stream(file, std::ios::binary);
  start.resize(stream.read(start.data(), std::ssize(start)).gcount());
  return start;
}

std::uint32_t checksum(std::span<const std::byte> bytes, std::uint32_t before) {
  return bytes.empty() ? before : crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string exact_text(double number) {
  std::array<char, 32> letters{};
  char* end = letters.data() + letters.size();
  // A count such as 100000 would otherwise come as 1e+05.
  const bool is_count = std::abs(number) < 0x1p53 && number == std::trunc(number);
  return {letters.data(), (is_count ? std::to_chars(letters.data(), end, number, std::chars_format::fixed)
                                    : std::to_chars(letters.data(), end, number))
                              .ptr};
}

}  // namespace amr::detail
