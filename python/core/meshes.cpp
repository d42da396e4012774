// Meshes and regions.
#include <cstdint>
#include <optional>

#include "field/mesh_state.hpp"
#include "handles.hpp"

namespace amr::python {
namespace {

/// The bits of an MPI_Comm, and their number of bytes.
using CommunicatorBits = std::optional<std::pair<std::uintptr_t, std::size_t>>;

template <int D>
AnyMesh make_mesh(const py::dict& given, const CommunicatorBits& bits) {
  MeshOptions<D> options;
  take(given, "blocks", options.blocks);
  take(given, "block_cells", options.block_cells);
  take(given, "levels", options.levels);
  take(given, "start_level", options.start_level);
  take(given, "lower", options.lower);
  take(given, "upper", options.upper);
  take(given, "periodic", options.periodic);
  take(given, "device", options.device);
  take(given, "max_block_cells", options.max_block_cells);
  take(given, "layers", options.layers);
  std::shared_ptr<Mesh<D>> mesh;
  if (!bits)
    mesh = std::make_shared<Mesh<D>>(options);
  else if (bits->second == sizeof(int))
    mesh = std::make_shared<Mesh<D>>(options, static_cast<int>(bits->first));
  else
    mesh =
        std::make_shared<Mesh<D>>(options, reinterpret_cast<void*>(bits->first));  // NOLINT(performance-no-int-to-ptr)
  return {mesh, std::make_shared<Keeper>(Internals::of(*mesh)->shared_comm())};
}

AnyMesh surface_of(const AnyMesh& whole) {
  const auto& mesh = std::get<1>(whole.mesh);
  return {std::shared_ptr<Mesh<2>>(mesh, &mesh->surface()), whole.keeper};
}

/// A sequence that converts to an array of the mesh's dimensions.
struct Entries {
  py::handle sequence;

  template <class T, std::size_t D>
  operator std::array<T, D>() const {
    return sequence.cast<std::array<T, D>>();
  }
};

template <int D>
Region<D> region_of(const Mesh<D>& mesh, const py::function& contains) {
  return {mesh, [&](const std::array<int, D>& block) { return contains(block).template cast<bool>(); }};
}

AnyRegion make_region(const AnyMesh& mesh, const py::function& contains) {
  using Either = std::variant<Region<2>, Region<3>>;
  // The user's function runs first, since it may do anything.
  Either made = mesh.with([&](const auto& own) { return Either(region_of(own, contains)); });
  return {mesh.keeper->keep([&] { return std::make_shared<Either>(std::move(made)); }), mesh.dimensions()};
}

}  // namespace

void add_meshes(py::module_& module) {
  using Self = const AnyMesh&;
  py::class_<AnyMesh>(module, "Mesh")
      .def(py::init([](const py::dict& options, const CommunicatorBits& bits) {
        return py::len(options["blocks"]) == 2 ? make_mesh<2>(options, bits) : make_mesh<3>(options, bits);
      }))
      .def("surface", surface_of)
      .def("cells",
           [](Self self, int level) { return self.with([&](auto& mesh) { return py::cast(mesh.cells(level)); }); })
      .def("spacing", [](Self self, int axis,
                         int level) { return self.with([&](auto& mesh) { return mesh.spacing(axis, level); }); })
      .def("level", [](Self self,
                       py::handle block) { return self.with([&](auto& mesh) { return mesh.level(Entries{block}); }); })
      .def("level_at",
           [](Self self, py::handle at) { return self.with([&](auto& mesh) { return mesh.level_at(Entries{at}); }); })
      .def("block_count", [](Self self) { return self.with([](auto& mesh) { return mesh.block_count(); }); })
      .def("leaf_cells", [](Self self) { return self.with([](auto& mesh) { return mesh.leaf_cells(); }); })
      .def("finest_level", [](Self self) { return self.state()->layout().levels_in_use().front(); })
      .def("refine", [](Self self, py::handle block) { self.with([&](auto& mesh) { mesh.refine(Entries{block}); }); })
      .def("coarsen", [](Self self, py::handle block) { self.with([&](auto& mesh) { mesh.coarsen(Entries{block}); }); })
      .def("refine_at", [](Self self, py::handle at) { self.with([&](auto& mesh) { mesh.refine_at(Entries{at}); }); })
      .def("regrid",
           [](Self self, int buffer, bool coarsen) {
             self.keeper->release_unused();
             return self.with([&](auto& mesh) { return mesh.regrid({buffer, coarsen}); });
           })
      .def("device", [](Self self) { return self.with([](auto& mesh) { return static_cast<int>(mesh.device()); }); })
      .def("synchronize", [](Self self) { self.with([](auto& mesh) { mesh.synchronize(); }); });

  py::class_<AnyRegion>(module, "Region")
      .def(py::init(&make_region))
      .def("contains",
           [](const AnyRegion& self, py::handle block) {
             return std::visit([&](const auto& region) { return region.contains(Entries{block}); }, *self.region);
           })
      .def("block_count", [](const AnyRegion& self) {
        return std::visit([](const auto& region) { return region.block_count(); }, *self.region);
      });
}

}  // namespace amr::python
