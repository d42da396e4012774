// RUN: %generate 2>&1 | FileCheck "%s"
// CHECK: no_kernel.cpp: warning: this file has no function for the host to launch
#include <amr/kernel.hpp>

void unmarked(amr::Out<double, 2> u) { u() = 1; }
