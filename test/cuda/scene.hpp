#pragma once

#include <amr/amr.hpp>

#include "device/device.hpp"
#include "fixtures.hpp"

namespace on_gpu {

using unit::Field;

/// Blocks of five sizes, from 4 to 64, with noise in `u`.
struct Scene {
  static constexpr int levels = 5;

  explicit Scene(amr::Device device = amr::detail::gpu_kind(), amr::Centring centring = amr::cell)
      : mesh({.blocks = {6, 2}, .block_cells = 4, .levels = levels, .device = device}),
        u(mesh, "u", {.centring = centring}),
        next(u, "next") {
    for (int level = 1; level < levels; ++level) {
      mesh.refine({0, 0});
      mesh.regrid();
    }
    unit::fill_with_noise(u, levels - 1, 1);
  }

  amr::Mesh<2> mesh;
  Field u;
  Field next;
};

}  // namespace on_gpu
