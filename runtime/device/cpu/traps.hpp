// Lets a process outlive a kernel that would end it, as an interpreter must.
#pragma once

#include <functional>

namespace amr::detail {

/// From now on, a division by zero, an abort or a bad address in a point function becomes an error. Elsewhere, those
/// signals do what they did before.
void catch_traps();

/// Whether that has been called.
inline bool traps_are_caught = false;
void run_catching_traps(const std::function<void()>& code);

/// Runs generated code, which has no object with a destructor and so can be left at any point.
template <class Code>
void run_users_code(Code code) {
  if (traps_are_caught)
    run_catching_traps(std::cref(code));
  else
    code();
}

/// Throws if such code was left on any thread since the last call.
void throw_if_trapped(const char* who);

}  // namespace amr::detail
