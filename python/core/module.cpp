// The extension module amrcc._core, with what concerns the whole process.
#include <omp.h>

#include <cstdint>
#include <cstring>
#include <exception>
#include <utility>

#ifdef AMR_HAS_MPI
#include <mpi.h>
#endif

#include "device/cpu/traps.hpp"
#include "device/device.hpp"
#include "handles.hpp"

namespace amr::python {
namespace {

/// The bits of MPI_COMM_WORLD, by which the package knows whether mpi4py uses the same MPI.
std::uintptr_t world_handle() {
  std::uintptr_t bits = 0;
#ifdef AMR_HAS_MPI
  MPI_Comm world = MPI_COMM_WORLD;
  std::memcpy(&bits, static_cast<const void*>(&world), sizeof(MPI_Comm));
#endif
  return bits;
}

void add_error(py::module_& module) {
  static PyObject* const error = PyErr_NewExceptionWithDoc(
      "amrcc.Error", "Raised where C++ throws amr::Error, for misuse of the library.", PyExc_RuntimeError, nullptr);
  module.attr("Error") = py::handle(error);
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const Error& own) {
      // A path in the message need not be UTF-8.
      PyErr_SetObject(error, py::bytes(own.what()).attr("decode")("utf-8", "backslashreplace").ptr());
    }
  });
}

void add_process(py::module_& module) {
  module.def("rank", rank);
  module.def("ranks", ranks);
  module.def("world_handle", world_handle);
  module.def("exit_with_error", exit_with_error);
  module.def("with_values_of_each_rank", [](const py::function& body) { with_values_of_each_rank([&] { body(); }); });
  module.def("chain", [](const py::function& body, std::size_t cache_bytes) { chain([&] { body(); }, {cache_bytes}); });
  module.def("runs_on_gpu", [] { return detail::select_backend(Device::automatic).kind() != Device::cpu; });
  module.def("cuda_counters", [] {
    const CudaCounters all = cuda_counters();
    return std::vector{all.launches,         all.allocations,   all.copies_to_device, all.copies_to_host,
                       all.synchronizations, all.bytes_to_host, all.graphs_recorded,  all.graphs_replayed};
  });
  module.def("end_threads", [] { omp_pause_resource(omp_pause_soft, omp_get_initial_device()); });
}

}  // namespace
}  // namespace amr::python

// NOLINTNEXTLINE(readability-identifier-naming)
PYBIND11_MODULE(_core, module) {
  using namespace amr::python;
  amr::detail::catch_traps();
  add_error(module);
  add_process(module);
  add_meshes(module);
  add_fields(module);
  add_particles(module);
  add_launches(module);
  add_solvers(module);
  add_files(module);
  add_slices(module);
}
