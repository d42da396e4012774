#include "back_ends.hpp"

#include <algorithm>
#include <array>

#include "emit/cpu.hpp"
#include "emit/cuda.hpp"
#include "lower/cpu_code.hpp"
#include "lower/cuda_code.hpp"

namespace amrcc {
namespace {

constexpr std::array back_end_table{
    BackEnd{.name = "cpu",
            .option_help = nullptr,
            .suffix = ".amr.cpp",
            .needs_flags_file = false,
            .rewrite = rewrite_for_cpu,
            .emit = emit_cpu},
    BackEnd{.name = "cuda",
            .option_help = "Also write NAME.amr.cu for CUDA, HIP or OpenMP offload, and NAME.amr.flags with its flags",
            .suffix = ".amr.cu",
            .needs_flags_file = true,
            .rewrite = rewrite_for_cuda,
            .emit = emit_cuda},
};

}  // namespace

std::span<const BackEnd> all_back_ends() { return back_end_table; }

const BackEnd& find_back_end(const std::string& name) {
  return *std::ranges::find(back_end_table, name, [](const BackEnd& row) { return std::string(row.name); });
}

}  // namespace amrcc
