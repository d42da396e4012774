// One call of a kernel: bring what it reads up to date, run it, and note what it wrote.
#include "field/launch.hpp"

#include <algorithm>
#include <limits>
#include <new>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <amr/detail/launch.hpp>

#include "fail.hpp"
#include "field/chain.hpp"
#include "field/checks.hpp"
#include "field/profile.hpp"
#include "field/reduction.hpp"
#include "field/upper_points.hpp"

namespace amr::detail {
namespace {

using Arguments = std::span<const void* const>;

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
    if (!kernel.fluxes.empty() && writes(kernel.fields[a]) && fields[a]->scheme().sampled != 0)
      fail(kernel.name, ": it uses an [[amr::flux]], so it updates cells, but ", fields[a]->label(), " holds samples");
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

void begin(const KernelInfo& kernel, Fields fields, MeshState& mesh, const Signature& more = Signature()) {
  mesh.processor().check(kernel);
  mesh.watch(kernel);
  if (mesh.team().is_alone()) return;
  Signature signature = more;
  for (const FieldState* field : fields) signature.add(field->number());
  mesh.team().begin(kernel.name, signature.value());
}

/// Makes ranks compare the values, as they are at the call.
void note_arguments(const KernelInfo& kernel, Arguments arguments, Team& team) {
  if (team.is_alone() || arguments.empty() || ranks_may_differ()) return;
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
  team.begin(kernel.name, signature.value());
}

/// Turns a lack of memory into an error, and leaves no strip that is marked as filled but is not.
template <class Work>
auto attempt(const KernelInfo& kernel, Fields fields, Work work) {
  try {
    return work();
  } catch (const std::exception& error) {
    for (FieldState* field : fields) field->forget_strips();
    if (dynamic_cast<const std::bad_alloc*>(&error) == nullptr) throw;
    const auto* known = dynamic_cast<const OutOfMemory*>(&error);
    fail(kernel.name, ": out of memory for its halos",
         known != nullptr ? ", which need another " + memory_size(static_cast<double>(known->bytes)) : "",
         ". No field has changed");
  }
}

void run_on_planes(const KernelInfo& kernel, Fields fields, MeshState& mesh, Arguments arguments,
                   std::span<const Plane> planes, const Values& results, int first_component) {
  if (planes.empty()) return;
  const Bindings bindings(kernel, fields, mesh, planes, results, first_component);
  mesh.exchange().run(bindings.jobs());
  mesh.processor().run({.kernel = &kernel, .rims = bindings.rims(), .arguments = arguments});
}

/// A checked kernel runs one flux at a time, so that a fault names the right parameter.
void run_fine_faces(const KernelInfo& kernel, Fields fields, MeshState& mesh, std::span<const RimWork> faces,
                    Arguments arguments) {
  while (!faces.empty()) {
    const int number = faces.front().flux;
    const std::size_t count = kernel.checked ? std::ranges::count(faces, number, &RimWork::flux) : faces.size();
    mesh.processor().run({.kernel = &kernel, .rims = faces.first(count), .arguments = arguments});
    faces = faces.subspan(count);
    if (!kernel.checked) continue;
    std::vector<FieldState*> read;
    for (const int field : kernel.fluxes[number].fields) read.push_back(fields[field]);
    LaunchChecks(*kernel.fluxes[number].on_faces, read, mesh).finish();
  }
}

/// The second ran on the blocks after the first's.
Outcome joined(Outcome first, const Outcome& second) {
  first.tags.insert(first.tags.end(), second.tags.begin(), second.tags.end());
  first.totals.resize(std::max(first.totals.size(), second.totals.size()));
  for (std::size_t component = 0; component < second.totals.size(); ++component)
    first.totals[component].merge(second.totals[component]);
  return first;
}

Outcome run(const KernelInfo& kernel, Fields fields, MeshState& mesh, const BlockSet* region, Arguments arguments,
            const Remainder* remainder = nullptr) {
  Processor& processor = mesh.processor();
  const Selection& blocks = mesh.planned().selection(region);
  const auto [cells, inner_runs, cell_count] =
      remainder != nullptr ? *remainder : Remainder{blocks.cell_work, blocks.inner_runs, blocks.cells};
  bool awaits_messages = false;
  const Bindings bindings = [&] {
    const Timed timed(processor, kernel.name, Timed::Part::halos);
    Bindings made(kernel, fields, mesh, blocks);
    awaits_messages = mesh.exchange().start(made.jobs());
    if (kernel.fluxes.empty() || made.rims().empty()) return made;
    if (std::exchange(awaits_messages, false)) mesh.exchange().receive();
    if (kernel.checked) mesh.exchange().end();
    run_fine_faces(kernel, fields, mesh, made.rims(), arguments);
    return made;
  }();
  const std::span<const HaloBinding> fluxes = bindings.fluxes();
  const auto rims = kernel.fluxes.empty() ? bindings.rims() : std::span<const RimWork>();

  const std::size_t early = awaits_messages && bindings.may_overlap() ? inner_runs : 0;
  Outcome outcome;
  if (early > 0) {
    const Timed timed(processor, kernel.name, Timed::Part::early_work);
    outcome = processor.run({&kernel, cells.first(early), {}, bindings.cells(), fluxes, arguments});
  }
  if (awaits_messages) {
    const Timed timed(processor, kernel.name, Timed::Part::halos);
    mesh.exchange().receive();
  }
  const Timed timed(processor, kernel.name, Timed::Part::work, cell_count, kernel.bytes_per_point);
  Outcome rest = processor.run({&kernel, cells.subspan(early), rims, bindings.cells(), fluxes, arguments});
  timed.note_way(kernel);
  mesh.exchange().end();
  return early > 0 ? joined(std::move(outcome), rest) : rest;
}

void note_writes(const KernelInfo& kernel, Fields fields, const BlockSet* region) {
  for (std::size_t number = 0; number < fields.size(); ++number)
    if (FieldState& field = *fields[number]; writes(kernel.fields[number]))
      pins_in_kernel(field) ? field.changed_within_walls() : field.changed(region);
}

void mark_blocks(MeshState& mesh, const BlockSet* region, std::span<const int> tags) {
  // A Mark is a Tag with `none` put in front.
  for (std::size_t number = 0; const Block& block : mesh.planned().selection(region).blocks.host())
    mesh.mark(block.position, static_cast<Mark>(std::clamp(tags[number++], 0, 2) + 1));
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
  note_arguments(kernel, call.arguments, mesh.team());
  if (hold_launch(kernel, fields, call.arguments, call.region != nullptr)) return;
  join_chain(mesh);
  const BlockSet* region = blocks_of(call.region);
  begin(kernel, fields, mesh, call.region != nullptr ? Signature(call.region->number()) : Signature());
  Outcome outcome = mesh.team().or_abort([&] {
    std::optional<LaunchChecks> checks;
    if (kernel.checked) checks.emplace(kernel, fields, mesh);
    Outcome own = attempt(kernel, fields, [&] {
      const Outcome upper{reduce_upper_points(kernel, fields, mesh, region, call.arguments), {}};
      return joined(run(kernel, fields, mesh, region, call.arguments), upper);
    });
    note_writes(kernel, fields, region);
    if (checks) checks->finish();
    return own;
  });
  mesh.check_reads(kernel.reduction != Reduction::none);

  if (kernel.reduction == Reduction::tag) {
    mark_blocks(mesh, region, outcome.tags);
  } else if (kernel.reduction != Reduction::none) {
    outcome.totals.resize(kernel.result.element.components);
    combine_totals(mesh.team(), kernel.reduction, outcome.totals);
    finish_reduction(kernel, outcome.totals, result);
  }
}

void run_held_launch(const KernelInfo& kernel, Fields fields, Arguments arguments, const Remainder* remainder) {
  MeshState& mesh = *fields[0]->mesh();
  begin(kernel, fields, mesh);
  mesh.team().or_abort([&] {
    if (remainder == nullptr || remainder->cells > 0 || !mesh.team().is_alone())
      run(kernel, fields, mesh, nullptr, arguments, remainder);
    note_writes(kernel, fields, nullptr);
  });
}

void run_swap(FieldState& a, FieldState& b) {
  a.mesh()->team().begin("swap", std::min(a.number(), b.number()), std::max(a.number(), b.number()));
  a.mesh()->team().or_abort([&] { a.swap_data(b); });
}

void launch_on_wall(const KernelInfo& kernel, const WallTarget& target, const Call& call) {
  run_held_calls();
  const Fields fields(call.fields.begin(), call.fields.size());
  FieldState& field = *target.field;
  for (const FieldState* read : fields) check_mesh(kernel, field, *read);
  MeshState& mesh = *field.mesh();
  note_arguments(kernel, call.arguments, mesh.team());
  begin(kernel, fields, mesh, Signature(field.number(), target.wall, target.dirichlet, target.first_component));
  mesh.team().or_abort([&] {
    const Timed timed(mesh.processor(), kernel.name);
    attempt(kernel, fields, [&] {
      const WallStorage& wall = field.prepare_wall(target.wall);
      run_on_planes(kernel, fields, mesh, call.arguments, wall.planes(), field.wall_values(), target.first_component);
      field.set_wall(target.wall, {.dirichlet = target.dirichlet, .varies = true}, target.first_component,
                     target.components);
    });
    if (kernel.checked) LaunchChecks(kernel, fields, mesh).finish();
  });
  mesh.check_reads(false);
}

}  // namespace amr::detail
