// CUDA's runtime interface: the real one, or the emulator's.
#pragma once

#include <cstddef>

#include <amr/detail/cuda/work.hpp>

#ifdef AMR_DETAIL_EMULATE_CUDA
#include <amr/detail/cuda/emulated.hpp>
#else
#include <cuda_runtime.h>
#endif

#ifdef __CUDACC__
// nvcc defines this to register the file's kernels. A static mesh may run one and wait for its result, so no later
// start would do: the priority puts it before every constructor of the user's.
static void __sti____cudaRegisterAll() __attribute__((constructor(200)));
#endif

namespace amr::detail::cuda {

template <class Parameters>
constexpr std::size_t parameter_bytes_of(void (* /*kernel*/)(Parameters)) {
  return sizeof(Parameters);
}

template <auto Kernel>
const void* address_of() {
#ifdef AMR_DETAIL_EMULATE_CUDA
  static constexpr emulated::Call call{emulated::invoke<Kernel>, parameter_bytes_of(Kernel)};
  return &call;
#else
  return reinterpret_cast<const void*>(Kernel);
#endif
}

template <auto Kernel>
constexpr Code code_of() {
  return {address_of<Kernel>, parameter_bytes_of(Kernel)};
}

#ifdef __CUDACC__
/// As much as the launch asked for.
__device__ inline std::byte* shared_memory() {
  extern __shared__ double amr_shared_memory[];
  return reinterpret_cast<std::byte*>(amr_shared_memory);
}
#elif defined(AMR_DETAIL_EMULATE_CUDA)
using emulated::shared_memory;
#endif

}  // namespace amr::detail::cuda
