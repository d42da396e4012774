#pragma once

#include "scene.hpp"
#include "subjects.hpp"

namespace property {

/// Applies random operations of every kind to a few fields. It compares only now and then, since a comparison may
/// itself refresh what an operation left stale.
void run_random_sequence(Scene& scene, const Subject& subject, int steps);

/// Launches and swaps of cell fields in an amr::chain.
void run_random_chain(Scene& scene, const Subject& subject, int steps);

}  // namespace property
