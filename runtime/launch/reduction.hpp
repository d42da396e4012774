#pragma once

#include <span>

#include <amr/detail/kernel_info.hpp>

#include <amr/detail/total.hpp>
#include "comm/comm.hpp"

namespace amr::detail {

/// Gives every rank the totals over all.
void combine_totals(Comm& comm, Reduction reduction, std::span<Total> totals);

/// Stores the totals as the kernel's return type.
void finish_reduction(const KernelInfo& kernel, std::span<const Total> totals, void* result);

}  // namespace amr::detail
