#include "device/device.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "device/cpu/cpu.hpp"
#include "device/launcher.hpp"
#include "fail.hpp"

namespace amr::detail {
namespace {

Device device_from_environment() {
  const char* given = std::getenv("AMR_DEVICE");
  std::string name = given != nullptr ? given : "";
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  if (name.empty() || name == "automatic") return Device::automatic;
  if (name == "cpu") return Device::cpu;
  if (name == "cuda") return Device::cuda;
  fail("AMR_DEVICE is '", given, "', but must be automatic, cpu or cuda");
}

}  // namespace

void note_unused_gpu(std::string_view reason) {
  static constinit std::atomic_flag is_said;
  if (!is_said.test_and_set() && rank_on_node() == 0)
    std::fputs(text("amr: running on the CPU although there is a GPU, since ", reason, '\n').c_str(), stderr);
}

Backend& select_backend(Device device) {
  if (device == Device::automatic) device = device_from_environment();
  if (device != Device::cpu && amr_detail_find_gpu != nullptr)
    if (Backend* gpu = amr_detail_find_gpu(device == Device::cuda)) return *gpu;
  if (device == Device::cuda)
    fail("the device 'cuda' was asked for, but this program was built without CUDA. See the CMake option AMR_CUDA");
  if (device == Device::automatic && amr_detail_find_gpu == nullptr && access("/dev/nvidiactl", F_OK) == 0)
    note_unused_gpu("this program was built without CUDA. AMR_DEVICE=cpu silences this");
  // Never destroyed, so that static fields may use it to the end.
  static auto* const cpu = new Cpu;
  return *cpu;
}

}  // namespace amr::detail
