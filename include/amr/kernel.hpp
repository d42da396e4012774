// Everything that a kernel file needs.
#pragma once

#include <array>
#include <cstdint>

#include <amr/accessors.hpp>
#include <amr/centring.hpp>
#include <amr/particle.hpp>
#include <amr/point.hpp>
#include <amr/table.hpp>
#include <amr/version.hpp>

// Other compilers do not know the attributes, so their warning is turned off. amrcc needs it to catch misspelt ones.
#if defined(AMRCC)
#elif defined(__clang__)
#pragma clang diagnostic ignored "-Wunknown-attributes"
#else
#pragma GCC diagnostic ignored_attributes "amr::"
#endif

namespace amr {

/// What an `[[amr::tag]]` function asks for at one cell. A block takes the strongest tag of its cells: `refine` beats
/// `keep`, and `keep` beats `coarsen`.
enum class Tag : std::int32_t { coarsen, keep, refine };

/// Tells an `[[amr::prolong]]` function which child of the coarse parent it computes.
template <int D>
class Child {
 public:
  AMR_DETAIL_ANYWHERE constexpr explicit Child(const detail::Index& fine_index) : index_(fine_index) {}

  /// Returns -1 for the lower child along `axis`, whose index is even, and +1 for the upper child.
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr int side(int axis) const { return (2 * (index_[axis] & 1)) - 1; }

 private:
  detail::Index index_;
};

}  // namespace amr
