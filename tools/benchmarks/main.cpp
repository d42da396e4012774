#include <cstdio>
#include <cstdlib>
#include <exception>
#include <map>
#include <string>

#include <CLI/CLI.hpp>

#include "cases.hpp"

int main(int argc, char** argv) try {
  const std::map<std::string, void (*)()> cases{{"diffusion", bench::diffusion},
                                                {"uniform-dendrite", bench::uniform_dendrite},
                                                {"adaptive-dendrite", bench::adaptive_dendrite},
                                                
#ifdef WITH_CUDA
{"gpu", bench::on_gpu}, {"gpu-briefly", bench::on_gpu_briefly},
#endif
{"memory-2d", bench::memory_2d},
                                                {"memory-3d", bench::memory_3d}};
  CLI::App app("Runs one benchmark. tools/bench runs them all.");
  std::string name;
  app.add_option("case", name)->required()->check(CLI::IsMember(cases));
  CLI11_PARSE(app, argc, argv);
  setenv("AMR_DEVICE", "cpu", 1);
  cases.at(name)();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
