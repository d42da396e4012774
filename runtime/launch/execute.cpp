#include "launch/execute.hpp"

#include <algorithm>
#include <new>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "device/profile.hpp"
#include "fail.hpp"
#include "launch/checks.hpp"
#include "launch/reduction.hpp"
#include "launch/upper_points.hpp"

namespace amr::detail {
namespace {

using Arguments = std::span<const void* const>;

void begin(const KernelInfo& kernel, Fields fields, MeshState& mesh, const Signature& more = Signature()) {
  mesh.backend().check(kernel);
  mesh.watch(kernel);
  if (mesh.comm().is_alone()) return;
  Signature signature = more;
  for (const FieldState* field : fields) signature.add(field->number());
  mesh.comm().begin(kernel.name, signature.value());
}

/// Turns a lack of memory into an error, and leaves no halo buffer that is marked as filled but is not.
template <class Work>
auto attempt(const KernelInfo& kernel, Fields fields, Work work) {
  try {
    return work();
  } catch (const std::exception& error) {
    for (FieldState* field : fields) field->forget_halo_buffers();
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
  mesh.backend().run({.kernel = &kernel, .upper_sides = bindings.upper_sides(), .arguments = arguments});
}

/// A checked kernel runs one flux at a time, so that a fault names the right parameter.
void run_fine_faces(const KernelInfo& kernel, Fields fields, MeshState& mesh, std::span<const UpperSideWork> faces,
                    Arguments arguments) {
  while (!faces.empty()) {
    const int number = faces.front().flux;
    const std::size_t count = kernel.checked ? std::ranges::count(faces, number, &UpperSideWork::flux) : faces.size();
    mesh.backend().run({.kernel = &kernel, .upper_sides = faces.first(count), .arguments = arguments});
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
            const Coupling& coupling) {
  Backend& backend = mesh.backend();
  const Selection& blocks = mesh.planned().launched(region);
  const std::span<const CellWork> cells = blocks.cell_work;
  bool awaits_messages = false;
  const Bindings bindings = [&] {
    const Timed timed(backend, kernel.name, Timed::Part::halos);
    Bindings made(kernel, fields, mesh, blocks, coupling);
    awaits_messages = mesh.exchange().start(made.jobs());
    if (kernel.fluxes.empty() || made.upper_sides().empty()) return made;
    if (std::exchange(awaits_messages, false)) mesh.exchange().receive();
    if (kernel.checked) mesh.exchange().end();
    run_fine_faces(kernel, fields, mesh, made.upper_sides(), arguments);
    return made;
  }();
  const std::span<const HaloBinding> fluxes = bindings.fluxes();
  const auto all_sides = kernel.fluxes.empty() ? bindings.upper_sides() : std::span<const UpperSideWork>();
  const auto tops = all_sides.last(bindings.top_count());
  const auto upper_sides = all_sides.first(all_sides.size() - tops.size());
  const auto run_tops = [&](March march) {
    if (kernel.march == march && !tops.empty()) backend.run({&kernel, {}, tops, bindings.cells(), fluxes, arguments});
  };

  const std::size_t early = awaits_messages && bindings.may_overlap() ? blocks.inner_runs : 0;
  Outcome outcome;
  if (early > 0) {
    const Timed timed(backend, kernel.name, Timed::Part::early_work);
    outcome = backend.run({&kernel, cells.first(early), {}, bindings.cells(), fluxes, arguments});
  }
  if (awaits_messages) {
    const Timed timed(backend, kernel.name, Timed::Part::halos);
    mesh.exchange().receive();
  }
  const Timed timed(backend, kernel.name, Timed::Part::work, blocks.cells, kernel.bytes_per_point);
  run_tops(March::downward);
  Outcome rest = backend.run({&kernel, cells.subspan(early), upper_sides, bindings.cells(), fluxes, arguments});
  timed.note_way(kernel);
  run_tops(March::upward);
  mesh.exchange().end();
  return early > 0 ? joined(std::move(outcome), rest) : rest;
}

/// Adds the last argument, as `KernelInfo` describes it.
Outcome run_march(const KernelInfo& kernel, Fields fields, MeshState& mesh, const BlockSet* region, Arguments given,
                  const Coupling& coupling) {
  const int top = mesh.domain().layers->count() - (has(written_centrings(kernel, fields), 2) ? 0 : 1);
  const int first = kernel.march == March::upward ? 0 : top;
  std::vector arguments(given.begin(), given.end());
  arguments.push_back(&first);
  return run(kernel, fields, mesh, region, arguments, coupling);
}

void note_writes(const KernelInfo& kernel, Fields fields, const MeshState& mesh, const BlockSet* region) {
  for (std::size_t number = 0; number < fields.size(); ++number)
    if (FieldState& field = *fields[number]; writes(kernel.fields[number]))
      has_boundaries_in_kernels(field, mesh) ? field.changed_within_boundaries() : field.changed(region);
}

void mark_blocks(MeshState& mesh, const BlockSet* region, std::span<const int> tags) {
  for (std::size_t number = 0; const Block& block : mesh.planned().selection(region).blocks.host())
    mesh.mark(block, mark_of_tag(tags[number++]));
}

}  // namespace

void run_launch(const KernelInfo& kernel, MeshState& mesh, const Invocation& call, void* result) {
  const Fields fields = call.fields;
  const BlockSet* region = blocks_of(call.region);
  begin(kernel, fields, mesh, call.region != nullptr ? Signature(call.region->number()) : Signature());
  Outcome outcome = mesh.comm().or_abort([&] {
    std::optional<LaunchChecks> checks;
    if (kernel.checked) checks.emplace(kernel, fields, mesh);
    Outcome own = attempt(kernel, fields, [&] {
      if (kernel.march != March::none) return run_march(kernel, fields, mesh, region, call.arguments, call.coupling);
      const Outcome upper{reduce_upper_points(kernel, fields, mesh, region, call.arguments), {}};
      return joined(run(kernel, fields, mesh, region, call.arguments, call.coupling), upper);
    });
    note_writes(kernel, fields, mesh, region);
    if (checks) checks->finish();
    return own;
  });
  mesh.check_reads(kernel.reduction != Reduction::none);

  if (kernel.reduction == Reduction::tag) {
    mark_blocks(mesh, region, outcome.tags);
  } else if (kernel.reduction != Reduction::none) {
    outcome.totals.resize(kernel.result.element.components);
    combine_totals(mesh.comm(), kernel.reduction, outcome.totals);
    finish_reduction(kernel, outcome.totals, result);
  }
}

void run_launch_on_boundary(const KernelInfo& kernel, const BoundaryTarget& target, const Call& call) {
  const Fields fields = call.fields;
  FieldState& field = *target.field;
  MeshState& mesh = *field.mesh();
  begin(kernel, fields, mesh, Signature(field.number(), target.boundary, target.dirichlet, target.first_component));
  mesh.comm().or_abort([&] {
    const Timed timed(mesh.backend(), kernel.name);
    attempt(kernel, fields, [&] {
      const BoundaryStorage& boundary = field.prepare_boundary(target.boundary);
      run_on_planes(kernel, fields, mesh, call.arguments, boundary.planes(), field.boundary_values(),
                    target.first_component);
      field.set_boundary(target.boundary, {.dirichlet = target.dirichlet, .varies = true}, target.first_component,
                         target.components);
    });
    if (kernel.checked) LaunchChecks(kernel, fields, mesh).finish();
  });
  mesh.check_reads(false);
}

}  // namespace amr::detail
