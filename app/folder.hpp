// The output folder, and the files that runs leave in it.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace amr::app::detail {

inline constexpr const char* history_file = "history.csv";
inline constexpr const char* checkpoint_file = "checkpoint.h5";
inline constexpr const char* snapshot_stem = "snapshot";
inline constexpr const char* inventory_file = ".amrcc-files";

inline std::string index_of_series(const std::string& stem) { return stem + ".hdf.series"; }

/// Such as "u_0012.png".
std::string numbered_file(std::string_view stem, int number, std::string_view extension);

/// Keeps other runs out of a folder while it exists, on any file system that has locks.
class FolderLock {
 public:
  /// Makes the folder if need be. Throws if another run holds it, or if it cannot be written.
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  FolderLock(FolderLock&&) = delete;
  FolderLock& operator=(FolderLock&&) = delete;
  ~FolderLock();

 private:
  int descriptor_ = -1;
};

/// The names of a run's files. It is stored beside them, so that a later run of any program can tell them from the
/// user's. Each line holds one name in quotes, and "u_*.png" stands for a numbered series.
class Inventory {
 public:
  /// Has the history, the checkpoint and the snapshots.
  Inventory();

  void add(std::string name) { names_.insert(std::move(name)); }
  void add_series(std::string_view stem, std::string_view extension);
  /// Adds the names of the inventory in `folder`, if there is one.
  void add_stored(const std::filesystem::path& folder);

  [[nodiscard]] std::string text() const;
  /// Those of its files that lie directly in `folder`. The history comes last, since it tells that there was a run.
  [[nodiscard]] std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder) const;

 private:
  std::set<std::string> names_;
};

}  // namespace amr::app::detail
