#include "launch/group_bindings.hpp"

#include <map>
#include <set>
#include <tuple>

#include "halo/boundary_halos.hpp"

namespace amr::detail {
namespace {

/// Launches that agree in all of this share their halo buffers.
struct SharedRead {
  [[nodiscard]] auto key() const { return std::tuple(field, holder, read->first, read->count, read->footprint); }
  bool operator<(const SharedRead& other) const { return key() < other.key(); }

  const FieldState* field;  ///< whose boundaries count
  const FieldState* holder;
  const Read* read;
};

class Binder {
 public:
  Binder(const CallGroup& group, MeshState& mesh) : mesh_(&mesh) {
    const Domain& domain = mesh.domain();
    meets_boundaries_ =
        !group.avoids_boundaries && (domain.has_boundaries(0) || domain.has_boundaries(1) || domain.has_boundaries(2));
    std::size_t bytes = 0;
    for (const LaggedCall& launch : group.launches)
      for_each_read(launch, [&](std::size_t, const SharedRead& read, const HaloBufferPlan& plan) {
        if (meets_boundaries_ && places_.try_emplace(read, bytes).second)
          bytes += (plan.size * read.read->count * read.field->element().scalar_bytes + 63) / 64 * 64;
      });
    space_ = mesh.planned().gather_space(bytes);
  }

  [[nodiscard]] GroupBindings::Bound bind(const LaggedCall& launch) const {
    GroupBindings::Bound bound;
    const KernelInfo& kernel = *launch.call->kernel;
    std::size_t halo_count = 0;
    for (const FieldUse& use : kernel.fields) halo_count += use.reads.size();
    bound.halos.resize(halo_count);
    for (std::size_t number = 0, first = 0; number < kernel.fields.size(); ++number) {
      const Array values = launch.holders[number]->values().array();
      bound.fields.push_back({values.first, values.stride, nullptr, bound.halos.data() + first});
      first += kernel.fields[number].reads.size();
    }
    for_each_read(launch, [&](std::size_t halo, const SharedRead& one, const HaloBufferPlan& plan) {
      const auto [field, holder, read] = one;
      bound.halos[halo] = {plan.table.device().data(), meets_boundaries_ ? space_ + places_.at(one) : nullptr,
                           plan.size};
      if (!meets_boundaries_) return;
      const Array halo_buffers{space_ + places_.at(one), plan.size};
      const JobBatch batch =
          field->batch(plan.plan, holder->values().array(read->first), halo_buffers, read->first, read->count).batch;
      bound.boundary_halos.emplace_back(BoundaryHalo{&field->plans(), read->footprint, bound.halos[halo].table, batch});
    });
    for (const FluxUse& flux : kernel.fluxes)
      bound.fluxes.push_back({mesh_->planned().fine_faces(flux.axis).table.device().data(), nullptr, 0});
    return bound;
  }

 private:
  template <class Visit>
  void for_each_read(const LaggedCall& launch, Visit visit) const {
    std::size_t halo = 0;
    for (std::size_t number = 0; number < launch.holders.size(); ++number)
      for (const Read& read : launch.call->kernel->fields[number].reads) {
        const FieldState* field = launch.call->fields[number];
        if (read.footprint.directions != 0)
          visit(halo, SharedRead{field, launch.holders[number], &read},
                field->plans().halo_buffers(mesh_->layout().whole(), read.footprint));
        ++halo;
      }
  }

  MeshState* mesh_;
  bool meets_boundaries_;
  std::map<SharedRead, std::size_t> places_;
  std::byte* space_;
};

}  // namespace

GroupBindings::GroupBindings(const CallGroup& group, MeshState& mesh) {
  const Binder binder(group, mesh);
  bound_.reserve(group.launches.size());
  std::set<const FieldState*> cached;
  for (const LaggedCall& lagged : group.launches) {
    const std::size_t known = cached.size();
    cached.insert(lagged.holders.begin(), lagged.holders.end());
    const Bound& bound = bound_.emplace_back(binder.bind(lagged));
    const Launch launch{lagged.call->kernel, {}, {}, bound.fields, bound.fluxes, lagged.call->arguments};
    launches_.push_back({launch, lagged.lag, lagged.block_lag, cached.size() == known, bound.boundary_halos});
  }
}

}  // namespace amr::detail
