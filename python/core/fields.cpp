// Fields, with their boundaries, sources, stations and subcycling.
#include <optional>
#include <utility>

#include "field/field_state.hpp"
#include "handles.hpp"

namespace amr::python {
namespace {

using detail::FieldHandle;

template <class T, int D>
bool make_typed(AnyField& field, const std::function<FieldHandle()>& make) {
  if (field.element != detail::element_of<T> || field.dimensions != D) return false;
  const auto typed = std::make_shared<Field<T, D>>(Internals::make<Field<T, D>>(make()));
  field.typed = typed.get();
  field.held = {typed, const_cast<FieldHandle*>(&Internals::handle_of(*typed))};
  return true;
}

AnyField keep_field(const AnyMesh& mesh, Element element, const std::function<FieldHandle()>& make) {
  AnyField field{nullptr, nullptr, element, mesh.dimensions()};
  field.held = mesh.keeper->keep([&] {
    const bool is_typed = make_typed<float, 2>(field, make) || make_typed<float, 3>(field, make) ||
                          make_typed<double, 2>(field, make) || make_typed<double, 3>(field, make);
    return is_typed ? field.held : std::make_shared<FieldHandle>(make());
  });
  return field;
}

AnyField make_field(const AnyMesh& mesh, const AnyRegion* region, const std::string& name, Element element,
                    int centring, int transfer, const AnyExport* prolong, const AnyExport* restrict) {
  const FieldOptions options{static_cast<Centring>(centring), static_cast<Transfer>(transfer),
                             prolong != nullptr ? std::get<Prolong>(prolong->entry) : nullptr,
                             restrict != nullptr ? std::get<Restrict>(restrict->entry) : nullptr};
  return keep_field(mesh, element, [&] {
    return region != nullptr ? FieldHandle(nullptr, region->state(), name, element, options)
                             : FieldHandle(mesh.state(), nullptr, name, element, options);
  });
}

void set_boundary(const AnyField& field, int axis, int side, bool is_dirichlet,
                  std::variant<std::int64_t, double> value, std::optional<int> component) {
  const Boundary boundary =
      std::visit([&](auto own) { return is_dirichlet ? dirichlet(own) : neumann(static_cast<double>(own)); }, value);
  field.handle().set_boundary(axis, static_cast<Side>(side), Internals::condition_of(boundary), component);
}

py::object to_array(const AnyField& field, int level) {
  struct Room {
    std::size_t element_bytes;
    py::object array;
  } room{field.element.bytes(), {}};
  field.handle().to_array(level, &room, [](void* given, std::size_t count) -> void* {
    auto& [element_bytes, array] = *static_cast<Room*>(given);
    array = new_bytearray(nullptr, count * element_bytes);
    return PyByteArray_AsString(array.ptr());
  });
  return room.array;
}

py::bytearray values_at(const AnyField& field, py::handle positions) {
  const auto coordinates = vector_from<double>(positions);
  std::vector<std::byte> values(coordinates.size() / field.dimensions * field.element.bytes());
  field.handle().at(coordinates, values.data());
  return bytearray_of(values);
}

struct AnySources {
  std::shared_ptr<detail::SourcesState> state;
};

struct AnyStations {
  std::shared_ptr<detail::StationsState> state;
};

void add_sites(py::module_& module) {
  py::class_<AnySources>(module, "Sources")
      .def(py::init([](const AnyMesh& mesh, py::handle positions) {
        return AnySources{mesh.keeper->keep([&] {
          return std::shared_ptr<detail::SourcesState>(
              detail::make_sources(mesh.state(), vector_from<double>(positions)));
        })};
      }))
      .def("add", [](const AnySources& self, const AnyField& field, py::handle amounts) {
        detail::add_at_sources(self.state.get(), field.state(), Bytes(amounts).span());
      });
  py::class_<AnyStations>(module, "Stations")
      .def(py::init([](const AnyMesh& mesh, py::handle positions, Element element) {
        return AnyStations{mesh.keeper->keep([&] {
          return std::shared_ptr<detail::StationsState>(
              detail::make_stations(mesh.state(), vector_from<double>(positions), element));
        })};
      }))
      .def("record", [](const AnyStations& self,
                        const AnyField& field) { detail::record_at_stations(self.state.get(), field.state()); })
      .def("take", [](const AnyStations& self) { return bytearray_of(detail::take_from_stations(self.state.get())); });
}

void run_subcycle(const AnyMesh& mesh, const std::vector<AnyField>& fields, double time, double dt,
                  const py::function& step, int ratio, int from_level) {
  std::vector<FieldRef> state;
  state.reserve(fields.size());
  for (const AnyField& field : fields) state.push_back(field.reference());
  mesh.keeper->hold_during(
      [&] { subcycle(state, time, dt, [&](double t, double own_dt) { step(t, own_dt); }, {ratio, from_level}); });
}

}  // namespace

void add_fields(py::module_& module) {
  using Self = const AnyField&;
  py::class_<Element>(module, "Element").def(py::init<bool, int, int>());
  py::class_<AnyField>(module, "Field")
      .def(py::init(&make_field))
      .def("like",
           [](Self self, const AnyMesh& mesh, const std::string& name) {
             return keep_field(mesh, self.element, [&] { return FieldHandle(self.handle(), name); });
           })
      .def("name", [](Self self) { return self.handle().name(); })
      .def("set_boundary", set_boundary)
      .def("to_array", to_array)
      .def("from_array",
           [](Self self, py::handle values, int level) {
             const Bytes bytes(values);
             self.handle().from_array(bytes.span().data(), bytes.span().size() / self.element.bytes(), level);
           })
      .def("at", values_at)
      .def("swap", [](Self self, Self other) { self.handle().swap_data(other.handle()); })
      .def("mark_stage",
           [](Self self, Self state, double share) { detail::mark_stage(self.state(), state.state(), share); });
  py::class_<AnyWall>(module, "Wall")
      .def(py::init([](Self field, int axis, int side, bool is_dirichlet, std::optional<int> component) {
        return AnyWall{field,
                       detail::find_boundary(field.state(), axis, static_cast<Side>(side), is_dirichlet, component)};
      }));
  module.def("keep_divergence", [](const std::vector<AnyField>& fields) {
    std::vector<detail::FieldState*> states;
    states.reserve(fields.size());
    for (const AnyField& field : fields) states.push_back(&field.state());
    detail::keep_divergence(states);
  });
  module.def("subcycle", run_subcycle);
  add_sites(module);
}

}  // namespace amr::python
