// Which blocks a regrid changes. docs/semantics.md has the rules.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include <amr/mesh.hpp>

#include "comm/comm.hpp"
#include "mesh/layout.hpp"

namespace amr::detail {

/// From weakest to strongest.
enum class Mark : std::uint8_t { none, coarsen, keep, refine };

/// A Mark is a Tag with `none` put in front.
inline Mark mark_of_tag(int tag) { return static_cast<Mark>(std::clamp(tag, 0, 2) + 1); }

/// The changes of all ranks, from the marks of this one's blocks, by slot. Requires that blocks that touch differ by at
/// most one level, and keeps that. Collective.
Changes find_changes(const Layout& layout, std::span<const Mark> marks, const RegridOptions& options, Comm& comm);

}  // namespace amr::detail
