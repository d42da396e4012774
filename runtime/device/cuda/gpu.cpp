#include "device/cuda/gpu.hpp"

#include "device/cuda/driver.hpp"
#include "fail.hpp"

extern "C" amr::detail::Processor* amr_detail_find_gpu(bool required) {
  using namespace amr::detail;
  if (!required && !cuda::is_hardware()) return nullptr;
  // Never destroyed, so that static fields may use them to the end.
  static const auto* const missing = new std::string(cuda::open_device());
  static auto* const gpu = new Gpu;
  if (missing->empty()) return gpu;
  if (required) fail("the device 'cuda' was asked for, but CUDA cannot start: ", *missing);
  return nullptr;
}
