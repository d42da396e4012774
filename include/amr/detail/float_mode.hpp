#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#elif !defined(__aarch64__)
#error "amrcc supports x86-64 and AArch64"
#endif

namespace amr::detail {

/// While it lives, this thread rounds to nearest, traps nothing and flushes subnormals, which slow a diffusing front
/// many times over. The whole mode is set, so that the host's thread computes the same bits as the others.
class KernelFloatMode {
 public:
  KernelFloatMode(const KernelFloatMode&) = delete;
  KernelFloatMode& operator=(const KernelFloatMode&) = delete;
  KernelFloatMode(KernelFloatMode&&) = delete;
  KernelFloatMode& operator=(KernelFloatMode&&) = delete;

#if defined(__x86_64__)
  KernelFloatMode() { _mm_setcsr(masked_exceptions | flush_to_zero | subnormals_are_zero); }
  ~KernelFloatMode() { _mm_setcsr(saved_); }

 private:
  static constexpr unsigned masked_exceptions = 0x1f80;
  static constexpr unsigned flush_to_zero = 0x8000;
  static constexpr unsigned subnormals_are_zero = 0x40;
  unsigned saved_ = _mm_getcsr();
#else
  KernelFloatMode() {
    asm volatile("mrs %0, fpcr; mrs %1, fpsr; msr fpcr, %2" : "=&r"(control_), "=&r"(status_) : "r"(flush) : "memory");
  }
  ~KernelFloatMode() { asm volatile("msr fpcr, %0; msr fpsr, %1" : : "r"(control_), "r"(status_) : "memory"); }

 private:
  static constexpr std::uint64_t flush = 1 << 24;
  std::uint64_t control_ = 0;
  std::uint64_t status_ = 0;
#endif
};

}  // namespace amr::detail
