// Stops a program with a message, before it meets an instruction that this CPU does not have.
#pragma once

#include <cstdio>
#include <cstdlib>

#ifdef __x86_64__

#define AMR_DETAIL_REQUIRE(name) missing = __builtin_cpu_supports(name) ? missing : (name)

namespace amr::detail::cpu {

/// It runs before any static object is made, and itself keeps to the instructions of every x86-64.
[[gnu::constructor(101), gnu::target("no-avx,no-bmi,no-bmi2")]] static void require_instruction_sets() {
  __builtin_cpu_init();
  const char* missing = nullptr;
#ifdef __SSE4_2__
  AMR_DETAIL_REQUIRE("sse4.2");
#endif
#ifdef __AVX__
  AMR_DETAIL_REQUIRE("avx");
#endif
#ifdef __FMA__
  AMR_DETAIL_REQUIRE("fma");
#endif
#ifdef __AVX2__
  AMR_DETAIL_REQUIRE("avx2");
#endif
#ifdef __BMI__
  AMR_DETAIL_REQUIRE("bmi");
#endif
#ifdef __BMI2__
  AMR_DETAIL_REQUIRE("bmi2");
#endif
#ifdef __GFNI__
  AMR_DETAIL_REQUIRE("gfni");
#endif
#ifdef __AVX512F__
  AMR_DETAIL_REQUIRE("avx512f");
#endif
#ifdef __AVX512DQ__
  AMR_DETAIL_REQUIRE("avx512dq");
#endif
#ifdef __AVX512BW__
  AMR_DETAIL_REQUIRE("avx512bw");
#endif
#ifdef __AVX512VL__
  AMR_DETAIL_REQUIRE("avx512vl");
#endif
#ifdef __AVX512CD__
  AMR_DETAIL_REQUIRE("avx512cd");
#endif
#ifdef __AVX512VBMI__
  AMR_DETAIL_REQUIRE("avx512vbmi");
#endif
#ifdef __AVX512VBMI2__
  AMR_DETAIL_REQUIRE("avx512vbmi2");
#endif
#ifdef __AVX512VNNI__
  AMR_DETAIL_REQUIRE("avx512vnni");
#endif
#ifdef __AVX512VPOPCNTDQ__
  AMR_DETAIL_REQUIRE("avx512vpopcntdq");
#endif
  if (missing == nullptr) return;
  std::fprintf(stderr,
               "error: this program's kernels were built for a CPU with %s, which this one lacks. Build it on this "
               "kind of CPU, or for all with PORTABLE in amr_add_kernels and -DAMR_PORTABLE=ON for amrcc itself\n",
               missing);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace amr::detail::cpu

#undef AMR_DETAIL_REQUIRE

#endif
