#include <string>

#include <amr/detail/cuda/api.hpp>

#include "api/self_test.hpp"
#include "device/cuda/driver.hpp"
#include "device/cuda/gpu.hpp"
#include "fail.hpp"

extern "C" amr::Device amr_detail_gpu_kind() { return amr::detail::cuda::platform; }

extern "C" amr::detail::Backend* amr_detail_find_gpu(bool required) {
  using namespace amr::detail;
  if (!required && !cuda::is_hardware()) return nullptr;
  // Never destroyed, so that static fields may use them to the end.
  static const auto* const missing = new cuda::Lack(cuda::open_device());
  static auto* const gpu = new Gpu;
  if (required && !missing->text.empty())
    fail("the device '", device_name(cuda::platform), "' was asked for, but ", platform_of(cuda::platform).name,
         " cannot start: ", missing->text);
  if (required) return gpu;

  static const auto* const objection = new std::string(missing->text.empty() ? self_test(*gpu) : missing->text);
  if (objection->empty()) return gpu;
  if (missing->has_gpu) note_unused_gpu(*objection);
  return nullptr;
}
