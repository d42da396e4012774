#include "io/shared_file.hpp"

#include <fcntl.h>

#include <utility>

#include "fail.hpp"

namespace amr::detail {
namespace {

/// Adds the file's name to what `work` throws.
template <class Work>
void writing(const Path& path, Work work) {
  try {
    work();
  } catch (const Error& error) {
    fail("cannot write '", path.string(), "': ", error.what());
  }
}

}  // namespace

SharedFile::SharedFile(Comm& comm, Path path, const hdf5::Outline& outline, const FileOptions& options)
    : path_(std::move(path)), comm_(&comm), offsets_(outline.datasets.size()) {
  try {
    comm.together([&] {
      if (comm.rank() != 0) return;
      claim(path_, options);
      create_draft(outline);
    });
    if (!comm.is_alone()) open_on_all_ranks();
  } catch (const std::exception&) {
    discard_draft(path_);
    throw;
  }
}

SharedFile::~SharedFile() {
  shared_.reset();
  if (!is_complete_) discard_draft(path_);
}

void SharedFile::open_on_all_ranks() {
  offsets_.push_back(comm_->rank() == 0 ? own_draft_mark() : 0);
  comm_->combine(std::as_writable_bytes(std::span(offsets_)), Combination::max_of_int64);
  const Path draft = draft_of(path_, offsets_.back());
  offsets_.pop_back();
  comm_->together([&] {
    if (std::error_code error; !std::filesystem::exists(draft, error))
      fail("cannot write '", path_.string(), "': rank ", comm_->rank(), " does not see the folder that rank 0 sees");
  });
  comm_->together([&] { writing(path_, [&] { shared_ = comm_->open(draft); }); });
}

void SharedFile::create_draft(const hdf5::Outline& outline) {
  // HDF5 does not recover from a failed write, so first see that there is room for all that it writes itself.
  const std::int64_t structures = 8192 * (8 + std::ssize(outline.datasets) + std::ssize(outline.groups));
  std::int64_t size = structures;
  for (const auto& dataset : outline.datasets) {
    std::int64_t bytes = dataset.type.bytes;
    for (const std::int64_t extent : dataset.shape) bytes *= extent;
    size += bytes;
  }
  draft_.emplace(draft_of(path_), O_RDWR | O_CREAT | O_TRUNC, path_);
  draft_->reserve(structures);
  draft_->resize(size);

  writing(path_, [&] { offsets_ = hdf5::create(draft_of(path_), outline); });
  for (std::size_t number = 0; number < outline.datasets.size(); ++number)
    write(number, 0, outline.datasets[number].contents);
  if (comm_->is_alone()) return;
  // MPI-IO would not say that the disk is full.
  draft_->reserve(static_cast<std::int64_t>(std::filesystem::file_size(draft_of(path_))));
  draft_->sync();
  draft_.reset();
}

void SharedFile::write(std::size_t dataset, std::int64_t first, std::span<const std::byte> bytes) const {
  if (draft_) return draft_->write(offsets_[dataset] + first, bytes);
  writing(path_, [&] { shared_->write(offsets_[dataset] + first, bytes); });
}

void SharedFile::write_blocks(std::size_t dataset, std::int64_t first, std::int64_t blocks, std::int64_t block_bytes,
                              const std::function<void(std::int64_t, std::byte*)>& fill) const {
  const std::int64_t at_once = std::max<std::int64_t>(1, (1 << 20) / block_bytes);
  std::vector<std::byte> bytes;
  for (std::int64_t done = 0; done < blocks; done += at_once) {
    const std::int64_t count = std::min(at_once, blocks - done);
    bytes.resize(count * block_bytes);
    for (std::int64_t block = 0; block < count; ++block) fill(done + block, &bytes[block * block_bytes]);
    write(dataset, first + (done * block_bytes), bytes);
  }
}

void SharedFile::complete() {
  comm_->together([&] { draft_ ? draft_->sync() : writing(path_, [&] { shared_->close(); }); });
  comm_->together([&] {
    if (comm_->rank() == 0) publish_draft(path_);
  });
  is_complete_ = true;
}

}  // namespace amr::detail
