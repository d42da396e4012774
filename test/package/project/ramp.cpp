#include <amr/kernel.hpp>

[[amr::kernel]] void ramp(amr::Out<int, 2> u, amr::Point<2> p) { u() = p.index(0); }
