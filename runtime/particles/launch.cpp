// A launch on particles fills the boxes of the fields that it samples, runs the function, adds the boxes of its
// deposits to their fields, and last moves the particles that have left their blocks.
#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

#include <amr/detail/launch.hpp>

#include "device/profile.hpp"
#include "fail.hpp"
#include "launch/chain.hpp"
#include "launch/launch.hpp"
#include "launch/reduction.hpp"
#include "particles/particles_state.hpp"

namespace amr::detail {
namespace {

class LaunchOnParticles {
 public:
  LaunchOnParticles(const KernelInfo& kernel, ParticlesState& particles, Fields fields)
      : kernel_(&kernel), particles_(&particles), mesh_(&particles.mesh()), fields_(fields) {}

  void check() const {
    for (std::size_t number = 0; number < fields_.size(); ++number) {
      const FieldState& field = *fields_[number];
      if (field.mesh().get() != (kernel_->fields[number].on_surface ? mesh_->surface() : mesh_))
        fail(kernel_->name, ": ", field.label(), " and ", particles_->label(), " are on different meshes");
      if (deposits(number) && field.region())
        fail(kernel_->name, ": ", field.label(),
             " is confined to a region, so what particles deposit beyond that would be lost");
    }
  }

  /// Collective. It changes no particle and no field.
  void prepare() {
    const Timed timed(mesh_->backend(), kernel_->name, Timed::Part::halos);
    list_pieces();
    std::vector<PlanRun> fills;
    for (std::size_t number = 0; number < fields_.size(); ++number) {
      FieldState& field = *fields_[number];
      const BlockBoxes& boxes = field.plans().boxes(kernel_->particle.reach + 1);
      const Element element =
          deposits(number) ? Element{false, sizeof(double), field.element().components} : field.element();
      const Values& memory = *memories_.emplace_back(&particles_->box_memory(number, element, boxes.size()));
      bindings_.push_back({memory.array().first, memory.array().stride, boxes.starts().device().data(), boxes.shape()});
      plans_.push_back(deposits(number) ? &particles_->deposit_plan(field, boxes) : nullptr);
      if (deposits(number)) continue;
      field.sync_nodes();
      fills.push_back(field.batch(field.plans().fill(boxes), field.values().array(), memory.array()));
    }
    if (!fills.empty()) mesh_->exchange().run(fills);
  }

  /// Collective.
  ParticleOutcome run(std::span<const void* const> arguments) {
    Backend& backend = mesh_->backend();
    const ParticleStore& store = particles_->store();
    ParticleOutcome outcome = [&] {
      const Timed timed(backend, kernel_->name, Timed::Part::work, count_,
                        static_cast<int>(particles_->format().bytes()) * (kernel_->particle.changes ? 2 : 1));
      return backend.run(
          {kernel_, blocks_, pieces_, store.records(), particles_->format().bytes(), bindings_, arguments, leavers_});
    }();
    if (std::ranges::count(plans_, nullptr) == std::ssize(plans_)) return outcome;
    const Timed timed(backend, kernel_->name, Timed::Part::halos);
    std::vector<std::uint8_t> flags(store.segments().size());
    for (const ParticleBlock& block : blocks_) flags[block.slot] = 1;
    const Mirrored is_filled(backend, std::move(flags));
    for (std::size_t number = 0; number < fields_.size(); ++number)
      if (deposits(number)) plans_[number]->add(*memories_[number], is_filled.device().data(), *fields_[number]);
    return outcome;
  }

  [[nodiscard]] std::vector<ParticleStore::Place> leavers() const {
    std::vector<ParticleStore::Place> places;
    for (std::size_t word = 0; word < leavers_.size(); ++word)
      for (std::uint64_t bits = leavers_[word]; bits != 0; bits &= bits - 1) {
        const ParticlePiece& piece = pieces_[word / ParticlePiece::words];
        const int slot = blocks_[piece.block].slot;
        const auto before = static_cast<int>(piece.first - particles_->store().segments()[slot].first);
        places.push_back(
            {slot, before + (64 * static_cast<int>(word % ParticlePiece::words)) + std::countr_zero(bits)});
      }
    return places;
  }

  void mark_blocks(std::span<const int> tags) const {
    for (std::size_t number = 0; number < tags.size(); ++number)
      mesh_->mark(mesh_->layout().blocks()[blocks_[number].slot], mark_of_tag(tags[number]));
  }

