#pragma once

#include <span>

#include <amr/detail/kernel_info.hpp>

#include "device/total.hpp"

namespace amr::detail {

/// Stores the totals as the kernel's return type.
void finish_reduction(const KernelInfo& kernel, std::span<const Total> totals, void* result);

}  // namespace amr::detail
