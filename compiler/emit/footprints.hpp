// What every emitter says about a function's fields and arguments.
#pragma once

#include <string>
#include <vector>

#include "description.hpp"
#include "emit/text.hpp"

namespace amrcc {

/// Groups the components that a function reads by their footprints.
std::vector<amr::detail::Read> component_groups(const Parameter& field);
/// The same, but empty if it reads only the point itself.
std::vector<amr::detail::Read> reads_of(const Parameter& field);

/// In bytes a point. Each component counts once, since a neighbour's value comes from the cache.
struct Traffic {
  std::size_t read = 0;
  std::size_t written = 0;
  int arrays = 0;  ///< the components that those come from
};
Traffic traffic_of(const Function& function);

/// As an initialiser.
std::string spell(const Footprint& footprint);

/// Names the function, and says where it reads and writes each field.
void emit_footprint_comment(SourceWriter& out, const Function& function);

/// Asserts that `type` has the size and alignment that amrcc saw, since it crosses to the kernel as bytes.
std::string layout_assertion(const Parameter& parameter, const std::string& type);

}  // namespace amrcc
