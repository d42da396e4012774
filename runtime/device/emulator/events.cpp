// CUDA's copies and events. An event has happened once the host has waited, as it surely has on a GPU.
#include <array>
#include <cstdint>

#include "device/emulator/orders.hpp"

namespace amr::detail::cuda {

struct Moment {
  void* time = nullptr;  ///< on the device
  std::int64_t waits_before = 0;
};

// Apart from the copy itself, so that a test can have the linker take that out.
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return stream == nullptr ? cudaErrorInvalidValue : emulated::amr_emulated_copy(to, from, bytes, kind);
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  *event = new Moment;
  return cudaMalloc(&(*event)->time, sizeof(std::int64_t));
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  const cudaError_t status = cudaFree(event->time);
  delete event;
  return status;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t /*stream*/) {
  event->waits_before = emulated::waits_so_far();
  return emulated::order_clock(static_cast<std::int64_t*>(event->time));
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return emulated::waits_so_far() > event->waits_before ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  std::array<std::int64_t, 2> times{};
  for (std::size_t number = 0; cudaEvent_t event : {start, end}) {
    if (const cudaError_t status = cudaEventQuery(event)) return status;
    if (const cudaError_t status =
            emulated::amr_emulated_copy(&times[number++], event->time, sizeof(std::int64_t), cudaMemcpyDeviceToHost))
      return status;
  }
  *milliseconds = static_cast<float>(times[1] - times[0]) / 1e6F;
  return cudaSuccess;
}

}  // namespace amr::detail::cuda
