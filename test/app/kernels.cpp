#include <array>

#include <amr/app/interpolation_error.hpp>

[[amr::tag]] amr::Tag tag_second_component(amr::In<std::array<double, 2>, 2> q, double tolerance) {
  return amr::app::tag_by_interpolation_error(q, tolerance, 1);
}
