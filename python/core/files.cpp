// Checkpoints, series and NetCDF. Paths come as bytes.
#include <optional>
#include <tuple>

#include <amr/files.hpp>

#include "handles.hpp"

namespace amr::python {
namespace {

/// Numbers of the user's in a checkpoint.
struct KeptNumbers {
  detail::NumberType type;
  std::optional<std::size_t> count;
  std::vector<std::byte> bytes;
};

/// Each entry is a name and a handle.
std::vector<Kept> kept_from(const std::vector<std::pair<std::string, py::object>>& entries) {
  std::vector<Kept> kept;
  for (const auto& [name, handle] : entries)
    if (py::isinstance<AnyField>(handle)) {
      kept.push_back(Internals::make<Kept>(&handle.cast<const AnyField&>().handle()));
    } else if (py::isinstance<AnyParticles>(handle)) {
      kept.emplace_back(handle.cast<const AnyParticles&>().reference());
    } else if (py::isinstance<Snapshots>(handle)) {
      kept.emplace_back(name, handle.cast<Snapshots&>());
    } else if (py::isinstance<CsvLog>(handle)) {
      kept.emplace_back(name, handle.cast<CsvLog&>());
    } else if (py::isinstance<NetcdfSeries>(handle)) {
      kept.emplace_back(name, handle.cast<NetcdfSeries&>());
    } else {
      auto& numbers = handle.cast<KeptNumbers&>();
      const auto set = [&numbers](std::span<const std::byte> bytes) {
        numbers.bytes.assign(bytes.begin(), bytes.end());
      };
      kept.push_back(Internals::make<Kept>(
          name, detail::StoredValue{numbers.type, numbers.count, [&numbers] { return numbers.bytes; }, {}, set}));
    }
  return kept;
}

void add_checkpoints(py::module_& module) {
  using Entries = const std::vector<std::pair<std::string, py::object>>&;
  py::class_<KeptNumbers>(module, "Numbers")
      .def(py::init([](int kind, int bytes, std::optional<std::size_t> count, py::handle values) {
        return KeptNumbers{{static_cast<detail::NumberType::Kind>(kind), bytes}, count, vector_from<std::byte>(values)};
      }))
      .def("values", [](const KeptNumbers& self) { return bytearray_of(self.bytes); });
  module.def("save_checkpoint", [](const std::string& file, const AnyMesh& mesh, Entries entries, bool overwrite) {
    mesh.keeper->release_unused();
    detail::save(file, *mesh.state(), kept_from(entries), {overwrite});
  });
  module.def("load_checkpoint", [](const std::string& file, const AnyMesh* mesh, Entries entries) {
    if (mesh != nullptr) mesh->keeper->release_unused();
    detail::load(file, mesh != nullptr ? mesh->state().get() : nullptr, kept_from(entries));
  });
  py::class_<StopSignals>(module, "StopSignals")
      .def(py::init(
          [](const AnyMesh& mesh) { return mesh.with([](auto& own) { return std::make_unique<StopSignals>(own); }); }))
      .def("received", &StopSignals::received);
}

void add_series(py::module_& module) {
  py::class_<Snapshots>(module, "Snapshots")
      .def(py::init([](const AnyMesh& mesh, const std::string& stem, bool overwrite) {
        return mesh.with([&](auto& own) { return Snapshots(own, stem, {overwrite}); });
      }))
      .def("write",
           [](Snapshots& self, double time, const std::vector<AnyField>& fields) {
             std::vector<FieldRef> references;
             references.reserve(fields.size());
             for (const AnyField& field : fields) references.push_back(field.reference());
             self.write(time, references);
           })
      .def("write_particles",
           [](Snapshots& self, double time, const AnyParticles& particles) { self.write(time, particles.reference()); })
      .def("wait", &Snapshots::wait)
      .def("end", [](Snapshots& self) { const Snapshots ended = std::move(self); });
  py::class_<CsvLog>(module, "CsvLog")
      .def(py::init(
          [](const AnyMesh& mesh, const std::string& file, const std::vector<std::string>& columns, bool overwrite) {
            return mesh.with([&](auto& own) { return CsvLog(own, file, columns, {overwrite}); });
          }))
      .def("write", [](CsvLog& self, py::handle row) { self.write(vector_from<double>(row)); });
  module.def("write_file", [](const AnyMesh& mesh, const std::string& file, const std::string& bytes, bool overwrite) {
    detail::write_file(*mesh.state(), file, bytes, {overwrite});
  });
  module.def("on_first_rank", [](const AnyMesh& mesh, const py::function& work) {
    detail::on_first_rank(*mesh.state(), [&] { work(); });
  });
}

NetcdfSeries make_netcdf_series(const AnyMesh& mesh, const std::string& file, const py::dict& given) {
  NetcdfOptions options;
  take(given, "level", options.level);
  take(given, "title", options.title);
  take(given, "geographic", options.geographic);
  take(given, "time_units", options.time_units);
  take(given, "overwrite", options.overwrite);
  return mesh.with([&](auto& own) { return NetcdfSeries(own, file, options); });
}

void add_netcdf(py::module_& module) {
  using Variable = std::tuple<AnyField, std::string, std::string, std::string>;
  module.def("read",
             [](const AnyField& field, const std::string& file, const std::string& variable, std::optional<int> record,
                std::optional<double> missing) { detail::read(field.state(), file, variable, {record, missing}); });
  py::class_<NetcdfSeries>(module, "NetcdfSeries")
      .def(py::init(&make_netcdf_series))
      .def("write", [](NetcdfSeries& self, double time, const std::vector<Variable>& given) {
        std::vector<NetcdfVariable> variables;
        variables.reserve(given.size());
        for (const auto& [field, units, standard_name, long_name] : given)
          variables.push_back({field.reference(), units, standard_name, long_name});
        self.write(time, variables);
      });
  using Three = const std::array<std::size_t, 3>&;
  py::class_<GriddedVariable>(module, "GriddedVariable")
      .def(py::init<std::string, std::string, int>())
      .def_static("names_in", [](const std::string& file, int axes) { return GriddedVariable::names_in(file, axes); })
      .def("axes",
           [](const GriddedVariable& self) {
             py::list axes;
             for (const auto& [name, units, positive, positions] : self.axes())
               axes.append(
                   py::make_tuple(py::bytes(name), py::bytes(units), py::bytes(positive), bytearray_of(positions)));
             return axes;
           })
      .def("attribute",
           [](const GriddedVariable& self, const std::string& name) { return py::bytes(self.attribute(name)); })
      .def("read",
           [](const GriddedVariable& self, Three first, Three count) { return bytearray_of(self.read(first, count)); });
}

}  // namespace

void add_files(py::module_& module) {
  add_series(module);
  add_netcdf(module);
  add_checkpoints(module);
}

}  // namespace amr::python
