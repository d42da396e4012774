#include <cstdio>
#include <cstdlib>
#include <exception>
#include <map>
#include <string>

#include "cases.hpp"

int main(int argc, char** argv) try {
  const std::map<std::string, void (*)()> cases{{"diffusion", bench::diffusion},
                                                {"uniform-dendrite", bench::uniform_dendrite},
                                                {"adaptive-dendrite", bench::adaptive_dendrite},
                                                {"one-pass", bench::one_pass},
                                                {"snapshots", bench::snapshots},
                                                {"planning", bench::planning},
                                                {"poisson", bench::poisson},
                                                {"les", bench::les_kernels},
                                                {"shell", [] { bench::drifting_shells(1); }},
                                                {"two-shells", [] { bench::drifting_shells(2); }},
                                                {"memory-2d", bench::memory_2d},
                                                {"memory-3d", bench::memory_3d}};
  if (argc != 2 || !cases.contains(argv[1])) {
    std::fputs("Runs one benchmark. tools/bench runs them all. The cases are:\n", stderr);
    for (const auto& [name, run] : cases) std::fprintf(stderr, "  %s\n", name.c_str());
    return 2;
  }
  setenv("AMR_DEVICE", "cpu", 1);
  cases.at(argv[1])();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
