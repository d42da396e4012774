// Specifiers are added behind a declaration's attributes, wherever Clang takes the declaration to start.
// RUN: %generate --cuda && FileCheck "%s" --input-file "%t/attributes_in_front.amr.cu"
#include <amr/kernel.hpp>

struct Profile {
  // CHECK: {{^}}  {{..}}nodiscard{{..}} {{..}}gnu::aligned(16){{..}} __host__ __device__ {{.*}}double at(
  [[nodiscard]] [[gnu::aligned(16)]] double at(double z) const { return slope * z; }
  double slope;
};

[[amr::kernel]] void fill(amr::Out<double, 2> u, Profile profile) { u() = profile.at(2); }
