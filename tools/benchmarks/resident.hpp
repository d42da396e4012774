#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <string>

namespace bench {

/// Without the pages of the program itself.
inline double resident_bytes() {
  double mapped = 0;
  double resident = 0;
  double of_files = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident >> of_files;
  return (resident - of_files) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

/// A line of /proc/self/status, such as "VmRSS:".
inline double resident_kibibytes(const std::string& name) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != name;) {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes;
}

inline long peak_resident_kibibytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

}  // namespace bench
