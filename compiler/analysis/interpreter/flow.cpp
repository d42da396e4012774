#include "analysis/interpreter/flow.hpp"

#include <algorithm>

namespace amrcc {

Flow combined(Flow a, const Flow& b) {
  constexpr std::size_t most_paths = 64;
  a.uses |= b.uses;
  a.factors &= b.factors;
  for (const Flow::Path& path : b.paths) {
    // A path through more arguments than another from the same source tells nothing new.
    const auto leads_within = [](const Flow::Path& inner, const Flow::Path& outer) {
      return inner.source == outer.source && (inner.through & ~outer.through) == 0;
    };
    if (std::ranges::any_of(a.paths, [&](const Flow::Path& known) { return leads_within(known, path); })) continue;
    std::erase_if(a.paths, [&](const Flow::Path& known) { return leads_within(path, known); });
    if (a.paths.size() < most_paths) a.paths.insert(std::ranges::upper_bound(a.paths, path), path);
  }
  return a;
}

Flow product(const Flow& a, const Flow& b) {
  const auto times = [](Flow value, const Flow& factor) {
    for (Flow::Path& path : value.paths) path.through |= factor.uses;
    return value;
  };
  Flow result = combined(combined({}, times(a, b)), times(b, a));
  result.factors = a.factors | b.factors;
  return result;
}

Flow quotient(const Flow& a, const Flow& b) {
  Flow result = product(a, b);
  result.factors = a.factors & ~b.uses;
  return result;
}

}  // namespace amrcc
