#pragma once

namespace bench {

void diffusion();
void uniform_dendrite();
void adaptive_dendrite();
void one_pass();

/// Each needs a fresh process.
void memory_2d();
void memory_3d();

}  // namespace bench
