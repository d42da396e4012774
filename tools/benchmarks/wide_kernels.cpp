#include <amr/kernel.hpp>

#include "wide_stencils.hpp"

namespace bench {

[[amr::kernel]] void diffuse_far(amr::In<double, 3> u, amr::Out<double, 3> next) { next() = long_star(u); }

[[amr::kernel]] void diffuse_round(amr::In<double, 3> u, amr::Out<double, 3> next) { next() = full_box(u); }

}  // namespace bench
