// One case of the benchmarks on a GPU. tools/bundle/run runs them all.
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <span>
#include <string_view>
#include <vector>

#include <amr/mesh.hpp>

#include "cases.hpp"
#include "device/cuda/driver.hpp"
#include "gpu/races.hpp"

namespace bench::gpu {
namespace {

constexpr const char* usage = R"(Usage: gpu_benchmarks [--brief] [--alone] CASE
  --brief  sizes for the emulator
  --alone  leaves out the flat kernels
The cases are:
  device, copy, uniform-dendrite, adaptive-dendrite
  seven-float, seven-double, box or star, and edges of blocks
  shell CELLS WARM_UP, regrid CELLS WARM_UP, poisson CELLS WARM_UP EDGE
)";

using Numbers = std::span<const int>;

struct Case {
  std::string_view name;
  int numbers;  ///< that follow it, or `any`
  void (*run)(const Effort&, Numbers);
};

constexpr int any = -1;

const std::vector<Case> cases{
    {"device", 0, [](const Effort&, Numbers) { std::puts(cuda::is_hardware() ? "GPU" : "host"); }},
    {"copy", 0, [](const Effort& effort, Numbers) { copy_bandwidth(effort); }},
    {"seven-float", any, seven_point_in_float},
    {"seven-double", any, seven_point_in_double},
    {"box", any, box},
    {"star", any, star},
    {"uniform-dendrite", 0, [](const Effort& effort, Numbers) { uniform_dendrite(effort); }},
    {"adaptive-dendrite", 0, [](const Effort& effort, Numbers) { adaptive_dendrite(effort); }},
    {"shell", 2, [](const Effort&, Numbers given) { peer::shell({given[0], given[1]}); }},
    {"regrid", 2, [](const Effort&, Numbers given) { peer::regrid({given[0], given[1]}); }},
    {"poisson", 3, [](const Effort&, Numbers given) { peer::poisson({given[0], given[1]}, given[2]); }}};

/// Returns false if the words name no case.
bool run_case(std::span<char*> words) {
  const auto takes = [&](std::string_view word) {
    const bool is_next = !words.empty() && words[0] == word;
    if (is_next) words = words.subspan(1);
    return is_next;
  };
  Effort effort = takes("--brief") ? Effort{.cube_log2 = 5, .square_log2 = 7, .steps = 1, .rounds = 1, .is_brief = true}
                                   : Effort{.cube_log2 = 9, .square_log2 = 11, .steps = 20, .rounds = 21};
  effort.is_alone = takes("--alone");
  for (const Case& each : cases) {
    if (!takes(each.name)) continue;
    std::vector<int> numbers;
    for (const std::string_view word : words) {
      int number = 0;
      if (std::from_chars(word.begin(), word.end(), number).ptr != word.end() || number <= 0) return false;
      numbers.push_back(number);
    }
    if (each.numbers == any ? numbers.empty() : each.numbers != std::ssize(numbers)) return false;
    setenv("AMR_DEVICE", amr::device_name(amr::detail::gpu_kind()), 1);
    const amr::Mesh<2> opens_the_device({.blocks = {1, 1}});
    each.run(effort, numbers);
    return true;
  }
  return false;
}

}  // namespace
}  // namespace bench::gpu

int main(int argc, char** argv) try {
  if (bench::gpu::run_case({argv + 1, argv + argc})) return 0;
  std::fputs(bench::gpu::usage, stderr);
  return 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
