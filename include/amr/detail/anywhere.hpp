#pragma once

// Marks the library's functions that kernels call. nvcc would accept them unmarked, since they are constexpr, but it
// would then drop in silence whatever in them a GPU cannot do.
#ifdef __CUDACC__
#define AMR_DETAIL_ANYWHERE __host__ __device__
// An accessor is free only where it is inlined. The emulator prefers to compile quickly.
#define AMR_DETAIL_INLINED __attribute__((always_inline))
#else
#define AMR_DETAIL_ANYWHERE
#define AMR_DETAIL_INLINED
#endif

// For nvcc's pass over device code alone.
#ifdef __CUDA_ARCH__
#define AMR_DETAIL_INLINED_LAMBDA __attribute__((always_inline))
#else
#define AMR_DETAIL_INLINED_LAMBDA
#endif
