#pragma once

#include <cstddef>

namespace amr::detail {

/// What this process can still use. Linux grants more than that, and kills the process when the pages are touched.
std::size_t available_host_bytes();

/// Whether `bytes` more fit. Small requests pass unasked, since asking costs more than they do.
inline bool fits_in_host(double bytes) {
  return bytes < 0x1p25 || bytes <= static_cast<double>(available_host_bytes());
}

}  // namespace amr::detail
