#pragma once

#include <filesystem>
#include <optional>

#include "support/run_file.hpp"
#include "support/slice.hpp"

namespace support {

/// Writes a square PNG with y upwards. Values run from dark blue to white across `scale`, or else from 0 to their
/// largest. Blocks are outlined in red at the finest level, then amber, green, and grey for all below.
/// Requires finite values.
void write_picture(const std::filesystem::path& file, const Slice& slice, std::optional<Range> scale, int pixels);

}  // namespace support
