// The copy has no pragmas, so it would lay this struct out otherwise.
// RUN: not %generate 2>&1 | FileCheck "%s"
#include <amr/kernel.hpp>

#pragma pack(push, 1)
struct Packed {
  char small;
  double large;
};
#pragma pack(pop)

// CHECK: unfaithful_copy.cpp:[[@LINE+1]]:{{.*}}error: this would not mean in 'size' what it means on the host
[[amr::max]] int size(amr::Point<2>) { return sizeof(Packed); }
