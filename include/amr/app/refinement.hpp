// A ready-made refinement criterion, and the loop that builds the first mesh.
#pragma once

#include <concepts>
#include <type_traits>

#include <amr/field.hpp>
#include <amr/mesh.hpp>

namespace amr::app {

namespace detail {
/// Throws if a `Monitor` watches that mesh.
void require_no_monitor(const void* mesh);
}  // namespace detail

/// Marks blocks for the next regrid. A block is to be refined if one of its values differs by more than `tolerance`
/// from the mean of its two neighbours along some axis, and coarsened if all differ by less than an eighth of that.
/// Call it once for each field that matters, since a block keeps the strongest of its marks.
void tag_by_interpolation_error(const Field<float, 2>& field, double tolerance);
void tag_by_interpolation_error(const Field<float, 3>& field, double tolerance);
void tag_by_interpolation_error(const Field<double, 2>& field, double tolerance);
void tag_by_interpolation_error(const Field<double, 3>& field, double tolerance);

template <class T, int D>
void tag_by_interpolation_error(const Field<T, D>& /*field*/, double /*tolerance*/) {
  static_assert(!std::is_integral_v<T>, "tag_by_interpolation_error takes no integer field, which is not interpolated");
  static_assert(!std::is_class_v<T>,
                "tag_by_interpolation_error takes no field with components. Write an [[amr::tag]] that calls the point "
                "function of that name in <amr/app/interpolation_error.hpp> for the components that matter");
}

/// Calls `fill_and_tag` and regrids, until no block is refined any further. The last call has thus set the initial
/// condition on the final mesh, and nothing is interpolated. `buffer` is that of `RegridOptions`. It must come before
/// the `Monitor`, which replaces its work in a restart.
template <int D>
void build_first_mesh(Mesh<D>& mesh, const std::invocable auto& fill_and_tag, int buffer = 0) {
  detail::require_no_monitor(&mesh);
  do {
    fill_and_tag();
  } while (mesh.regrid({.buffer = buffer, .coarsen = false}));
}

}  // namespace amr::app
