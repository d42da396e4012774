// What every emitter says about a function's fields and arguments.
#pragma once

#include <string>
#include <vector>

#include "analysis/traffic.hpp"
#include "description.hpp"
#include "emit/text.hpp"

namespace amrcc {

/// A line for each field, or for each run of its components, that says what the function does with it.
std::vector<std::string> describe_uses(const Function& function);

/// As in "reads x -1..1, y -1..1".
std::string describe_use(const ComponentUse& use, int dimensions);

/// As in "is sampled". It is null unless the parameter is an amr::Particle, amr::Sample or amr::Deposit.
const char* use_on_particles(const Parameter& parameter);

/// As an initialiser.
std::string spell(const Footprint& footprint);

/// Names the function, and says where it reads and writes each field.
void emit_footprint_comment(SourceWriter& out, const Function& function);

/// Asserts that `type` has the size and alignment that amrcc saw, since it crosses to the kernel as bytes.
std::string layout_assertion(const Parameter& parameter, const std::string& type);

}  // namespace amrcc
