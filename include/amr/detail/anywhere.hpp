// Which compiler is reading a source for a GPU, and which of its passes this is. The build defines AMR_DETAIL_HIP,
// AMR_DETAIL_OPENMP or AMR_DETAIL_EMULATE_CUDA where the platform is not CUDA's own.
#pragma once

// These are defined in the pass over device code alone. An OpenMP build defines the second itself.
#if defined(__CUDACC__) && defined(__CUDA_ARCH__)
#define AMR_DETAIL_NVCC_ON_DEVICE
#endif
#if defined(AMR_DETAIL_NVCC_ON_DEVICE) || defined(__HIP_DEVICE_COMPILE__)
#define AMR_DETAIL_ON_DEVICE
#endif

// Marks the library's functions that kernels call. nvcc would accept them unmarked, since they are constexpr, but it
// would then drop in silence whatever in them a GPU cannot do.
#if defined(__CUDACC__)
#define AMR_DETAIL_ANYWHERE __host__ __device__
#elif defined(__HIP__)
#define AMR_DETAIL_ANYWHERE __attribute__((host, device))
#else
#define AMR_DETAIL_ANYWHERE
#endif

// An accessor is free only where it is inlined. The emulator and offload to a CPU prefer to compile quickly.
#if defined(__CUDACC__) || defined(__AMDGCN__) || defined(__NVPTX__)
#define AMR_DETAIL_INLINED __attribute__((always_inline))
#else
#define AMR_DETAIL_INLINED
#endif
#if defined(__CUDA_ARCH__) || defined(__AMDGCN__)
#define AMR_DETAIL_INLINED_LAMBDA __attribute__((always_inline))
#else
#define AMR_DETAIL_INLINED_LAMBDA
#endif
