#include "emit/report.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

#include "emit/footprints.hpp"

namespace amrcc {
namespace {

using amr::detail::Index;

/// The planes along z stand side by side, each with x to the right and y upwards.
std::string picture(const std::set<Index>& offsets, int dimensions) {
  Index lower{};
  Index upper{};
  for (const Index& offset : offsets)
    for (int axis = 0; axis < 3; ++axis) {
      lower[axis] = std::min(lower[axis], offset[axis]);
      upper[axis] = std::max(upper[axis], offset[axis]);
    }
  const int width = std::max(2 * (upper[0] - lower[0] + 1), 7) + 2;
  std::string text;
  const auto add_line = [&](const auto& part_in_plane) {
    std::string line = "    ";
    for (int z = lower[2]; z <= upper[2]; ++z) line += fmt::format("{:{}}", part_in_plane(z), width);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  };
  if (dimensions == 3) add_line([](int z) { return fmt::format("z = {}", z); });
  for (int y = upper[1]; y >= lower[1]; --y)
    add_line([&](int z) {
      std::string row;
      for (int x = lower[0]; x <= upper[0]; ++x) {
        const bool is_read = offsets.contains({x, y, z});
        row += Index{x, y, z} == Index{} ? (is_read ? "@ " : "o ") : (is_read ? "# " : ". ");
      }
      return row;
    });
  return text;
}

std::string use_text(const ComponentUse& use, int dimensions) {
  if (use.written) return use.read ? "updates the point\n" : "writes the point\n";
  if (!use.read) return "unused\n";
  if (use.read->directions == 0) return "reads the point\n";
  return fmt::format("reads {} point{}\n{}", use.offsets.size(), use.offsets.size() == 1 ? "" : "s",
                     picture(use.offsets, dimensions));
}

/// Neighbouring components that are used alike share an entry.
std::string field_text(const Parameter& field, int dimensions) {
  std::string text;
  const std::size_t count = field.components.size();
  for (std::size_t first = 0, last = 0; first < count; first = ++last) {
    const std::string use = use_text(field.components[first], dimensions);
    while (last + 1 < count && use_text(field.components[last + 1], dimensions) == use) ++last;
    const std::string range = first == last ? fmt::format("[{}]", first) : fmt::format("[{}..{}]", first, last);
    text += fmt::format("  {}{}: {}", field.name, last - first + 1 == count ? "" : range, use);
  }
  return text;
}

std::string cost_text(const Function& function) {
  const auto [read, written, arrays] = traffic_of(function);
  return fmt::format("  per point: {} bytes read, {} written, {}{} flop{}\n", read, written,
                     function.flops_may_be_more ? "at least " : "", function.flops, function.flops == 1 ? "" : "s");
}

}  // namespace

std::string emit_report(const KernelFile& file) {
  std::string text;
  for (const Function& function : file.functions) {
    text += fmt::format("{}{} ({}D)\n", text.empty() ? "" : "\n", function.full_name, function.dimensions);
    if (function.particle() != nullptr) {
      for (const Parameter& parameter : function.parameters)
        if (const char* use = use_on_particles(parameter)) text += fmt::format("  {}: {}\n", parameter.name, use);
      continue;
    }
    for (const Parameter& parameter : function.parameters) text += field_text(parameter, parameter.dimensions);
    for (const Stage& stage : function.stages)
      text += fmt::format("  {}: computed once for each {}\n", stage.name,
                          stage.flux_axis < 0 ? "point" : fmt::format("face along {}", "xyz"[stage.flux_axis]));
    text += cost_text(function);
    text += function.obstacles.empty() ? "  nothing blocks vectorisation\n" : "  vectorisation is blocked by:\n";
    for (const auto& [path, line, cause] : function.obstacles)
      text += fmt::format("    {}:{}: {}\n", path, line, cause);
  }
  return text;
}

}  // namespace amrcc
