#include <stdexcept>

#include "les/radiation/rrtm.hpp"

namespace les {

const bool has_rrtm = false;

LongWaves rrtm_long_wave(const AirColumn& /*column*/, const Gases& /*gases*/) {
  throw std::logic_error("les was built without RTE-RRTMGP");
}

}  // namespace les
