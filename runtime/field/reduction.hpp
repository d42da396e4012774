#pragma once

#include <span>

#include <amr/detail/kernel_info.hpp>
#include <amr/detail/work.hpp>

namespace amr::detail {

/// Joins the partial results of all blocks, whatever their order, and stores them as the kernel's return type.
void finish_reduction(const KernelInfo& kernel, std::span<const Partial> partials, void* result);

}  // namespace amr::detail
