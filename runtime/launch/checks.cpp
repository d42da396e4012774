#include "launch/checks.hpp"

#include <algorithm>
#include <cmath>

#include "fail.hpp"
#include "field/faults.hpp"

namespace amr::detail {
namespace {

template <class S>
void append_nans(FieldState& field, int component, std::vector<bool>& is_nan) {
  std::vector<S> values(field.plans().storage().size());
  field.mesh()->backend().fetch(field.values().array(component).first, std::as_writable_bytes(std::span(values)));
  for (const S value : values) is_nan.push_back(std::isnan(value));
}

std::vector<bool> find_nans(FieldState& field) {
  std::vector<bool> is_nan;
  if (field.element().integer) return is_nan;
  const auto append = field.element().scalar_bytes == sizeof(float) ? append_nans<float> : append_nans<double>;
  for (int component = 0; component < field.element().components; ++component) append(field, component, is_nan);
  return is_nan;
}

}  // namespace

LaunchChecks::LaunchChecks(const KernelInfo& kernel, std::span<FieldState* const> fields, MeshState& mesh)
    : kernel_(&kernel), fields_(fields), mesh_(&mesh), was_nan_(fields.size()) {
  sync_outputs();
  for (std::size_t field = 0; field < fields.size(); ++field)
    if (kernel.fields[field].access != Access::in) was_nan_[field] = find_nans(*fields[field]);
}

void LaunchChecks::finish() const {
  sync_outputs();
  mesh_->comm().together([&] {
    mesh_->throw_for_fault(kernel_, fields_);
    for (std::size_t field = 0; field < fields_.size(); ++field)
      if (!was_nan_[field].empty()) check_values(field);
  });
}

/// Nodal values that belong to a finer block are replaced, so that a write that is dropped does not count.
void LaunchChecks::sync_outputs() const {
  for (std::size_t field = 0; field < fields_.size(); ++field)
    if (kernel_->fields[field].access != Access::in) fields_[field]->sync_nodes();
}

void LaunchChecks::check_values(std::size_t number) const {
  FieldState& field = *fields_[number];
  const std::vector<bool> is_nan = find_nans(field);
  if (is_nan == was_nan_[number]) return;
  const BlockStorage& storage = field.plans().storage();
  for (std::int64_t region = 0; region < storage.region_count(); ++region) {
    const auto [block, sides, box, view] = storage.region(region, Space::source);
    for (std::int64_t at = 0; at < volume(box.size); ++at)
      for (int component = 0; component < field.element().components; ++component) {
        const std::size_t place = (component * storage.size()) + view.offset + at;
        if (!is_nan[place] || was_nan_[number][place]) continue;
        Index point = box.lower;
        std::int64_t left = at;
        for (int axis = 0; axis < 3; left /= box.size[axis++]) point[axis] += static_cast<int>(left % box.size[axis]);
        fail(kernel_->name, ": it wrote NaN to ",
             field.element().components > 1 ? text("component ", component, " of ") : "", field.label(), ' ',
             whereabouts(field.mesh()->domain(), block->level, point));
      }
  }
}

}  // namespace amr::detail
