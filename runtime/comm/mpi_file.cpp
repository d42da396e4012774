#include "comm/mpi_file.hpp"

#include <linux/magic.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>

#include "fail.hpp"

namespace amr::detail {
namespace {

void require_success(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> cause{};
  int length = 0;
  MPI_Error_string(status, cause.data(), &length);
  fail(cause.data());
}

std::string name_for_mpi(const std::string& path) {
#ifndef OPEN_MPI
  // MPICH takes what stands before the first colon for the kind of file system.
  if (struct statfs system{}; path.find(':') != std::string::npos)
    return (statfs(path.c_str(), &system) == 0 && system.f_type == NFS_SUPER_MAGIC ? "nfs:" : "ufs:") + path;
#endif
  return path;
}

}  // namespace

MpiFile::MpiFile(MPI_Comm communicator, const std::string& path) {
  require_success(MPI_File_open(communicator, name_for_mpi(path).c_str(), MPI_MODE_RDWR, MPI_INFO_NULL, &file_));
  MPI_File_set_errhandler(file_, MPI_ERRORS_RETURN);
}

MpiFile::~MpiFile() {
  if (file_ != MPI_FILE_NULL) MPI_File_close(&file_);
}

void MpiFile::write(std::int64_t offset, std::span<const std::byte> bytes) {
  constexpr std::size_t largest_write = std::size_t{1} << 30;
  while (!bytes.empty()) {
    MPI_Status status{};
    require_success(MPI_File_write_at(file_, offset, bytes.data(),
                                      static_cast<int>(std::min(bytes.size(), largest_write)), MPI_BYTE, &status));
    int written = 0;
    MPI_Get_count(&status, MPI_BYTE, &written);
    if (written <= 0) fail("the file system took none of ", bytes.size(), " bytes");
    offset += written;
    bytes = bytes.subspan(written);
  }
}

void MpiFile::close() {
  const int synced = MPI_File_sync(file_);
  const int closed = MPI_File_close(&file_);
  file_ = MPI_FILE_NULL;
  require_success(synced);
  require_success(closed);
}

}  // namespace amr::detail
