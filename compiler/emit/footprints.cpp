#include "emit/footprints.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace amrcc {
namespace {

using amr::detail::Read;

std::string describe(const Footprint& footprint, int dimensions) {
  if (footprint.directions == 0) return "the point";
  std::vector<std::string> ranges;
  for (int axis = 0; axis < dimensions; ++axis)
    if (footprint.lower[axis] < footprint.upper[axis])
      ranges.push_back(fmt::format("{} {}..{}", "xyz"[axis], footprint.lower[axis], footprint.upper[axis]));
  return fmt::format("{}{}", fmt::join(ranges, ", "), has_diagonals(footprint) ? ", with diagonals" : "");
}

std::string describe(const ComponentUse& use, int dimensions) {
  if (use.written) return use.read ? "updates the point" : "writes the point";
  return use.read ? "reads " + describe(*use.read, dimensions) : "unused";
}

}  // namespace

std::vector<Read> component_groups(const Parameter& field) {
  std::vector<Read> reads;
  for (int component = 0; component < std::ssize(field.components); ++component) {
    const auto& footprint = field.components[component].read;
    if (!footprint) continue;
    if (!reads.empty() && reads.back().footprint == *footprint && reads.back().first + reads.back().count == component)
      ++reads.back().count;
    else
      reads.push_back({component, 1, *footprint});
  }
  return reads;
}

std::vector<Read> reads_of(const Parameter& field) {
  std::vector<Read> reads = component_groups(field);
  if (amr::detail::extent(reads).directions == 0) reads.clear();
  return reads;
}

Traffic traffic_of(const Function& function) {
  Traffic traffic;
  for (const Parameter& field : function.parameters)
    for (const ComponentUse& use : field.components) {
      traffic.read += use.read ? field.size : 0;
      traffic.written += use.written ? field.size : 0;
      traffic.arrays += use.read || use.written ? 1 : 0;
    }
  if (is_transfer(function.role))
    traffic.written = function.parameters.front().size * function.parameters.front().components.size();
  if (function.form == Form::plain) traffic.written += function.result_numbers * function.result_number_bytes;
  return traffic;
}

std::string spell(const Footprint& footprint) {
  return fmt::format("{{{{{}}}, {{{}}}, 0{:09o}}}", fmt::join(footprint.lower, ", "), fmt::join(footprint.upper, ", "),
                     footprint.directions);
}

void emit_footprint_comment(SourceWriter& out, const Function& function) {
  out.line("// {}", function.full_name);
  for (const Parameter& field : function.parameters) {
    const auto text = [&](std::size_t component) { return describe(field.components[component], function.dimensions); };
    const std::size_t count = field.components.size();
    for (std::size_t first = 0, last = 0; first < count; first = ++last) {
      while (last + 1 < count && text(last + 1) == text(first)) ++last;
      const std::string range = first == last ? fmt::format("[{}]", first) : fmt::format("[{}..{}]", first, last);
      out.line("//   {}{}: {}", field.name, last - first + 1 == count ? "" : range, text(first));
    }
  }
}

std::string layout_assertion(const Parameter& parameter, const std::string& type) {
  return fmt::format("static_assert(sizeof({0}) == {1} && alignof({0}) == {2}, \"amrcc saw another layout\");", type,
                     parameter.size, parameter.alignment);
}

}  // namespace amrcc
