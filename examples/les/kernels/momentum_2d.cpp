// The velocity's stage in 2D.
#include "les/kernels/momentum.hpp"

namespace les {

template decltype(accelerate<2, false>) accelerate<2, false>;

}  // namespace les
