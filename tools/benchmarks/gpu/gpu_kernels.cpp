#include <amr/kernel.hpp>

#include "gpu/stencils.hpp"

namespace bench::gpu {

[[amr::kernel]] void diffuse_box(amr::In<double, 3> u, amr::Out<double, 3> next) { next() = Box::apply(u); }

[[amr::kernel]] void diffuse_star(amr::In<double, 3> u, amr::Out<double, 3> next) { next() = Star::apply(u); }

}  // namespace bench::gpu
