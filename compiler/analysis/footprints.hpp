#pragma once

#include <map>
#include <optional>
#include <vector>

#include <clang/Basic/SourceLocation.h>

#include "description.hpp"
#include "frontend/types.hpp"

namespace clang {
class FunctionDecl;
}

namespace amrcc {

/// For each loop that was run, its greatest number of turns if that is always a small constant, and otherwise 0.
/// Only a loop that is unrolled lets the loop over points around it vectorise.
using UnrollCounts = std::map<clang::SourceLocation, int>;

/// Bounds the offsets at which `declaration` reads each component of each field, following its calls, and finds those
/// that it writes, and its costs. Requires that `function` describes its signature. Throws a Refusal for code that a
/// kernel must not hold.
std::vector<Warning> infer_footprints(const clang::FunctionDecl& declaration, std::optional<int> stated_reach,
                                      Function& function, UnrollCounts& loops);

}  // namespace amrcc
