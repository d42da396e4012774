#include "launch/upper_points.hpp"

#include <bit>

#include "device/profile.hpp"

namespace amr::detail {

std::vector<Total> reduce_upper_points(const KernelInfo& kernel, Fields fields, MeshState& mesh, const BlockSet* region,
                                       std::span<const void* const> arguments) {
  if (kernel.on_upper_points == nullptr || !has_nodal_field(fields)) return {};
  std::vector<const UpperSideGroup*> groups;
  std::int64_t points = 0;
  for (const UpperSideGroup& group : mesh.planned().selection(region).upper_side_groups) {
    bool is_unseen = false;
    for (std::size_t number = 0; number < fields.size(); ++number)
      is_unseen |= is_subset(group.sides, fields[number]->scheme().nodal & kernel.unseen_axes[number]);
    if (!is_unseen) continue;
    groups.push_back(&group);
    points += std::ssize(group.blocks.host()) * points_in(*group.grid, group.sides);
  }
  if (groups.empty()) return {};

  Backend& backend = mesh.backend();
  const Timed timed(backend, kernel.name, Timed::Part::halos);
  const Element wide{kernel.result.element.integer, sizeof(std::int64_t), kernel.result.element.components};
  const Values& results = mesh.planned().flux_space(0, wide, points);
  backend.check(*kernel.on_upper_points);
  const Bindings bindings(*kernel.on_upper_points, fields, mesh, groups, results);
  mesh.exchange().run(bindings.jobs());
  if (points == 0) return {};
  backend.run({.kernel = kernel.on_upper_points, .upper_sides = bindings.upper_sides(), .arguments = arguments});

  const std::int64_t stride = results.array().stride;
  std::vector<std::int64_t> terms(((wide.components - 1) * stride) + points);
  backend.fetch(results.array().first, std::as_writable_bytes(std::span(terms)));
  std::vector<Total> totals(wide.components);
  for (int component = 0; component < wide.components; ++component)
    for (const std::int64_t bits : std::span(terms).subspan(component * stride, points))
      totals[component].take({bits, std::bit_cast<double>(bits)}, kernel.reduction, kernel.result, PlainWords{});
  return totals;
}

}  // namespace amr::detail
