#pragma once

#include <stdexcept>

namespace amr {

/// Thrown on misuse and when memory runs out. The call that throws has changed nothing, unless a kernel read out of
/// range.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace amr
