// The runtime's objects as Python holds them, with their types as run-time values. The package checks its users'
// arguments before they come here.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <amr/amr.hpp>
#include <amr/detail/exports.hpp>

#include "fail.hpp"
#include "keeper.hpp"

namespace amr::python {

namespace py = pybind11;
using detail::Element;
using detail::Internals;

struct AnyMesh {
  std::variant<std::shared_ptr<Mesh<2>>, std::shared_ptr<Mesh<3>>> mesh;
  std::shared_ptr<Keeper> keeper;

  /// Calls `use` with the mesh of its true type.
  template <class Use>
  auto with(Use use) const {
    return std::visit([&](const auto& own) { return use(*own); }, mesh);
  }
  [[nodiscard]] int dimensions() const { return mesh.index() == 0 ? 2 : 3; }
  [[nodiscard]] std::shared_ptr<detail::MeshState> state() const {
    return with([](const auto& own) { return Internals::of(own); });
  }
};

struct AnyRegion {
  std::shared_ptr<std::variant<Region<2>, Region<3>>> region;
  int dimensions;

  [[nodiscard]] std::shared_ptr<detail::RegionState> state() const {
    return std::visit([](const auto& own) { return Internals::of(own); }, *region);
  }
};

struct AnyField {
  /// Null once a field that a solver has lent is given back.
  std::shared_ptr<detail::FieldHandle> held;
  /// The amr::Field around the handle. Only fields of one real number have it, since the solvers take those.
  void* typed;
  Element element;
  int dimensions;

  [[nodiscard]] detail::FieldHandle& handle() const {
    if (!held) detail::fail("a field that a solver passed to an operator was used after that call");
    return *held;
  }
  [[nodiscard]] detail::FieldState& state() const { return handle().state(); }
  [[nodiscard]] FieldRef reference() const { return Internals::make<FieldRef>(&handle()); }
  template <class T, int D>
  [[nodiscard]] Field<T, D>& as() const {
    if (!held || element != detail::element_of<T> || dimensions != D)
      detail::fail("field '", handle().name(), "' has another type");
    return *static_cast<Field<T, D>*>(typed);
  }
};

struct AnyWall {
  AnyField field;
  detail::BoundaryTarget target;
};

struct AnyParticles {
  std::shared_ptr<detail::ParticleHandle> held;
  py::object layout;  ///< is the same object for all structs that are laid out alike

  [[nodiscard]] ParticlesRef reference() const { return Internals::make<ParticlesRef>(held.get()); }
};

/// One entry of a library's exports.
struct AnyExport {
  detail::Export entry;
};

/// The memory of a contiguous Python buffer. pybind11's own arrays would tie this module to one version of NumPy.
class Bytes {
 public:
  explicit Bytes(py::handle buffer, int flags = PyBUF_SIMPLE) {
    if (PyObject_GetBuffer(buffer.ptr(), &view_, flags) != 0) throw py::error_already_set();
  }
  Bytes(const Bytes&) = delete;
  Bytes& operator=(const Bytes&) = delete;
  Bytes(Bytes&&) = delete;
  Bytes& operator=(Bytes&&) = delete;
  ~Bytes() { PyBuffer_Release(&view_); }

  [[nodiscard]] std::span<std::byte> span() const {
    return {static_cast<std::byte*>(view_.buf), static_cast<std::size_t>(view_.len)};
  }
  [[nodiscard]] const Py_buffer& view() const { return view_; }

 private:
  Py_buffer view_{};
};

template <class T>
std::vector<T> vector_from(py::handle buffer) {
  const Bytes bytes(buffer);
  std::vector<T> values(bytes.span().size() / sizeof(T));
  std::copy_n(bytes.span().begin(), values.size() * sizeof(T), std::as_writable_bytes(std::span(values)).begin());
  return values;
}

/// With null for `data`, it is left for the caller to fill.
inline py::bytearray new_bytearray(const void* data, std::size_t bytes) {
  PyObject* made = PyByteArray_FromStringAndSize(static_cast<const char*>(data), static_cast<Py_ssize_t>(bytes));
  if (made == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::bytearray>(made);
}

template <class T>
py::bytearray bytearray_of(const std::vector<T>& values) {
  return new_bytearray(values.data(), values.size() * sizeof(T));
}

/// Sets a member of a struct of options from the entry of that name.
template <class T>
void take(const py::dict& options, const char* name, T& member) {
  if constexpr (std::is_enum_v<T>)
    member = static_cast<T>(options[name].cast<int>());
  else
    member = options[name].cast<T>();
}

void add_meshes(py::module_& module);
void add_fields(py::module_& module);
void add_particles(py::module_& module);
void add_launches(py::module_& module);
void add_solvers(py::module_& module);
void add_files(py::module_& module);
void add_slices(py::module_& module);

}  // namespace amr::python
