#include "io/shared_file.hpp"

#include <fcntl.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <thread>
#include <utility>

#include "fail.hpp"

namespace amr::detail {

SharedFile::SharedFile(Team& team, Path path, const hdf5::Outline& outline, const FileOptions& options)
    : path_(std::move(path)), rank_(team.rank()), ranks_(team.size()), offsets_(outline.datasets.size() + 1) {
  team.together([&] {
    if (rank_ != 0) return;
    claim(path_, options);
    try {
      create_draft(outline);
    } catch (const std::exception&) {
      discard_draft(path_);
      throw;
    }
  });
  team.combine(std::as_writable_bytes(std::span(offsets_)), Combination::max_of_int64);
  team.together([&] {
    if (rank_ == 0) return;
    if (std::error_code error; !std::filesystem::exists(draft_of(path_), error))
      fail("cannot write '", path_.string(), "': rank ", rank_, " does not see the folder that rank 0 sees");
    draft_.emplace(draft_of(path_), O_WRONLY, path_);
  });
}

SharedFile::~SharedFile() {
  if (!is_complete_) discard_draft(path_);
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
  // Ranks of a run that was killed may still be writing to an old draft.
  discard_draft(path_);
  draft_.emplace(draft_of(path_), O_WRONLY | O_CREAT, path_);
  draft_->reserve(structures);
  draft_->resize(size);

  try {
    offsets_ = hdf5::create(draft_of(path_), outline);
  } catch (const Error& error) {
    fail("cannot write '", path_.string(), "': ", error.what());
  }
  offsets_.push_back(static_cast<std::int64_t>(std::filesystem::file_size(draft_of(path_))));
  for (std::size_t number = 0; number < outline.datasets.size(); ++number)
    write(number, 0, outline.datasets[number].contents);
  if (ranks_ == 1) return;
  draft_->write(offsets_.back(), std::vector<std::byte>(ranks_));
  draft_->sync();
}

void SharedFile::write(std::size_t dataset, std::int64_t first, std::span<const std::byte> bytes) const {
  draft_->write(offsets_[dataset] + first, bytes);
}

bool SharedFile::complete() {
  draft_->sync();
  if (rank_ != 0) {
    const std::byte done{1};
    draft_->write(offsets_.back() + rank_, {&done, 1});
    draft_->sync();
    draft_.reset();
    is_complete_ = true;
    return false;
  }
  for (std::vector<char> done(ranks_ - 1); std::ranges::count(done, 0) > 0;) {
    // A network's file system shows what others wrote only to a file that is opened anew.
    std::ifstream tally(draft_of(path_), std::ios::binary);
    if (!tally.seekg(offsets_.back() + 1).read(done.data(), std::ssize(done))) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  draft_->resize(offsets_.back());
  publish_draft(path_);
  is_complete_ = true;
  return true;
}

}  // namespace amr::detail
