#pragma once

#include "analysis/facts.hpp"
#include "description.hpp"
#include "frontend/source.hpp"

namespace amrcc {

/// Numbers the functions of the file's stages and fluxes, and opens the body of each with a look for its result:
///
///     double slope(In u, double h) { if (is_staged(0, u)) return result<double>(0, u, u, h); return ...; }
///
/// It also keeps the integer divisors of a flux from being 0 where its call is skipped. Requires the footprints and the
/// uses. Throws a Refusal if the file has too many stages.
void open_stages(const Source& source, const Facts& facts, TokenEdits& edits, KernelFile& file);

}  // namespace amrcc
