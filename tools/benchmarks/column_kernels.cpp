// Implicit vertical diffusion, and a vertical sum.
#include <amr/kernel.hpp>

#include "thomas.hpp"

namespace bench {

using In = amr::In<double, 3>;
using InOut = amr::InOut<double, 3>;

[[amr::upward]] void eliminate(Row& below, In conductance, InOut u, amr::Out<double, 3> factor) {
  below = eliminated(below, conductance(), conductance(0, 0, 1), u());
  factor() = below.factor;
  u() = below.value;
}

[[amr::downward]] void substitute(double& above, In factor, InOut u) { above = u() += factor() * above; }

[[amr::upward]] void add_up(double& below, In u, amr::Out<double, 2> sum) { sum() = below += u(); }

}  // namespace bench
