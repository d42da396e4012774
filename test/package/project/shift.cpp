#include <amr/kernel.hpp>

#include "settings.hpp"

[[amr::kernel]] void shift(amr::In<int, 2> u, amr::Out<int, 2> v) { v() = factor * u(SHIFT, 0); }
