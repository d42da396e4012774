#pragma once

#include <optional>
#include <span>

#include "description.hpp"
#include "frontend/outline.hpp"
#include "frontend/token_log.hpp"
#include "frontend/uses.hpp"

namespace amrcc {

/// The first thing in `uses` that cannot be made device code.
std::optional<Refusal::Remark> find_gpu_obstacle(const Uses& uses);

/// Marks the functions of `uses` as device code, and leads them to the device's copies of constants. Requires that they
/// have no obstacle, and that `edits` holds each `inline` that a copy needs anyway.
void make_device_code(const TokenLog& tokens, const Outline& outline, std::span<const Uses> uses,
                      TokenLog::Edits& edits, KernelFile& file);

}  // namespace amrcc
