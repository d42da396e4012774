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
  if (name.empty()) return Device::automatic;
  for (const Device device : {Device::automatic, Device::cpu, Device::cuda, Device::hip, Device::openmp})
    if (name == device_name(device)) return device;
  fail("AMR_DEVICE is '", given, "', but must be automatic, cpu, cuda, hip or openmp");
}

}  // namespace

Platform platform_of(Device device) {
  if (device == Device::hip) return {"HIP", "AMR_HIP"};
  return device == Device::openmp ? Platform{"OpenMP offload", "AMR_OFFLOAD"} : Platform{"CUDA", "AMR_CUDA"};
}

Device gpu_kind() { return amr_detail_gpu_kind != nullptr ? amr_detail_gpu_kind() : Device::cpu; }

void note_unused_gpu(std::string_view reason) {
  static constinit std::atomic_flag is_said;
  if (!is_said.test_and_set() && rank_on_node() == 0)
    std::fputs(text("amr: running on the CPU although there is a GPU, since ", reason, '\n').c_str(), stderr);
}

Backend& select_backend(Device device) {
  if (device == Device::automatic) device = device_from_environment();
  const bool is_required = device != Device::automatic && device != Device::cpu;
  if (is_required && device != gpu_kind())
    fail("the device '", device_name(device), "' was asked for, but this program was built without ",
         platform_of(device).name, ". See the CMake option ", platform_of(device).option);
  if (device != Device::cpu && amr_detail_find_gpu != nullptr)
    if (Backend* gpu = amr_detail_find_gpu(is_required)) return *gpu;
  for (const auto& [kind, driver] : {std::pair{Device::cuda, "/dev/nvidiactl"}, {Device::hip, "/dev/kfd"}})
    if (device == Device::automatic && gpu_kind() != kind && access(driver, F_OK) == 0)
      note_unused_gpu(
          text("this program was built without ", platform_of(kind).name, ". AMR_DEVICE=cpu silences this"));
  // Never destroyed, so that static fields may use it to the end.
  static auto* const cpu = new Cpu;
  return *cpu;
}

}  // namespace amr::detail
