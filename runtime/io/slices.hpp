#pragma once

#include <functional>
#include <string>

#include <amr/files/slice.hpp>

#include "io/disk.hpp"

namespace amr::detail {

/// Has rank 0 write what `contents` returns, which may rely on the slice's sizes. Collective.
void write_slice(const Path& file, const Slice& slice, const FileOptions& options,
                 const std::function<std::string()>& contents);

}  // namespace amr::detail
