#include "folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <iomanip>
#include <sstream>
#include <system_error>

#include <amr/error.hpp>

namespace amr::app::detail {
namespace {

namespace fs = std::filesystem;

std::string series_name(std::string_view stem, std::string_view extension) {
  return fmt::format("{}_*{}", stem, extension);
}

/// "u_*.png" for "u_0012.png", and the file's own name if it has no such number.
std::string series_of(const fs::path& file) {
  const std::string stem = file.stem();
  const std::size_t last = stem.find_last_not_of("0123456789");
  const bool is_numbered = last != std::string::npos && stem[last] == '_' && stem.size() > last + 4;
  return is_numbered ? series_name(stem.substr(0, last), file.extension().native()) : file.filename().native();
}

}  // namespace

std::string numbered_file(std::string_view stem, int number, std::string_view extension) {
  return fmt::format("{}_{:04}{}", stem, number, extension);
}

FolderLock::FolderLock(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw Error(fmt::format("cannot create the output folder '{}': {}", folder.string(), error.message()));
  if (access(folder.c_str(), W_OK) != 0)
    throw Error(fmt::format("cannot write to '{}': {}", folder.string(), std::generic_category().message(errno)));
  descriptor_ = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  close(descriptor_);
  throw Error(fmt::format("another run is writing to '{}'. Choose another folder with --output", folder.string()));
}

FolderLock::~FolderLock() { close(descriptor_); }

Inventory::Inventory()
    : names_{history_file, checkpoint_file, index_of_series(snapshot_stem), series_name(snapshot_stem, ".hdf")} {}

void Inventory::add_series(std::string_view stem, std::string_view extension) { add(series_name(stem, extension)); }

void Inventory::add_stored(const fs::path& folder) {
  std::ifstream lines(folder / inventory_file);
  for (std::string name; lines >> std::quoted(name);) add(name);
}

std::string Inventory::text() const {
  std::ostringstream lines;
  for (const std::string& name : names_) lines << std::quoted(name) << '\n';
  return lines.str();
}

std::vector<fs::path> Inventory::files_in(const fs::path& folder) const {
  std::vector<fs::path> files;
  for (const fs::path& file : fs::directory_iterator(folder))
    if (file.filename() != history_file && (names_.contains(file.filename()) || names_.contains(series_of(file))))
      files.push_back(file);
  files.push_back(folder / history_file);
  return files;
}

}  // namespace amr::app::detail
