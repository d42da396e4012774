// With AMR_PROFILE=1, the time of each kind of work is printed when the program ends.
#pragma once

#include <chrono>
#include <cstdint>

#include "device/device.hpp"

namespace amr::detail {

/// Times its own life. It waits for the device at both ends, unless there is no profile.
class Timed {
 public:
  /// `work` counts as a call, and `early_work` belongs to the same one.
  enum class Part : std::uint8_t { work, early_work, halos };

  /// `name` is a row of the table, and must last to the end of the program.
  Timed(Backend& backend, const char* name, Part part = Part::work, std::int64_t points = 0, int bytes_per_point = 0);
  Timed(const Timed&) = delete;
  Timed& operator=(const Timed&) = delete;
  Timed(Timed&&) = delete;
  Timed& operator=(Timed&&) = delete;
  /// It throws what the device reports, unless an exception is already on its way.
  ~Timed() noexcept(false);  // NOLINT(bugprone-exception-escape)

  /// Adds to the row how the kernel has just run.
  void note_way(const KernelInfo& kernel) const;

 private:
  Backend* backend_ = nullptr;  ///< null if there is no profile
  const char* name_;
  Part part_;
  std::int64_t points_;
  int bytes_per_point_;
  int exceptions_ = 0;
  std::chrono::steady_clock::time_point start_;
};

}  // namespace amr::detail
