#include "analysis/device_library.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace amrcc {
namespace {

/// These also exist with the suffix f.
constexpr llvm::StringLiteral device_mathematics =
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 expm1 fabs fdim floor "
    "fma fmax fmin fmod frexp hypot ilogb j0 j1 jn ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround "
    "modf nearbyint nextafter pow remainder rint round scalbln scalbn sin sincos sinh sqrt tan tanh tgamma trunc "
    "y0 y1 yn";
constexpr llvm::StringLiteral device_functions =
    "__addressof __assert_fail abs addressof as_const forward isfinite isinf isnan labs llabs memcpy memset move "
    "move_if_noexcept printf signbit";
/// amr/detail/cuda/user_code.hpp adds some of these.
constexpr llvm::StringLiteral device_built_ins =
    "abs addressof assume clz clzl clzll constant_p copysign ctz ctzl ctzll exp expect expf fabs fabsf floor fma fmax "
    "fmin huge_val huge_valf inf inff is_constant_evaluated isfinite isinf isnan log memcmp memcpy memmove memset nan "
    "nanf popcount popcountl popcountll pow signbit sin sqrt sqrtf unreachable";

bool lists(llvm::StringRef words, llvm::StringRef name) { return llvm::is_contained(llvm::split(words, ' '), name); }

}  // namespace

bool device_library_has(llvm::StringRef name) {
  if (name.consume_front("__builtin_")) return lists(device_built_ins, name);
  return lists(device_functions, name) || lists(device_mathematics, name) ||
         (name.consume_back("f") && lists(device_mathematics, name));
}

bool has_vector_version(llvm::StringRef name) {
  return llvm::is_contained(
      {"cos", "exp", "exp2", "expm1", "fmax", "fmin", "hypot", "log", "log10", "log1p", "log2", "pow", "sin", "tanh"},
      name);
}

}  // namespace amrcc
