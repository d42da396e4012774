#include "field/faults.hpp"

#include <algorithm>
#include <utility>

#include <amr/detail/watch.hpp>

#include "fail.hpp"
#include "field/field_state.hpp"

namespace amr::detail {
namespace {

std::string in_brackets(const Index& index, int dimensions) {
  return text('(', index[0], ", ", index[1], dimensions == 3 ? text(", ", index[2]) : "", ')');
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

std::string whereabouts(const Domain& domain, int level, const Index& point, const char* how) {
  Index block{};
  for (int axis = 0; axis < 3; ++axis)
    block[axis] = std::min(point[axis] >> domain.edge_log2(axis, level, 0), domain.blocks[axis] - 1);
  return text(how, " point ", in_brackets(point, domain.dimensions), " of level ", level, ", in block ",
              in_brackets(block, domain.dimensions));
}

void MeshState::watch(const KernelInfo& kernel) {
  if (kernel.guarded.empty()) return;
  may_have_fault_ = true;
  if (!watched_.insert(&kernel).second) return;
  for (const FluxUse& flux : kernel.fluxes) watched_.insert(flux.on_faces);
  if (kernel.on_upper_points != nullptr) watched_.insert(kernel.on_upper_points);
}

void MeshState::check_reads(bool waits) {
  if (!waits && backend_->kind() != Device::cpu) return;
  for (MeshState* part : {whole_, whole_->surface()})
    if (part != nullptr && std::exchange(part->may_have_fault_, false))
      comm_->or_abort([&] { part->throw_for_fault(); });
}

void MeshState::throw_for_fault(const KernelInfo* kernel, std::span<FieldState* const> fields) {
  const Fault fault = layout().take_fault(*backend_);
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

}  // namespace amr::detail
