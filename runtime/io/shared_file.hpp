#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "comm/team.hpp"
#include "io/hdf5.hpp"

namespace amr::detail {

/// An HDF5 file that all ranks write. The first has HDF5 lay it out, and then each writes its own bytes straight into
/// the datasets. So writing needs neither MPI nor HDF5, and any thread can do it. The file keeps a draft's name until
/// it is whole.
class SharedFile {
 public:
  /// Collective. All ranks list the same datasets, but only the first one's shapes and contents count.
  SharedFile(Team& team, Path path, const hdf5::Outline& outline, const FileOptions& options);
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;
  SharedFile(SharedFile&&) = delete;
  SharedFile& operator=(SharedFile&&) = delete;
  /// Removes the draft, unless this rank has completed its part.
  ~SharedFile();

  /// `first` counts bytes from the start of the dataset.
  void write(std::size_t dataset, std::int64_t first, std::span<const std::byte> bytes) const;
  /// Says that this rank has written all. The first rank then waits for the others, and gives the file its name. It
  /// returns whether it did, which it does not if another has given up.
  bool complete();

 private:
  void create_draft(const hdf5::Outline& outline);

  Path path_;
  int rank_;
  int ranks_;
  /// Of each dataset, and last of the file's end. Beyond that, the draft has a byte for each rank to set.
  std::vector<std::int64_t> offsets_;
  std::optional<OpenFile> draft_;
  bool is_complete_ = false;
};

}  // namespace amr::detail
