// Checks what the user asks of a field.
#include <algorithm>
#include <new>
#include <utility>

#include <amr/detail/field_handle.hpp>
#include <amr/divergence.hpp>

#include "device/host_memory.hpp"
#include "device/profile.hpp"
#include "fail.hpp"
#include "field/field_state.hpp"
#include "launch/recording.hpp"
#include "probes/gather.hpp"

namespace amr::detail {
namespace {

std::string describe(Element element, int dimensions) {
  const bool wide = element.scalar_bytes == 8;
  const char* real = wide ? "double" : "float";
  const char* integer = wide ? "64-bit integer" : "32-bit integer";
  return text(element.components, ' ', element.integer ? integer : real, element.components > 1 ? "s" : "",
              " a point in ", dimensions, 'D');
}

void check_transfer(const std::string& label, const UserTransfer& transfer, Element element, const Domain& domain) {
  const int dimensions = domain.cut_axes();
  if (domain.layers && transfer.dimensions != dimensions)
    fail(label, " is on a layered mesh, which is refined along x and y only, so its transfer '", transfer.name,
         "' must be a 2D function. That serves each layer");
  if (transfer.element != element || transfer.dimensions != dimensions)
    fail(label, " holds ", describe(element, dimensions), ", but its transfer '", transfer.name, "' is for ",
         describe(transfer.element, transfer.dimensions));
}

void check_options(const MeshState& mesh, const std::string& label, Element element, const FieldOptions& options) {
  mesh.check_axis(label + ", in its centring", named_axis(options.centring));
  if (options.transfer > Transfer::constant) fail(label, ": its transfer is not one of amr::Transfer");
  if (options.prolong != nullptr) check_transfer(label, options.prolong({}), element, mesh.domain());
  if (options.restrict == nullptr) return;
  const UserTransfer& restrict = options.restrict({});
  check_transfer(label, restrict, element, mesh.domain());
  for (int axis = 0; axis < restrict.dimensions; ++axis)
    if (is_nodal_along(options.centring, axis)&& restrict.footprint.upper[axis] > 0)
      fail(label, " is nodal along axis ", axis, ", where a point has one child, but its restriction '", restrict.name,
           "' reads a second");
}

bool fits(const BoundaryCondition& boundary, Element element) {
  return boundary.is_whole && (element.scalar_bytes == 8 || std::in_range<std::int32_t>(boundary.whole));
}

double points_in(const Index& shape) { return 1.0 * shape[0] * shape[1] * shape[2]; }

}  // namespace

FieldHandle::FieldHandle(std::shared_ptr<MeshState> mesh, std::shared_ptr<RegionState> region, std::string name,
                         Element element, const FieldOptions& options) {
  if (region) mesh = region->mesh();
  check_options(*mesh, "field '" + name + "'", element, options);
  std::vector<BoundaryCondition> boundaries(static_cast<std::size_t>(element.components) * boundary_count);
  state_ = std::make_unique<FieldState>(std::move(mesh), std::move(region), std::move(name), element, options,
                                        std::move(boundaries));
}

FieldHandle::FieldHandle(const FieldHandle& like, std::string name) {
  const FieldState& other = like.state();
  state_ = std::make_unique<FieldState>(other.mesh(), other.region(), std::move(name), other.element(), other.options(),
                                        other.boundaries());
  other.mesh()->comm().or_abort([&] { state_->copy_boundary_values(other); });
}

FieldHandle::FieldHandle(FieldHandle&& other) noexcept = default;
FieldHandle& FieldHandle::operator=(FieldHandle&& other) noexcept = default;
FieldHandle::~FieldHandle() = default;

FieldState& FieldHandle::state() const {
  if (!state_) fail("a field was used after it was moved from");
  return *state_;
}

const std::string& FieldHandle::name() const { return state().name(); }

const FieldOptions& FieldHandle::options() const { return state().options(); }

BoundaryTarget find_boundary(FieldState& field, int axis, Side side, bool dirichlet, std::optional<int> component) {
  const Element element = field.element();
  field.mesh()->check_axis(field.label(), axis);
  if (side > Side::upper) fail(field.label(), ": the side is neither amr::Side::lower nor amr::Side::upper");
  if (field.mesh()->domain().periodic[axis])
    fail(field.label(), ": axis ", axis, " is periodic, so it has no boundaries");
  if (component && (*component < 0 || *component >= element.components))
    fail(field.label(), ": component ", *component, " is out of range: it has components 0 to ",
         element.components - 1);
  return {&field, boundary_number(axis, side), dirichlet, component.value_or(0), component ? 1 : element.components};
}

void FieldHandle::set_boundary(int axis, Side side, const BoundaryCondition& boundary, std::optional<int> component) {
  FieldState& field = state();
  const Element element = field.element();
  const BoundaryTarget target = find_boundary(field, axis, side, boundary.dirichlet, component);
  if (element.integer && boundary.dirichlet && !fits(boundary, element))
    fail(field.label(), " holds ", 8 * element.scalar_bytes, "-bit integers, so its Dirichlet value cannot be ",
         std::setprecision(17), boundary.value);
  const auto act = [=](FieldState& own) {
    Comm& comm = own.mesh()->comm();
    comm.begin("set_boundary", own.number(), target.boundary, boundary.dirichlet, boundary.value,
               component.value_or(-1));
    comm.or_abort([&] { own.set_boundary(target.boundary, boundary, target.first_component, target.components); });
  };
  Recording* recording = Recording::open();
  if (recording == nullptr) return act(field);
  if (has(field.scheme().varying_boundaries, target.boundary))
    refuse_in_subcycle("a constant condition in the place of a boundary function");
  recording->add("set_boundary", {Action::Kind::boundary, {&field}, act});
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the field
void FieldHandle::swap_data(FieldHandle& other) {
  FieldState& a = state();
  FieldState& b = other.state();
  if (a.mesh() != b.mesh()) fail("swap: fields '", a.name(), "' and '", b.name(), "' are on different meshes");
  if (a.scheme().nodal != b.scheme().nodal)
    fail("swap: fields '", a.name(), "' and '", b.name(), "' have different centrings");
  if (!a.covers(b.region().get()) || !b.covers(a.region().get()))
    fail("swap: fields '", a.name(), "' and '", b.name(), "' have different regions");
  const auto act = [&b](FieldState& own) {
    Comm& comm = own.mesh()->comm();
    comm.begin("swap", std::min(own.number(), b.number()), std::max(own.number(), b.number()));
    comm.or_abort([&] { own.swap_data(b); });
  };
  if (Recording* recording = Recording::open()) return recording->add("swap", {Action::Kind::swap, {&a, &b}, act});
  act(a);
}

void keep_divergence(std::span<FieldState* const> fields) {
  const FieldState& first = *fields[0];
  Signature signature;
  for (int axis = 0; const FieldState* field : fields) {
    if (field->mesh() != first.mesh())
      fail("keep_divergence: fields '", first.name(), "' and '", field->name(), "' are on different meshes");
    if (field->scheme().nodal != 1U << axis)
      fail("keep_divergence: ", field->label(), " comes as the component along axis ", axis,
           ", so its centring must be amr::face(", axis, ")");
    if (field->element().integer)
      fail("keep_divergence: ", field->label(), " holds integers, but must hold floats or doubles");
    if (field->region() != first.region())
      fail("keep_divergence: fields '", first.name(), "' and '", field->name(), "' must be made from the same region");
    signature.add(field->number());
    ++axis;
  }
  first.mesh()->comm().begin("keep_divergence", signature.value());
  FieldState::tie(fields);
}

void FieldHandle::to_array(int level, void* array, void* (*resize)(void*, std::size_t)) const {
  FieldState& field = state();
  const MeshState& mesh = *field.mesh();
  mesh.check_level(field.label(), level);
  const ArrayStorage storage(mesh.domain(), level, field.scheme().nodal, field.element().components);
  const double bytes = points_in(storage.shape()) * static_cast<double>(field.element().bytes());
  const Timed timed(mesh.backend(), "(to_array)");
  const auto out_of_memory = [&] {
    return text(field.label(), ": out of memory: its array at level ", level, " needs ", memory_size(bytes));
  };
  Comm& comm = mesh.comm();
  comm.begin("to_array", field.number(), level);
  std::span<std::byte> host;
  View whole;
  comm.together(explained(out_of_memory, [&] {
    if (!fits_in_host(bytes)) throw std::bad_alloc();
    whole = storage.locate({}, {level}, 0, Space::target);
    host = {static_cast<std::byte*>(resize(array, volume(storage.shape()))), static_cast<std::size_t>(bytes)};
  }));
  comm.or_abort(explained(out_of_memory, [&] { gather_box(field, {level, {{}, storage.shape()}, whole}, host); }));
}

void FieldHandle::from_array(const void* elements, std::size_t count, int level) {
  FieldState& field = state();
  const MeshState& mesh = *field.mesh();
  mesh.check_level(field.label(), level);
  const ArrayStorage storage(mesh.domain(), level, field.scheme().nodal, field.element().components);
  const Index& shape = storage.shape();
  if (static_cast<double>(count) != points_in(shape))
    fail(field.label(), ": the array has the wrong size: it has ", count, " values, but level ", level, " has ",
         volume(shape), " (", shape[0], " x ", shape[1], mesh.domain().dimensions == 3 ? text(" x ", shape[2]) : "",
         ")");
  const std::size_t bytes = count * field.element().bytes();
  const Timed timed(mesh.backend(), "(from_array)");
  const auto out_of_memory = [&] {
    return text(field.label(), ": out of memory while reading an array of ", memory_size(static_cast<double>(bytes)));
  };
  mesh.comm().begin("from_array", field.number(), level,
                    mesh.comm().signature_of({static_cast<const std::byte*>(elements), bytes}));
  mesh.comm().or_abort(explained(out_of_memory, [&] {
    const Plan plan = field.plans().fill_from(storage);
    const Buffer mirror = mesh.backend().mirror({static_cast<const std::byte*>(elements), bytes});
    mesh.run(field.batch(plan, {mirror.get(), 1}, field.values().array()));
    field.changed();
  }));
}

}  // namespace amr::detail
