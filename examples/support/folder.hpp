// The output folder, and the files that runs leave in it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace support {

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

/// Those that an earlier run of any example has written, and none of the user's. The history comes last, since it tells
/// that there was a run.
std::vector<std::filesystem::path> files_of_earlier_run(const std::filesystem::path& folder);

}  // namespace support
