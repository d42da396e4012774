// Where generated code enters the runtime. A call is checked, and then runs.
#include "launch/launch.hpp"

#include <limits>
#include <span>

#include <amr/detail/launch.hpp>

#include "fail.hpp"
#include "launch/chain.hpp"
#include "launch/execute.hpp"

namespace amr::detail {
namespace {

/// The mesh on which a kernel must run to take field `number`.
MeshState& mesh_for(const KernelInfo& kernel, Fields fields, std::size_t number) {
  MeshState& own = *fields[number]->mesh();
  if (!kernel.fields[number].on_surface) return own;
  if (&own.whole() == &own)
    fail(kernel.name, ": it runs in 3D, so the 2D ", fields[number]->label(),
         " must lie on the surface of a layered mesh. Make it from mesh.surface()");
  return own.whole();
}

void check_mesh(const KernelInfo& kernel, const FieldState& other, const MeshState& mesh, Fields fields) {
  for (std::size_t number = 0; number < fields.size(); ++number)
    if (&mesh_for(kernel, fields, number) != &mesh)
      fail(kernel.name, ": fields '", other.name(), "' and '", fields[number]->name(), "' are on different meshes");
}

/// The top of a column runs in a launch of its own, where an InOut on the surface is known only if it has a point
/// there.
void check_tops(const KernelInfo& kernel, Fields fields) {
  const Axes written = written_centrings(kernel, fields);
  for (std::size_t number = 0; has(written, 2) && number < fields.size(); ++number)
    if (const FieldUse& use = kernel.fields[number];
        use.on_surface && use.access == Access::in_out && !is_subset(written & 3U, fields[number]->scheme().nodal))
      fail(kernel.name, ": it writes points on the tops and on the sides of cells, but its amr::InOut ",
           fields[number]->label(), " has no points on those sides. Carry the value, and write it to an amr::Out");
}

void check_fields(const KernelInfo& kernel, Fields fields) {
  if (!fields.empty()) check_mesh(kernel, *fields[0], mesh_for(kernel, fields, 0), fields);
  if (kernel.march != March::none) check_tops(kernel, fields);
  for (std::size_t a = 0; a < fields.size(); ++a) {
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
  for (std::size_t number = 0; const FieldState* field : fields) {
    if (region != nullptr && &mesh_for(kernel, fields, number++) != region->mesh().get())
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

void start_launch(const KernelInfo& kernel, MeshState& mesh, const Invocation& call, void* result) {
  note_arguments(kernel, call.arguments, mesh.comm());
  join_chain(mesh);
  run_launch(kernel, mesh, call, result);
}

}  // namespace

void note_arguments(const KernelInfo& kernel, std::span<const void* const> arguments, Comm& comm) {
  if (comm.is_alone() || arguments.empty() || ranks_may_differ()) return;
  Signature signature;
  for (std::size_t number = 0; number < arguments.size(); ++number) {
    const auto& [bytes, entry_bytes, values] = kernel.arguments[number];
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

TableView view_of_table(const void* values, std::size_t size, const char* kernel) {
  if (size > std::numeric_limits<int>::max())
    fail(kernel, ": a table has ", size, " entries, but must have under 2^31");
  return {values, static_cast<int>(size)};
}

void launch(const KernelInfo& kernel, const Call& call, void* result) {
  const Fields fields = call.fields;
  check_fields(kernel, fields);
  check_region(kernel, fields, call.region);
  MeshState& mesh =
      call.region != nullptr ? *call.region->mesh() : (fields.empty() ? *call.mesh : mesh_for(kernel, fields, 0));
  if (kernel.march != March::none && mesh.surface() == nullptr)
    fail(kernel.name, ": it runs through columns, so it needs a mesh with layers");
  if (Recording* recording = Recording::open())
    return recording->add_launch(kernel, mesh, fields, call.arguments, call.region);
  start_launch(kernel, mesh, {fields, call.arguments, call.region}, result);
}

void launch_recorded(const Action& launch, const Coupling& coupling) {
  start_launch(*launch.kernel, *launch.mesh, {launch.fields, launch.arguments, launch.region, coupling}, nullptr);
}

void launch_on_boundary(const KernelInfo& kernel, const BoundaryTarget& target, const Call& call) {
  if (is_in_subcycle) refuse_in_subcycle(text("the boundary function ", kernel.name).c_str());
  check_mesh(kernel, *target.field, *target.field->mesh(), call.fields);
  note_arguments(kernel, call.arguments, target.field->mesh()->comm());
  run_launch_on_boundary(kernel, target, call);
}

}  // namespace amr::detail
