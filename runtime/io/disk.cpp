#include "io/disk.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <map>
#include <mutex>
#include <random>
#include <set>
#include <system_error>
#include <utility>
#include <vector>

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
  std::map<Path, std::vector<std::string>> drafts;  ///< by folder, as they were when it was first used
};

/// Never destroyed, so that static objects may write to the end.
OwnFiles& own_files() {
  static auto* const files = new OwnFiles;
  return *files;
}

[[noreturn]] void refuse_writing(const Path& file, const std::string& cause) {
  fail("cannot write '", file.string(), "': ", cause);
}

[[noreturn]] void refuse_foreign(const Path& file) {
  fail("'", file.string(), "' exists already, and this run did not write it. Choose another name, or pass ",
       "{.overwrite = true}");
}

bool is_own(const Path& real) {
  const std::lock_guard lock(own_files().guard);
  return own_files().paths.contains(real);
}

// A mark holds the process's number, then bits for its machine, and then some by chance.
constexpr int process_bits = 24;
constexpr int machine_bits = 20;

bool is_of_running_process(std::int64_t mark) {
  const auto process = static_cast<pid_t>(mark % (1 << process_bits));
  const bool is_here = ((mark ^ own_draft_mark()) >> process_bits) % (1 << machine_bits) == 0;
  return is_here && process != 0 && (process == getpid() ? mark == own_draft_mark() : kill(process, 0) == 0);
}

/// A run on another machine that loses its draft fails with an error, as one of two that write one file must.
void remove_stale_drafts(const Path& real) {
  const std::lock_guard lock(own_files().guard);
  const auto [folder, is_new] = own_files().drafts.try_emplace(real.parent_path());
  std::error_code error;
  for (std::filesystem::directory_iterator entry = is_new ? std::filesystem::directory_iterator(folder->first, error)
                                                          : std::filesystem::directory_iterator();
       entry != std::filesystem::directory_iterator(); entry.increment(error))
    if (entry->path().extension() == ".partial") folder->second.push_back(entry->path().filename());
  const std::string start = real.filename().string() + '.';
  std::erase_if(folder->second, [&](const std::string& name) {
    std::int64_t mark = 0;
    if (!name.starts_with(start)) return false;
    std::from_chars(&name[start.size()], name.data() + name.size(), mark, 16);
    if (draft_of(real, mark).filename() != name || is_of_running_process(mark)) return false;
    std::filesystem::remove(folder->first / name, error);
    return true;
  });
}

/// Returns 0 or an error number.
int rename_unless_there(const Path& from, const Path& to) {
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return 0;
  // NFS cannot do that, but has links. Some file systems have neither.
  if (link(from.c_str(), to.c_str()) == 0) return unlink(from.c_str()) == 0 ? 0 : errno;
  if (errno == EEXIST || access(to.c_str(), F_OK) == 0) return EEXIST;
  return std::rename(from.c_str(), to.c_str()) == 0 ? 0 : errno;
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
  const bool is_there = std::filesystem::exists(real, error);
  if (is_there && !std::filesystem::is_regular_file(real, error))
    refuse_writing(file, "it exists, and is not a plain file");
  if (options.overwrite) adopt(file);
  if (is_there && !is_own(real)) refuse_foreign(file);
  remove_stale_drafts(real);
}

void create_claimed(const Path& file) {
  const Path real = real_path(file);
  if (is_own(real)) return;
  const int descriptor = open(real.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0 && errno == EEXIST) refuse_foreign(file);
  if (descriptor < 0) refuse_writing(file, std::generic_category().message(errno));
  close(descriptor);
  adopt(file);
}

void adopt(const Path& file) {
  const std::lock_guard lock(own_files().guard);
  own_files().paths.insert(real_path(file));
}

std::int64_t own_draft_mark() {
  static const std::int64_t upper = [] {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    return (std::int64_t{std::random_device()() % (1U << 16U)} << machine_bits) +
           (checksum(bytes_of(name)) % (1U << machine_bits));
  }();
  return (upper << process_bits) + getpid();
}

Path draft_of(const Path& file, std::int64_t mark) { return real_path(file) += text('.', std::hex, mark, ".partial"); }

void publish_draft(const Path& file) {
  const Path real = real_path(file);
  int error = 0;
  if (!is_own(real))
    error = rename_unless_there(draft_of(file), real);
  else if (std::rename(draft_of(file).c_str(), real.c_str()) != 0)
    error = errno;
  if (error == EEXIST) refuse_foreign(file);
  if (error != 0) refuse_writing(file, std::generic_category().message(error));
  adopt(file);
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

std::uint32_t joined_checksum(std::uint32_t first, std::uint32_t second, std::size_t second_bytes) {
  return crc32_combine(first, second, static_cast<z_off_t>(second_bytes));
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
