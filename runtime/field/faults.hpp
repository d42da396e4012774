// Turns the fault that a guarded read has left on the device into a message.
#pragma once

#include <string>

#include "mesh/domain.hpp"

namespace amr::detail {

/// As in "at point (3, 40) of level 1, in block (0, 2)".
std::string whereabouts(const Domain& domain, int level, const Index& point, const char* how = "at");

}  // namespace amr::detail
