// Everything that a kernel file needs.
#pragma once

#include <array>
#include <cstdint>

#include <amr/accessors.hpp>
#include <amr/centring.hpp>
#include <amr/point.hpp>
#include <amr/table.hpp>
#include <amr/version.hpp>

// Only amrcc knows the attributes, and it must keep the warning to catch misspelt ones.
#if defined(AMRCC)
#elif defined(__clang__)
#pragma clang diagnostic ignored "-Wunknown-attributes"
#else
#pragma GCC diagnostic ignored_attributes "amr::"
#endif

namespace amr {

/// A cell's wish for its block. The block takes the strongest, which is the last listed.
enum class Tag : std::int32_t { coarsen, keep, refine };

/// Which child of its coarse parent an `[[amr::prolong]]` function computes.
template <int D>
class Child {
 public:
  AMR_DETAIL_ANYWHERE constexpr explicit Child(const detail::Index& fine_index) : index_(fine_index) {}

  /// -1 if the fine index along `axis` is even, and +1 if it is odd.
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr int side(int axis) const { return (2 * (index_[axis] & 1)) - 1; }

 private:
  detail::Index index_;
};

}  // namespace amr