  [[nodiscard]] std::string explain(const ParticleFault& fault) const {
    const std::string who = text("the particle with id ", fault.id, " of '", particles_->name(), "' ");
    if (fault.kind == ParticleFault::index)
      return text(who, "reads table '", kernel_->guarded[fault.number].name, "' at an index that it does not have");
    const std::string field = fields_[fault.number]->label();
    if (fault.kind == ParticleFault::amount) return text(who, "deposits an amount that is NaN or infinite in ", field);
    const int reach = kernel_->particle.reach;
    return text(who, deposits(fault.number) ? "deposits in " : "samples ", field,
                " at a position that is NaN, or more than ", reach, reach == 1 ? " cell" : " cells",
                " from the block in which it began", reach + 1 < max_reach ? ". [[amr::reach(n)]] allows up to 3" : "");
  }

 private:
  [[nodiscard]] bool deposits(std::size_t field) const { return writes(kernel_->fields[field]); }

  void list_pieces() {
    for (const int slot : particles_->routes().slots()) {
      const ParticleStore::Segment& segment = particles_->store().segments()[slot];
      if (segment.count == 0) continue;
      const auto count = static_cast<int>(segment.count);
      for (int done = 0; done < count; done += ParticlePiece::most)
        pieces_.push_back(
            {segment.first + done, std::min(ParticlePiece::most, count - done), static_cast<int>(blocks_.size())});
      blocks_.emplace_back(particles_->routes().describe(slot)).count = count;
      count_ += count;
    }
    if (kernel_->particle.changes) leavers_.resize(pieces_.size() * ParticlePiece::words);
  }

  const KernelInfo* kernel_;
  ParticlesState* particles_;
  MeshState* mesh_;
  Fields fields_;
  std::vector<ParticleBlock> blocks_;
  std::vector<ParticlePiece> pieces_;
  std::int64_t count_ = 0;
  std::vector<std::uint64_t> leavers_;
  // These have an entry for each field.
  std::vector<const Values*> memories_;
  std::vector<BoxBinding> bindings_;
  std::vector<const DepositPlan*> plans_;
};

}  // namespace

void launch_on_particles(const KernelInfo& kernel, ParticlesState* particles, const Call& call, void* result) {
  if (is_in_subcycle) refuse_in_subcycle(text(kernel.name, ", which runs on particles").c_str());
  MeshState& mesh = particles->mesh();
  Comm& comm = mesh.comm();
  LaunchOnParticles launch(kernel, *particles, call.fields);
  launch.check();
  mesh.backend().check(kernel);
  Signature signature(particles->number());
  for (const FieldState* field : call.fields) signature.add(field->number());
  comm.begin(kernel.name, signature.value());
  note_arguments(kernel, call.arguments, comm);
  join_chain(mesh);
  if ((kernel.reduction == Reduction::min || kernel.reduction == Reduction::max) && particles->total() == 0)
    fail(kernel.name, ": there are no ", particles->label(), ", so they have no ",
         kernel.reduction == Reduction::min ? "minimum" : "maximum");

  comm.or_abort(explained(
      [&] { return text(kernel.name, ": out of memory for the fields around the particles. Nothing has changed"); },
      [&] { launch.prepare(); }));
  ParticleOutcome outcome = comm.or_abort(
      explained([&] { return text(kernel.name, ": out of memory"); }, [&] { return launch.run(call.arguments); }));
  launch.mark_blocks(outcome.tags);
  std::optional<std::string> complaint;
  if (kernel.particle.changes) {
    const Timed timed(mesh.backend(), "(particles.move)");
    complaint = particles->settle(launch.leavers());
  }
  if (outcome.fault != 0) complaint = launch.explain(ParticleFault::unpack(outcome.fault));
  mesh.check_reads();
  comm.together([&] {
    if (complaint) fail(kernel.name, ": ", *complaint);
  });
  if (kernel.particle.changes) particles->count_move();

  if (kernel.reduction == Reduction::none || kernel.reduction == Reduction::tag) return;
  outcome.totals.resize(kernel.result.element.components);
  combine_totals(comm, kernel.reduction, outcome.totals);
  finish_reduction(kernel, outcome.totals, result);
}

}  // namespace amr::detail
