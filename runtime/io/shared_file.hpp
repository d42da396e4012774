#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "comm/comm.hpp"
#include "io/hdf5.hpp"

namespace amr::detail {

/// An HDF5 file that all ranks write. Rank 0 has HDF5 lay it out, and then each writes its own bytes straight into
/// the datasets, through MPI-IO. One rank alone needs neither MPI nor HDF5 for that, so any thread can do it. The file
/// has a temporary name, its draft, until it is complete.
class SharedFile {
 public:
  /// Collective. All ranks list the same datasets, but only rank 0's shapes and contents count.
  SharedFile(Comm& comm, Path path, const hdf5::Outline& outline, const FileOptions& options);
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;
  SharedFile(SharedFile&&) = delete;
  SharedFile& operator=(SharedFile&&) = delete;
  /// Removes the draft, unless it is complete. Collective until then.
  ~SharedFile();

  /// `first` counts bytes from the start of the dataset.
  void write(std::size_t dataset, std::int64_t first, std::span<const std::byte> bytes) const;
  /// Has `fill(number, bytes)` make each of some blocks of equal size, and writes many at a time.
  void write_blocks(std::size_t dataset, std::int64_t first, std::int64_t blocks, std::int64_t block_bytes,
                    const std::function<void(std::int64_t, std::byte*)>& fill) const;
  /// Gives the file its name, once the disk has it all. Collective.
  void complete();

 private:
  void create_draft(const hdf5::Outline& outline);
  void open_on_all_ranks();

  Path path_;
  Comm* comm_;
  std::vector<std::int64_t> offsets_;  ///< of each dataset
  std::optional<OpenFile> draft_;      ///< on rank 0, until the others open it
  std::unique_ptr<CommFile> shared_;   ///< if there are several
  bool is_complete_ = false;
};

}  // namespace amr::detail
