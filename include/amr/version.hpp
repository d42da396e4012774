// The one place that states the version. Generated code leans on amr::detail, so every release must raise it.
#pragma once

/// 10000 times the major number, 100 times the minor, and the patch.
#define AMR_VERSION 10100

#if defined(AMRCC) && AMRCC != AMR_VERSION
#error "amrcc and the amr/ headers are of different versions. Use the amrcc of the same release as the library."
#endif
