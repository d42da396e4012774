#include "device/openmp/target.hpp"

namespace amr::detail::cuda {

constinit const bool offloads_to_gpu = AMR_DETAIL_OFFLOADS_TO_GPU;

void fill_on_device(void* memory, int value, std::size_t bytes, int device) {
  auto* first = static_cast<unsigned char*>(memory);
  if (offloads_to_gpu) {
#pragma omp target teams distribute parallel for device(device) is_device_ptr(first)
    for (std::size_t at = 0; at < bytes; ++at) first[at] = value;
  } else {
#pragma omp target device(device) is_device_ptr(first)
    for (std::size_t at = 0; at < bytes; ++at) first[at] = value;
  }
}

}  // namespace amr::detail::cuda
