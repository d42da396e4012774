// What the runtime and generated CPU code agree on.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <amr/detail/kernel_info.hpp>
#include <amr/detail/particle_work.hpp>

namespace amr::detail {

struct TileRun;
struct UpperSideRun;
struct TransferRun;
struct Partial;

/// A piece of particles.
struct ParticleRun {
  const ParticleBlock* block;
  void* records;
  int count;
  const BoxBinding* fields;
  const void* const* arguments;
  std::uint64_t* leavers;
  Partial* partials;  ///< for each component
  ParticleFault::Word* fault;
};

/// The loops over cells for one block edge.
struct CpuVariant {
  void (*run)(const TileRun&);
  Index tile;
  std::size_t scratch_bytes;
};

/// Edges 4, 8, 16 and 32 have a variant each. The last serves all larger blocks.
inline constexpr int cpu_variant_count = 5;

namespace cpu {

struct Kernel {
  using Info = KernelInfo;
  static constexpr Device device = Device::cpu;

  std::array<CpuVariant, cpu_variant_count> cells;
  void (*upper_faces)(const UpperSideRun&);  ///< null if the kernel can write no node-centred or face-centred value
  void (*particles)(const ParticleRun&) = nullptr;
  /// Unless empty, loops that compute each flux for both of its cells. They suit a block that takes no flux from a
  /// finer one and, if the fluxes know their points, has no face whose index wraps.
  std::array<CpuVariant, cpu_variant_count> unshared{};
  bool fluxes_know_points = false;
};

struct Transfer {
  using Info = UserTransfer;
  static constexpr Device device = Device::cpu;

  void (*run)(const TransferRun&);
};

}  // namespace cpu
}  // namespace amr::detail
