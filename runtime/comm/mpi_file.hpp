#pragma once

#include <mpi.h>

#include "comm/comm.hpp"

namespace amr::detail {

/// Through MPI-IO, which knows what a shared file system needs for ranks to write side by side.
class MpiFile final : public CommFile {
 public:
  /// Collective.
  MpiFile(MPI_Comm communicator, const std::string& path);
  MpiFile(const MpiFile&) = delete;
  MpiFile& operator=(const MpiFile&) = delete;
  MpiFile(MpiFile&&) = delete;
  MpiFile& operator=(MpiFile&&) = delete;
  ~MpiFile() override;

  void write(std::int64_t offset, std::span<const std::byte> bytes) override;
  void close() override;

 private:
  MPI_File file_ = MPI_FILE_NULL;
};

}  // namespace amr::detail
