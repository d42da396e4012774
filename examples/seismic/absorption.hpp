#pragma once

#include <vector>

#include "absorber.amr.hpp"
#include "seismic/refinement.hpp"

namespace seismic {

/// How strongly the layers absorb, from their front to their back.
template <class T>
struct Absorption {
  Absorption(const Settings& settings, const Box& box);

  std::vector<T> table;
  Profiles profiles{};

 private:
  void fill(const Settings& settings, const Box& box, int axis, int level);
};

extern template struct Absorption<float>;
extern template struct Absorption<double>;

}  // namespace seismic
