#include "launch/checks.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include <amr/detail/watch.hpp>

#include "fail.hpp"

namespace amr::detail {
namespace {

template <class S>
void append_nans(FieldState& field, int component, std::vector<bool>& is_nan) {
  std::vector<S> values(field.plans().storage().size());
  field.mesh()->processor().fetch(field.values().array(component).first, std::as_writable_bytes(std::span(values)));
  for (const S value : values) is_nan.push_back(std::isnan(value));
}

std::vector<bool> find_nans(FieldState& field) {
  std::vector<bool> is_nan;
  if (field.element().integer) return is_nan;
  const auto append = field.element().scalar_bytes == sizeof(float) ? append_nans<float> : append_nans<double>;
  for (int component = 0; component < field.element().components; ++component) append(field, component, is_nan);
  return is_nan;
}

std::string in_brackets(const Index& index, int dimensions) {
  return text('(', index[0], ", ", index[1], dimensions == 3 ? text(", ", index[2]) : "", ')');
}

std::string whereabouts(const Domain& domain, int level, const Index& point, const char* how = "at") {
  Index block{};
  for (int axis = 0; axis < 3; ++axis)
    block[axis] = std::min(point[axis] >> domain.edge_log2(axis, level), domain.blocks[axis] - 1);
  return text(how, " point ", in_brackets(point, domain.dimensions), " of level ", level, ", in block ",
              in_brackets(block, domain.dimensions));
}

std::string misuse(const GuardedParameter& parameter, const Fault& fault, int dimensions) {
  if (fault.kind == Fault::index)
    return text("is read at index ", fault.numbers[0], ", but has ", fault.numbers[1], " entries");
  if (fault.kind == Fault::axis) return text("is used with axis ", fault.numbers[0], ", which does not exist");
  if (fault.kind == Fault::offset)
    return text("is read at offset ", in_brackets(fault.numbers, dimensions), ", beyond the stated reach");
  if (parameter.is_table) return "is read at an index that it does not have";
  return parameter.field < 0 ? "is used with an axis that does not exist"
                             : "is read beyond the stated reach, or along an axis that does not exist";
}

}  // namespace

void MeshState::watch(const KernelInfo& kernel) {
  if (kernel.guarded.empty()) return;
  may_have_fault_ = true;
  if (!watched_.insert(&kernel).second) return;
  for (const FluxUse& flux : kernel.fluxes) watched_.insert(flux.on_faces);
  if (kernel.on_upper_points != nullptr) watched_.insert(kernel.on_upper_points);
}

void MeshState::check_reads(bool waits) {
  if (!may_have_fault_ || (!waits && processor_->kind() != Device::cpu)) return;
  may_have_fault_ = false;
  team_->or_abort([&] { throw_for_fault(); });
}

void MeshState::throw_for_fault(const KernelInfo* kernel, std::span<FieldState* const> fields) {
  const Fault fault = layout().take_fault(*processor_);
  if (fault.guard == 0) return;
  const bool is_exact = fault.kind != Fault::somewhere;
  for (const KernelInfo* each : watched_)
    for (const GuardedParameter& parameter : each->guarded)
      if (parameter.tag == fault.guard)
        fail(each->name, ": ",
             each == kernel && parameter.field >= 0 ? fields[parameter.field]->label()
                                                    : text(parameter.is_table ? "table '" : "'", parameter.name, "'"),
             ' ', misuse(parameter, fault, domain().dimensions), ", ",
             whereabouts(domain(), fault.level, fault.point, is_exact ? "at" : "in the row from"),
             is_exact ? "" : ". A CHECKED build names the point and the number");
}

LaunchChecks::LaunchChecks(const KernelInfo& kernel, std::span<FieldState* const> fields, MeshState& mesh)
    : kernel_(&kernel), fields_(fields), mesh_(&mesh), was_nan_(fields.size()) {
  settle_outputs();
  for (std::size_t field = 0; field < fields.size(); ++field)
    if (kernel.fields[field].access != Access::in) was_nan_[field] = find_nans(*fields[field]);
}

void LaunchChecks::finish() const {
  settle_outputs();
  mesh_->team().together([&] {
    mesh_->throw_for_fault(kernel_, fields_);
    for (std::size_t field = 0; field < fields_.size(); ++field)
      if (!was_nan_[field].empty()) check_values(field);
  });
}

/// Samples that belong to a finer block are replaced, so that a write that is dropped does not count.
void LaunchChecks::settle_outputs() const {
  for (std::size_t field = 0; field < fields_.size(); ++field)
    if (kernel_->fields[field].access != Access::in) fields_[field]->settle();
}

void LaunchChecks::check_values(std::size_t number) const {
  FieldState& field = *fields_[number];
  const std::vector<bool> is_nan = find_nans(field);
  if (is_nan == was_nan_[number]) return;
  const BlockStorage& storage = field.plans().storage();
  storage.for_each_region(Space::source, [&](const Block&, Axes, int level, const Box& box, const View& view) {
    for (std::int64_t at = 0; at < volume(box.size); ++at)
      for (int component = 0; component < field.element().components; ++component) {
        const std::size_t place = (component * storage.size()) + view.offset + at;
        if (!is_nan[place] || was_nan_[number][place]) continue;
        Index point = box.lower;
        std::int64_t left = at;
        for (int axis = 0; axis < 3; left /= box.size[axis++]) point[axis] += static_cast<int>(left % box.size[axis]);
        fail(kernel_->name, ": it wrote NaN to ",
             field.element().components > 1 ? text("component ", component, " of ") : "", field.label(), ' ',
             whereabouts(mesh_->domain(), level, point));
      }
  });
}

}  // namespace amr::detail
