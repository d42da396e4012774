#include <cstdio>
#include <cstdlib>
#include <exception>
#include <functional>
#include <map>
#include <string>

#include "cases.hpp"

int main(int argc, char** argv) try {
  std::map<std::string, std::function<void()>> cases{
      {"diffusion", bench::diffusion},
      {"wide-diffusion", bench::wide_diffusion},
      {"per-cell", bench::peer::per_cell},
      {"peer-shell", [] { bench::peer::shell({256}); }},
      {"peer-regrid", [] { bench::peer::regrid({256}); }},
      {"peer-nested", bench::peer::nested},
      {"peer-subcycled", [] { bench::peer::subcycled(amr::Transfer::high_order); }},
      {"peer-subcycled-constant", [] { bench::peer::subcycled(amr::Transfer::constant); }},
      {"subcycling", bench::peer::subcycling},
      {"uniform-dendrite", bench::uniform_dendrite},
      {"growing-dendrite", bench::growing_dendrite},
      {"launch", bench::launch_time},
      {"serial", bench::serial_share},
      {"one-pass", bench::one_pass},
      {"snapshots", bench::snapshots},
      {"planning", bench::planning},
      {"poisson", bench::poisson},
      {"columns", bench::columns},
      {"particles", bench::particles},
      {"les", bench::les_kernels},
      {"shell", [] { bench::drifting_shells(1); }},
      {"two-shells", [] { bench::drifting_shells(2); }},
      {"memory-2d", bench::memory_2d},
      {"memory-3d", bench::memory_3d},
      {"memory-deep", bench::memory_deep}};
  for (const int edge : {8, 16, 32, 64, 128}) {
    cases["peer-uniform-" + std::to_string(edge)] = [edge] { bench::peer::uniform(edge); };
    cases["peer-particles-" + std::to_string(edge)] = [edge] { bench::peer::particles(edge); };
    cases["peer-poisson-" + std::to_string(edge)] = [edge] { bench::peer::poisson({128}, edge); };
  }
  for (const int edge : {8, 16})
    cases["peer-forest-regrid-" + std::to_string(edge)] = [edge] { bench::peer::forest_regrid(edge); };
  for (const int cubes : {1, 10}) {
    for (const int edge : {4, 16})
      cases["sized-" + std::to_string(cubes) + "-" + std::to_string(edge)] = [=] {
        bench::sized_run(cubes, edge, false);
      };
    cases["sized-" + std::to_string(cubes) + "-forest"] = [=] { bench::sized_run(cubes, 8, true); };
  }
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
