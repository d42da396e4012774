// Checks what the user asks of subcycling.
#include <bit>
#include <cmath>

#include <amr/subcycle.hpp>

#include "fail.hpp"
#include "subcycle/stepper.hpp"

namespace amr {

void subcycle(const std::vector<FieldRef>& state, double time, double dt,
              const std::function<void(double, double)>& step, const SubcycleOptions& options) {
  using detail::fail;
  if (!step) fail("subcycle: it was given no function");
  if (state.empty()) fail("subcycle: it was given no field. List those that the step advances");
  if (options.ratio != 2 && options.ratio != 4) fail("subcycle: the ratio is ", options.ratio, ", but must be 2 or 4");
  if (!std::isfinite(time) || !std::isfinite(dt))
    fail("subcycle: the time is ", time, " and the step ", dt, ", but both must be finite");
  detail::Subcycle call{
      {}, time, dt, &step, {std::countr_zero(static_cast<unsigned>(options.ratio)), options.from_level}};
  for (const FieldRef& field : state) call.state.push_back(&detail::Internals::handle_in(field).state());
  const std::shared_ptr<detail::MeshState> shared = call.state[0]->mesh();
  detail::MeshState& mesh = shared->whole();
  for (const detail::FieldState* field : call.state)
    if (&field->mesh()->whole() != &mesh)
      fail("subcycle: fields '", call.state[0]->name(), "' and '", field->name(), "' are on different meshes");
  mesh.check_level("subcycle, in from_level", options.from_level);
  mesh.comm().begin("subcycle", time, dt, options.ratio, options.from_level);
  mesh.balance(call.workload);
  detail::Stepper(mesh, call).run();
}

void detail::mark_stage(FieldState& stage, FieldState& state, double share) {
  if (!std::isfinite(share)) fail("mark_stage: the share of the step is ", share, " for ", stage.label());
  if (stage.mesh() != state.mesh() || stage.scheme().nodal != state.scheme().nodal ||
      stage.region() != state.region() || stage.is_tied() != state.is_tied())
    fail("mark_stage: ", stage.label(), " is no stage of ", state.label(),
         ": both must have the same mesh, region and centring, and keep their divergence alike");
  if (Recording* recording = Recording::open())
    recording->add("mark_stage", {.kind = Action::Kind::mark, .fields = {&stage, &state}, .share = share});
}

}  // namespace amr
