#include "analysis/traffic.hpp"

namespace amrcc {

using amr::detail::Read;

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
      if (field.on_surface) continue;  // all layers share it
      traffic.read += use.read ? field.size : 0;
      traffic.written += use.written ? field.size : 0;
      traffic.arrays += use.read || use.written ? 1 : 0;
    }
  if (prolongs_or_restricts(function.role))
    traffic.written = function.parameters.front().size * function.parameters.front().components.size();
  if (function.form == Form::plain) traffic.written += function.result_numbers * function.result_number_bytes;
  return traffic;
}

}  // namespace amrcc
