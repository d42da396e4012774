// What the copy of the user's code needs in order to run on a GPU.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <type_traits>

#include <amr/detail/anywhere.hpp>
#include <amr/detail/cuda/platform.hpp>

#ifdef __CUDACC__
#pragma nv_diag_suppress 2803
// nvcc defines this to register the copies of constants, and names them there, private ones included.
static void __nv_cudaEntityRegisterCallback(void**);
#define AMR_DETAIL_SHOWS_CONSTANTS friend void ::__nv_cudaEntityRegisterCallback(void**);
#else
#define AMR_DETAIL_SHOWS_CONSTANTS
#endif

// A constant that is computed when the program starts is copied to the device, into the bytes `mirror`.
#define AMR_DETAIL_MIRROR_OF(mirror, ...) \
  (*reinterpret_cast<const ::std::remove_reference_t<decltype(__VA_ARGS__)>*>(mirror))
#if defined(AMR_DETAIL_ON_DEVICE)
#define AMR_DETAIL_MIRRORED(mirror, ...) AMR_DETAIL_MIRROR_OF(mirror, __VA_ARGS__)
#elif defined(AMR_DETAIL_EMULATE_CUDA)
#define AMR_DETAIL_MIRRORED(mirror, ...) \
  (::amr::detail::emulated::is_device ? AMR_DETAIL_MIRROR_OF(mirror, __VA_ARGS__) : (__VA_ARGS__))
#else
#define AMR_DETAIL_MIRRORED(mirror, ...) (__VA_ARGS__)
#endif

// Clang takes deduction guides for the host's, unless they stand between these.
#ifdef __HIP__
#define AMR_DETAIL_BEGIN_USER_CODE _Pragma("clang force_cuda_host_device begin")
#define AMR_DETAIL_END_USER_CODE _Pragma("clang force_cuda_host_device end")
#else
#define AMR_DETAIL_BEGIN_USER_CODE
#define AMR_DETAIL_END_USER_CODE
#endif

#ifdef AMR_DETAIL_NVCC_ON_DEVICE
// The standard library calls these from constexpr functions, such as std::copy and std::gcd. nvcc lacks them, and
// would drop the calls in silence.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
__device__ inline int __builtin_memcmp(const void* a, const void* b, std::size_t bytes) {
  for (std::size_t i = 0; i < bytes; ++i)
    if (const int order = static_cast<const unsigned char*>(a)[i] - static_cast<const unsigned char*>(b)[i])
      return order;
  return 0;
}
__device__ inline void* __builtin_memmove(void* to, const void* from, std::size_t bytes) {
  for (std::size_t i = 0; i < bytes; ++i) {
    const std::size_t at = to < from ? i : bytes - 1 - i;
    static_cast<char*>(to)[at] = static_cast<const char*>(from)[at];
  }
  return to;
}
__device__ inline int __builtin_ctz(unsigned bits) { return __ffs(static_cast<int>(bits)) - 1; }
__device__ inline int __builtin_ctzl(unsigned long bits) { return __ffsll(static_cast<long long>(bits)) - 1; }
__device__ inline int __builtin_ctzll(unsigned long long bits) { return __ffsll(static_cast<long long>(bits)) - 1; }
__device__ inline int __builtin_clzl(unsigned long bits) { return __clzll(static_cast<long long>(bits)); }
__device__ inline int __builtin_popcountl(unsigned long bits) { return __popcll(bits); }
}
// NOLINTEND(readability-identifier-naming)
#endif

#if defined(__AMDGCN__) && defined(__HIP__)
// Comparisons of arrays end in this.
extern "C" __device__ __attribute__((weak)) int memcmp(const void* a, const void* b, std::size_t bytes) noexcept {
  for (std::size_t i = 0; i < bytes; ++i)
    if (const int order = static_cast<const unsigned char*>(a)[i] - static_cast<const unsigned char*>(b)[i])
      return order;
  return 0;
}
#endif

namespace amr::detail::cuda {

template <class T>
struct Held {
  T value;
};

template <class T>
constexpr Held<T> hold(const T& value) {
  if constexpr (std::is_array_v<T>)
    return std::bit_cast<Held<T>>(value);
  else
    return {value};
}

#ifdef AMR_DETAIL_OPENMP
// Clang gives a device none of the variables outside functions, but it does give it the arguments of templates.
template <auto Argument>
struct AsArgument {
  static constexpr const auto& value() { return Argument.value; }
};

template <const auto& Constant>
const auto& device_copy() {
  static constexpr auto copy = hold(Constant);
  return copy.value;
}
#else
template <const auto& Constant>
static __device__ constexpr auto device_copy = hold(Constant);
#endif

/// A constant's copy in the device's memory. Unlike `__device__` on its declaration, this serves static members and
/// the library's constants too, and the host's code keeps the original.
template <const auto& Constant>
__host__ __device__ constexpr const auto& on_device() {
#ifdef AMR_DETAIL_OPENMP
  if constexpr (requires { typename AsArgument<hold(Constant)>; })
    return AsArgument<hold(Constant)>::value();
  else
    return __builtin_is_constant_evaluated() ? Constant : device_copy<Constant>();
#else
  [[maybe_unused]] constexpr const auto& copy = device_copy<Constant>.value;
#ifdef AMR_DETAIL_ON_DEVICE
  return copy;
#else
  return Constant;
#endif
#endif
}

/// The same for a template's argument of a class type, whose address nvcc cannot pass to the host's compiler.
template <auto Argument>
__host__ __device__ const auto& argument_on_device() {
  static constexpr auto copy = Argument;
  return copy;
}

/// Returns a cudaError_t.
template <auto& Mirror>
int fill_mirror(const void* constant, [[maybe_unused]] void* stream) {
  constexpr std::size_t size = sizeof Mirror;
#if defined(AMR_DETAIL_OPENMP)
  const auto* bytes = static_cast<const unsigned char*>(constant);
#pragma omp target device(*static_cast<const int*>(stream)) map(to : bytes[ : size])
  for (std::size_t at = 0; at < size; ++at) Mirror[at] = bytes[at];
  return 0;
#elif defined(AMR_DETAIL_HIP)
  return hipMemcpyToSymbol(&Mirror, constant, size);
#elif defined(AMR_DETAIL_EMULATE_CUDA)
  return cudaMemcpyAsync(&Mirror, constant, size, cudaMemcpyHostToDevice, static_cast<cudaStream_t>(stream));
#else
  return cudaMemcpyToSymbolAsync(Mirror, constant, size, 0, cudaMemcpyHostToDevice, static_cast<cudaStream_t>(stream));
#endif
}

/// Stands for std::hypot with three arguments.
template <class X, class Y, class Z>
__host__ __device__ auto hypot(X x, Y y, Z z) {
  return std::hypot(std::hypot(x, y), z);
}

/// Stands for the functions that end the program. The launch then fails with an error.
[[noreturn]] __host__ __device__ inline void stop(int /*status*/ = 0) {
#ifdef AMR_DETAIL_NVCC_ON_DEVICE
  __trap();
#else
  __builtin_trap();
#endif
}

}  // namespace amr::detail::cuda
