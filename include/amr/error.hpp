#pragma once

#include <stdexcept>

namespace amr {

/// Thrown when the library is misused, and when memory runs out. The call that throws has changed nothing, with the
/// exceptions that the manual names, such as a kernel that reads out of range.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace amr
