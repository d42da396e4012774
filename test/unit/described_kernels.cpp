// A function whose description kernel_info_test.cpp reads.
#include <amr/kernel.hpp>

namespace described {

[[amr::restrict]] double lowest(amr::In<double, 2> fine) { return fine(0, 0); }

}  // namespace described
