#pragma once

#include <string>

#include <amr/version.hpp>

namespace amrcc {

/// As in "1.2.3".
inline std::string version_text() {
  return std::to_string(AMR_VERSION / 10000) + '.' + std::to_string(AMR_VERSION / 100 % 100) + '.' +
         std::to_string(AMR_VERSION % 100);
}

}  // namespace amrcc
