// The kernel file behind amr::app::tag_by_interpolation_error.
#include <amr/app/interpolation_error.hpp>

namespace amrcc_app {

template <class T, int D>
[[amr::tag]] amr::Tag tag_by_interpolation_error(amr::In<T, D> field, T tolerance) {
  return amr::app::tag_by_interpolation_error(field, tolerance);
}

template amr::Tag tag_by_interpolation_error(amr::In<float, 2>, float);
template amr::Tag tag_by_interpolation_error(amr::In<float, 3>, float);
template amr::Tag tag_by_interpolation_error(amr::In<double, 2>, double);
template amr::Tag tag_by_interpolation_error(amr::In<double, 3>, double);

}  // namespace amrcc_app
