// The velocity's stage in 3D.
#include "les/kernels/momentum.hpp"

namespace les {

template decltype(accelerate<3, false>) accelerate<3, false>;

}  // namespace les
