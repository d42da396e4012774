// Generated code depends on amr::detail, so every release must raise the version, here and in tools/conda/recipe.yaml.
#pragma once

/// The version as one number: 10000 * major + 100 * minor + patch.
#define AMR_VERSION 10100

#if defined(AMRCC) && AMRCC != AMR_VERSION
#error "amrcc and the amr/ headers are of different versions. Use the amrcc of the same release as the library."
#endif
