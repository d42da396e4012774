// Particles are pushed and deposited, as structs or as an array for each member.
#include "peer.hpp"
//
#include <AMReX_ParticleMesh.H>
#include <AMReX_Particles.H>

#include "../swarm.hpp"

namespace peer {
namespace {

constexpr int kCells = bench::swarm_cells;
constexpr double kDt = bench::swarm_dt;

// The velocity comes first, and then the mass.
using Structs = ParticleContainer<4, 0>;
using Arrays = ParticleContainerPureSoA<7, 0>;

template <class Data>
AMREX_GPU_HOST_DEVICE AMREX_FORCE_INLINE auto& member(const Data& data, int number, int which) {
  if constexpr (Data::ParticleType::is_soa_particle)
    return data.rdata(3 + which)[number];
  else
    return data.m_aos[number].rdata(which);
}

struct Cloud {
  template <class Data>
  AMREX_GPU_HOST_DEVICE AMREX_FORCE_INLINE Cloud(const Data& data, int number) {
    for (int axis = 0; axis < 3; ++axis) {
      const double at = (data.pos(axis, number) * kCells) + 0.5;
      first[axis] = static_cast<int>(at) - 1;
      weight[axis] = at - (first[axis] + 1);
    }
  }

  int first[3];
  double weight[3];
};

template <class Container>
void add_bodies(Container& bodies) {
  typename Container::template ContainerLike<PinnedArenaAllocator> on_host(
      bodies.Geom(0), bodies.ParticleDistributionMap(0), bodies.ParticleBoxArray(0));
  auto& tile = on_host.DefineAndReturnParticleTile(0, 0, 0);
  tile.resize(bench::swarm_size);
  const auto data = tile.getParticleTileData();
  for (int number = 0; number < bench::swarm_size; ++number) {
    const bench::Body body = bench::body_at_start(number);
    data.idcpu(number) = SetParticleIDandCPU(number + 1, 0);
    for (int axis = 0; axis < 3; ++axis) {
      data.pos(axis, number) = body.position[axis];
      member(data, number, axis) = body.velocity[axis];
    }
    member(data, number, 3) = body.mass;
  }
  bodies.copyParticles(on_host);
}

template <class Container>
void push(Container& bodies, const MultiFab& acceleration) {
#pragma omp parallel if (!kOnGpu)
  for (typename Container::ParIterType it(bodies, 0); it.isValid(); ++it) {
    const auto data = it.GetParticleTile().getParticleTileData();
    const auto field = acceleration.const_array(it);
    ParallelFor(it.numParticles(), [=] AMREX_GPU_DEVICE(int number) {
      const Cloud cloud(data, number);
      const int i = cloud.first[0], j = cloud.first[1], k = cloud.first[2];
      for (int axis = 0; axis < 3; ++axis) {
        const auto blend = [&](int along, double lower, double upper) {
          return lower + cloud.weight[along] * (upper - lower);
        };
        const auto in_row = [&](int y, int z) { return blend(0, field(i, y, z, axis), field(i + 1, y, z, axis)); };
        const auto in_plane = [&](int z) { return blend(1, in_row(j, z), in_row(j + 1, z)); };
        data.pos(axis, number) += kDt * (member(data, number, axis) += kDt * blend(2, in_plane(k), in_plane(k + 1)));
      }
    });
  }
  bodies.Redistribute(0, 0, 0, /*local=*/1);
}

template <class Container>
void deposit(const Container& bodies, MultiFab& density) {
  using Data = typename Container::ParticleTileType::ConstParticleTileDataType;
  ParticleToMesh(bodies, density, 0, [] AMREX_GPU_DEVICE(const Data& data, int number, const Array4<Real>& field) {
    const Cloud cloud(data, number);
    const double x = cloud.weight[0], y = cloud.weight[1], z = cloud.weight[2];
    const double own = member(data, number, 3) * kCells * kCells * kCells;
    for (int corner = 0; corner < 4; ++corner) {
      const double part = own * (corner < 2 ? 1 - z : z) * (corner % 2 == 0 ? 1 - y : y);
      Real* pair = field.ptr(cloud.first[0], cloud.first[1] + corner % 2, cloud.first[2] + corner / 2);
      Gpu::Atomic::AddNoRet(pair, part * (1 - x));
      Gpu::Atomic::AddNoRet(pair + 1, part * x);
    }
  });
}

template <class Container>
void run_swarm() {
  const int box = option("box", 32), tile = option("tile", 32);
  const Geometry geometry = unit_box(kCells, true);
  const BoxArray boxes = BoxArray(geometry.Domain()).maxSize(box);
  const DistributionMapping owners(boxes);
  MultiFab acceleration(boxes, owners, 3, 1), density(boxes, owners, 1, 1);
  for (int axis = 0; axis < 3; ++axis) {
    MultiFab component(acceleration, make_alias, axis, 1);
    assign(component, [=] AMREX_GPU_DEVICE(int i, int j, int k) {
      return std::sin(2 * Math::pi<double>() * ((axis == 0 ? j : (axis == 1 ? k : i)) + 0.5) / kCells);
    });
  }
  ParmParse("particles").add("do_tiling", !kOnGpu);
  ParmParse("particles").addarr("tile_size", std::vector{box, tile, tile});
  Container bodies(geometry, owners, boxes);
  add_bodies(bodies);
  bodies.SortParticlesByCell();
  const double ms = time_ms([&] {
    for (int step = 0; step < bench::swarm_steps; ++step) {
      acceleration.FillBoundary(geometry.periodicity());
      push(bodies, acceleration);
      if (step + 1 == bench::swarm_steps) bodies.SortParticlesByCell();
      deposit(bodies, density);
    }
  });
  std::printf("particles box=%d tile=%d", box, tile);
  report({ms / bench::swarm_steps}, boxes.numPts(), integral_of_square(density, geometry));
}

}  // namespace

void run_particles() { option("soa", false) ? run_swarm<Arrays>() : run_swarm<Structs>(); }

}  // namespace peer
