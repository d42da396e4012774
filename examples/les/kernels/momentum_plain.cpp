// The velocity's stage on a plain mesh.
#include "les/kernels/momentum.hpp"

namespace les {

template decltype(accelerate<3, true>) accelerate<3, true>;

}  // namespace les
