// Where generated code enters the runtime. A call is checked, and then runs or is held back by a chain.
#include <limits>
#include <span>

#include <amr/detail/launch.hpp>

#include "fail.hpp"
#include "launch/chain.hpp"
#include "launch/execute.hpp"

namespace amr::detail {
namespace {

void check_mesh(const KernelInfo& kernel, const FieldState& a, const FieldState& b) {
  if (a.mesh() != b.mesh()) fail(kernel.name, ": fields '", a.name(), "' and '", b.name(), "' are on different meshes");
}

void check_fields(const KernelInfo& kernel, Fields fields) {
  for (std::size_t a = 0; a < fields.size(); ++a) {
    check_mesh(kernel, *fields[0], *fields[a]);
    for (std::size_t b = kernel.sweeps && a + 1 == fields.size() ? 1 : 0; b < a; ++b)
      if (fields[a] == fields[b] && (writes(kernel.fields[a]) || writes(kernel.fields[b])))
        fail(kernel.name, ": ", fields[a]->label(), " is passed twice, but the kernel writes it. ",
             "Write to a second field, and swap them");
    if (!kernel.fluxes.empty() && writes(kernel.fields[a]) && fields[a]->scheme().nodal != 0)
      fail(kernel.name, ": it uses an [[amr::flux]], so it updates cells, but ", fields[a]->label(),
           " holds nodal values");
  }
}

void check_region(const KernelInfo& kernel, Fields fields, const RegionState* region) {
  for (const FieldState* field : fields) {
    if (region != nullptr && field->mesh() != region->mesh())
      fail(kernel.name, ": the region and ", field->label(), " are on different meshes");
    if (field->covers(region)) continue;
    if (region != nullptr) fail(kernel.name, ": the region has blocks that ", field->label(), " does not hold");
    fail(kernel.name, ": ", field->label(),
         " is confined to a region. Pass that, or a part of it, as the first argument");
  }
  if (region != nullptr && region->size() == 0 &&
      (kernel.reduction == Reduction::min || kernel.reduction == Reduction::max))
    fail(kernel.name, ": the region is empty, so it has no ",
         kernel.reduction == Reduction::min ? "minimum" : "maximum");
}

/// Makes ranks compare the values, as they are at the call.
void note_arguments(const KernelInfo& kernel, std::span<const void* const> arguments, Comm& comm) {
  if (comm.is_alone() || arguments.empty() || ranks_may_differ()) return;
  Signature signature;
  for (std::size_t number = 0; number < arguments.size(); ++number) {
    const auto& [bytes, entry_bytes, values] = kernel.arguments[number].size;
    const TableView table =
        entry_bytes > 0 ? *static_cast<const TableView*>(arguments[number]) : TableView{arguments[number], 1};
    const std::span all(static_cast<const std::byte*>(table.values),
                        table.size * (entry_bytes > 0 ? entry_bytes : bytes));
    signature.add(table.size);
    if (values.size() == 1 && values[0].count == entry_bytes && values[0].mask == 0xff) {
      signature.add_bytes(all);
      continue;
    }
    for (std::size_t entry = 0; entry < static_cast<std::size_t>(table.size); ++entry)
      for (const auto& [first, count, mask] : values)
        signature.add_bytes(all.subspan((entry * entry_bytes) + first, count), mask);
  }
  comm.begin(kernel.name, signature.value());
}

}  // namespace

TableView view_of_table(const void* values, std::size_t size, const char* kernel) {
  if (size > std::numeric_limits<int>::max())
    fail(kernel, ": a table has ", size, " entries, but must have under 2^31");
  return {values, static_cast<int>(size)};
}

void launch(const KernelInfo& kernel, const Call& call, void* result) {
  const Fields fields(call.fields.begin(), call.fields.size());
  check_fields(kernel, fields);
  check_region(kernel, fields, call.region);
  MeshState& mesh = call.region != nullptr ? *call.region->mesh() : (fields.empty() ? *call.mesh : *fields[0]->mesh());
  note_arguments(kernel, call.arguments, mesh.comm());
  if (hold_launch(kernel, fields, call.arguments, call.region != nullptr)) return;
  join_chain(mesh);
  run_launch(kernel, mesh, call, result);
}

void launch_on_boundary(const KernelInfo& kernel, const BoundaryTarget& target, const Call& call) {
  run_held_calls();
  for (const FieldState* read : call.fields) check_mesh(kernel, *target.field, *read);
  note_arguments(kernel, call.arguments, target.field->mesh()->comm());
  run_launch_on_boundary(kernel, target, call);
}

}  // namespace amr::detail
