// The Hilbert curve through the smallest cube of 2^k roots that holds the mesh. It goes on inside each split node.
#pragma once

#include <vector>

#include "mesh/forest.hpp"

namespace amr::detail {

/// A place on the curve, counted in the smallest blocks that the mesh may have.
using CurveKey = Int128;

struct CurveRange {
  CurveKey first = 0;
  CurveKey end = CurveKey{1} << 126;
};

/// Where the curve enters the node.
CurveKey key_of(const Domain& domain, const Node& node);

/// Visits the leaves that the curve enters within `range`, in its order. A split node of `last_depth` comes in place of
/// its leaves.
void follow_curve(const Forest& forest, const CurveRange& range, const Forest::Visit& visit, int last_depth = 32);

std::vector<Leaf> leaves_along_curve(const Forest& forest, const CurveRange& range = {});

}  // namespace amr::detail
