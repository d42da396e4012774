#pragma once

namespace bench {

void diffusion();
void uniform_dendrite();
void adaptive_dendrite();
void one_pass();
void snapshots();
void planning();
void poisson();

/// Each needs a fresh process.
void memory_2d();
void memory_3d();
void les_kernels();
/// Each rank prints the cells that all have updated, its seconds, its peak memory in KiB, and a probe.
void drifting_shells(int cubes);

}  // namespace bench
