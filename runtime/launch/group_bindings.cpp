#include "launch/group_bindings.hpp"

#include <map>
#include <set>
#include <tuple>

#include "device/cpu/cpu.hpp"

namespace amr::detail {
namespace {

/// Launches that agree in all of this share their strips.
struct WaveRead {
  [[nodiscard]] auto key() const { return std::tuple(field, holder, read->first, read->count, read->footprint); }
  bool operator<(const WaveRead& other) const { return key() < other.key(); }

  const FieldState* field;  ///< whose walls count
  const FieldState* holder;
  const Read* read;
};

class Binder {
 public:
  Binder(const Wave& wave, MeshState& mesh) : mesh_(&mesh) {
    const Domain& domain = mesh.domain();
    meets_walls_ = !wave.avoids_walls && (domain.has_walls(0) || domain.has_walls(1) || domain.has_walls(2));
    std::size_t bytes = 0;
    for (const WaveLaunch& launch : wave.launches)
      for_each_read(launch, [&](std::size_t, const WaveRead& read, const StripPlan& plan) {
        if (meets_walls_ && places_.try_emplace(read, bytes).second)
          bytes += (plan.size * read.read->count * read.field->element().scalar_bytes + 63) / 64 * 64;
      });
    space_ = mesh.planned().gather_space(bytes);
  }

  void bind(BoundLaunch& bound) const {
    const WaveLaunch& launch = *bound.launch;
    const KernelInfo& kernel = *launch.call->kernel;
    std::size_t halo_count = 0;
    for (const FieldUse& use : kernel.fields) halo_count += use.reads.size();
    bound.halos.resize(halo_count);
    for (std::size_t number = 0, first = 0; number < kernel.fields.size(); ++number) {
      const Array values = launch.holders[number]->values().array();
      bound.fields.push_back({values.first, values.stride, nullptr, bound.halos.data() + first});
      first += kernel.fields[number].reads.size();
    }
    for_each_read(launch, [&](std::size_t halo, const WaveRead& one, const StripPlan& plan) {
      const auto [field, holder, read] = one;
      bound.halos[halo] = {plan.table.device().data(), meets_walls_ ? space_ + places_.at(one) : nullptr, plan.size};
      if (!meets_walls_) return;
      const Array strips{space_ + places_.at(one), plan.size};
      const JobBatch batch =
          field->batch(plan.plan, holder->values().array(read->first), strips, read->first, read->count).batch;
      bound.strips.push_back({&field->plans(), read->footprint, bound.halos[halo].table, batch});
    });
    for (const FluxUse& flux : kernel.fluxes)
      bound.fluxes.push_back({mesh_->planned().fine_faces(flux.axis).table.device().data(), nullptr, 0});
  }

 private:
  template <class Visit>
  void for_each_read(const WaveLaunch& launch, Visit visit) const {
    std::size_t halo = 0;
    for (std::size_t number = 0; number < launch.holders.size(); ++number)
      for (const Read& read : launch.call->kernel->fields[number].reads) {
        const FieldState* field = launch.call->fields[number];
        if (read.footprint.directions != 0)
          visit(halo, WaveRead{field, launch.holders[number], &read},
                field->plans().strips(mesh_->layout().whole(), read.footprint));
        ++halo;
      }
  }

  MeshState* mesh_;
  bool meets_walls_;
  std::map<WaveRead, std::size_t> places_;
  std::byte* space_;
};

}  // namespace

std::vector<BoundLaunch> bind_wave(const Wave& wave, MeshState& mesh, const LevelGrid& grid) {
  const Binder binder(wave, mesh);
  std::vector<BoundLaunch> launches;
  launches.reserve(wave.launches.size());
  std::set<const FieldState*> cached;
  for (const WaveLaunch& launch : wave.launches) {
    const std::size_t known = cached.size();
    cached.insert(launch.holders.begin(), launch.holders.end());
    launches.push_back({&launch, &variant_for(*launch.call->kernel, grid),
                        cached.size() > known ? Caching::through : Caching::inside});
    binder.bind(launches.back());
  }
  return launches;
}

}  // namespace amr::detail
