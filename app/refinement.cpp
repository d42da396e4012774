#include <fmt/format.h>

#include <cmath>

#include <amr/app/refinement.hpp>

#include "tags.amr.hpp"

namespace amr::app {
namespace {

template <class T, int D>
void tag_field(const Field<T, D>& field, double tolerance) {
  if (std::isnan(tolerance) || tolerance < 0)
    throw Error(fmt::format("tag_by_interpolation_error: the tolerance for field '{}' must be 0 or more, not {}",
                            field.name(), tolerance));
  amrcc_app::tag_by_interpolation_error<T, D>(field, static_cast<T>(tolerance));
}

}  // namespace

void tag_by_interpolation_error(const Field<float, 2>& field, double tolerance) { tag_field(field, tolerance); }
void tag_by_interpolation_error(const Field<float, 3>& field, double tolerance) { tag_field(field, tolerance); }
void tag_by_interpolation_error(const Field<double, 2>& field, double tolerance) { tag_field(field, tolerance); }
void tag_by_interpolation_error(const Field<double, 3>& field, double tolerance) { tag_field(field, tolerance); }

}  // namespace amr::app
