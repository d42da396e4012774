#include "emit/footprints.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace amrcc {
namespace {

std::string describe(const Footprint& footprint, int dimensions) {
  if (footprint.directions == 0) return "the point";
  std::vector<std::string> ranges;
  for (int axis = 0; axis < dimensions; ++axis)
    if (footprint.lower[axis] < footprint.upper[axis])
      ranges.push_back(fmt::format("{} {}..{}", "xyz"[axis], footprint.lower[axis], footprint.upper[axis]));
  return fmt::format("{}{}", fmt::join(ranges, ", "), has_diagonals(footprint) ? ", with diagonals" : "");
}

}  // namespace

std::string describe_use(const ComponentUse& use, int dimensions) {
  if (use.written) return use.read ? "updates the point" : "writes the point";
  return use.read ? "reads " + describe(*use.read, dimensions) : "unused";
}

const char* use_on_particles(const Parameter& parameter) {
  if (parameter.kind == Parameter::Kind::particle)
    return parameter.is_constant ? "reads the particle" : "changes the particle";
  if (parameter.kind == Parameter::Kind::sample) return "is sampled";
  return parameter.kind == Parameter::Kind::deposit ? "takes deposits" : nullptr;
}

std::string spell(const Footprint& footprint) {
  return fmt::format("{{{{{}}}, {{{}}}, 0{:09o}}}", fmt::join(footprint.lower, ", "), fmt::join(footprint.upper, ", "),
                     footprint.directions);
}

std::vector<std::string> describe_uses(const Function& function) {
  std::vector<std::string> lines;
  for (const Parameter& field : function.parameters) {
    if (const char* use = use_on_particles(field)) lines.push_back(fmt::format("{}: {}", field.name, use));
    const auto text = [&](std::size_t component) {
      return describe_use(field.components[component], function.dimensions);
    };
    const std::size_t count = field.components.size();
    for (std::size_t first = 0, last = 0; first < count; first = ++last) {
      while (last + 1 < count && text(last + 1) == text(first)) ++last;
      const std::string range = first == last ? fmt::format("[{}]", first) : fmt::format("[{}..{}]", first, last);
      lines.push_back(fmt::format("{}{}: {}", field.name, last - first + 1 == count ? "" : range, text(first)));
    }
  }
  return lines;
}

void emit_footprint_comment(SourceWriter& out, const Function& function) {
  out.line("// {}", function.full_name);
  for (const std::string& line : describe_uses(function)) out.line("//   {}", line);
}

std::string layout_assertion(const Parameter& parameter, const std::string& type) {
  return fmt::format(
      "static_assert(sizeof({0}) == {1} && alignof({0}) == {2}, \"this type had another size or alignment for "
      "amrcc\");",
      type, parameter.size, parameter.alignment);
}

}  // namespace amrcc
