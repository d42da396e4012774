#pragma once

#include <string>

#include "description.hpp"

namespace amrcc {

/// The description as indented text, for a person to read. It leaves out what no pass has filled in yet.
std::string emit_dump(const KernelFile& file);

}  // namespace amrcc
