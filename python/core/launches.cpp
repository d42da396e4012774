// Loads a library of kernels, and launches them. A call whose arguments have their usual forms runs without any Python
// code. The package converts those of any other call, or says what is wrong with them.
#include <dlfcn.h>

#include <cstring>
#include <memory_resource>
#include <optional>

#include <amr/detail/launch.hpp>

#include "handles.hpp"
#include "numbers.hpp"

namespace amr::python {
namespace {

/// A parameter of a launch. It is read from a `Slot` of the package, which describes the members.
struct Slot {
  enum class Kind : std::uint8_t { mesh, region, wall, field, particles, value, table };

  explicit Slot(py::handle given)
      : kind(static_cast<Kind>(given.attr("kind").cast<int>())),
        name(given.attr("name")),
        dimensions(given.attr("dimensions").cast<int>()),
        default_bytes(given.attr("default")) {
    const py::object type = given.attr("type");
    if (type.is_none()) return;
    bytes = type.attr("bytes").cast<std::size_t>();
    alignment = type.attr("alignment").cast<std::size_t>();
    layout = type.attr("layout");
    own_class = type.attr("own_class");
    dtype = type.attr("plain_dtype");
    shape = type.attr("shape").cast<std::vector<Py_ssize_t>>();
    std::tie(number.kind, number.bytes) = type.attr("number").cast<std::pair<char, int>>();
  }

  [[nodiscard]] Element element() const {
    return {number.kind != 'f', number.bytes, static_cast<int>(bytes) / number.bytes};
  }

  Kind kind;
  py::object name;
  int dimensions;
  py::object default_bytes;
  std::size_t bytes = 0;
  std::size_t alignment = 1;
  py::object layout;
  py::object own_class;
  py::object dtype;
  std::vector<Py_ssize_t> shape;
  NumberFormat number;
};

/// Null if the object has no such attribute. `name` lasts as long as the process.
py::object attribute(PyObject* object, PyObject* name) {
  PyObject* found = PyObject_GetAttr(object, name);
  if (found == nullptr) PyErr_Clear();
  return py::reinterpret_steal<py::object>(found);
}

/// The arguments of one call, as the runtime takes them.
class Arguments {
 public:
  /// With `is_bytes`, each value and table comes as a buffer that the package has filled.
  bool add(const Slot& slot, PyObject* given, bool is_bytes) {
    switch (slot.kind) {
      case Slot::Kind::mesh:
        return add_handle<AnyMesh>(given, [&](const AnyMesh& mesh) {
          mesh_ = mesh.state().get();
          return mesh.dimensions() == slot.dimensions;
        });
      case Slot::Kind::region:
        return add_handle<AnyRegion>(given, [&](const AnyRegion& region) {
          region_ = region.state().get();
          return region.dimensions == slot.dimensions;
        });
      case Slot::Kind::wall:
        return add_handle<AnyWall>(given, [&](const AnyWall& wall) {
          wall_ = &wall.target;
          const Element set{wall.field.element.integer, wall.field.element.scalar_bytes, wall_->components};
          return set == slot.element() && wall.field.dimensions == slot.dimensions;
        });
      case Slot::Kind::field:
        return add_handle<AnyField>(given, [&](const AnyField& field) {
          fields_.push_back(&field.state());
          return field.element == slot.element() && field.dimensions == slot.dimensions;
        });
      case Slot::Kind::particles:
        return add_handle<AnyParticles>(given, [&](const AnyParticles& particles) {
          particles_ = &particles.held->state();
          return particles.layout.is(slot.layout);
        });
      default:
        return is_bytes ? add_bytes(slot, Bytes(given).span()) : add_array(slot, given) || add_value(slot, given);
    }
  }

  void launch(const detail::KernelInfo& kernel, void* result) {
    if (kernel.sweeps) fields_.push_back(fields_.front());
    int colour = 0;
    if (kernel.sweeps) values_.push_back(&colour);
    const detail::Call call{mesh_, detail::List<detail::FieldState*>(fields_), detail::List<const void*>(values_),
                            region_};
    if (wall_ != nullptr) return detail::launch_on_boundary(kernel, *wall_, call);
    if (particles_ != nullptr) return detail::launch_on_particles(kernel, particles_, call, result);
    for (; colour <= (kernel.sweeps ? 1 : 0); ++colour) detail::launch(kernel, call, result);
  }

  std::byte* allocate(std::size_t bytes, std::size_t alignment) {
    return static_cast<std::byte*>(memory_.allocate(std::max<std::size_t>(bytes, 1), alignment));
  }

 private:
  template <class Handle, class Take>
  bool add_handle(PyObject* given, Take take) {
    static PyObject* const name = PyUnicode_InternFromString("_handle");
    static const py::handle handle_class = py::type::handle_of<Handle>();
    py::object handle = attribute(given, name);
    if (!handle || !py::type::handle_of(handle).is(handle_class) || !take(handle.cast<const Handle&>())) return false;
    held_.push_back(std::move(handle));
    return true;
  }

  /// A table is used where it lies, since no Python code runs until the launch has taken it.
  bool add_bytes(const Slot& slot, std::span<const std::byte> bytes) {
    const bool is_table = slot.kind == Slot::Kind::table;
    if (is_table ? bytes.size() % slot.bytes != 0 : bytes.size() != slot.bytes) return false;
    const void* values = bytes.data();
    if (reinterpret_cast<std::uintptr_t>(values) % slot.alignment != 0)
      values = std::ranges::copy(bytes, allocate(bytes.size(), slot.alignment)).out - bytes.size();
    if (is_table)
      values = new (allocate(sizeof(detail::TableView), alignof(detail::TableView)))
          detail::TableView(detail::view_of_table(values, bytes.size() / slot.bytes, "a launch"));
    values_.push_back(values);
    return true;
  }

  bool add_array(const Slot& slot, PyObject* given) {
    static const py::handle array_class = numpy_class("ndarray");
    static PyObject* const name = PyUnicode_InternFromString("dtype");
    if (!py::type::handle_of(given).is(array_class) || slot.dtype.is_none() ||
        !attribute(given, name).equal(slot.dtype))
      return false;
    const Bytes bytes(given, PyBUF_STRIDES);
    const std::span<const Py_ssize_t> shape(bytes.view().shape, bytes.view().ndim);
    const std::size_t skipped = slot.kind == Slot::Kind::table ? 1 : 0;
    return PyBuffer_IsContiguous(&bytes.view(), 'C') != 0 && shape.size() >= skipped &&
           std::ranges::equal(shape.subspan(skipped), slot.shape) && add_bytes(slot, bytes.span());
  }

  bool add_value(const Slot& slot, PyObject* given) {
    static PyObject* const name = PyUnicode_InternFromString("_bytes");
    const bool is_table = slot.kind == Slot::Kind::table;
    if (!slot.own_class.is_none()) {
      if (is_table || !py::type::handle_of(given).is(slot.own_class)) return false;
      held_.push_back(attribute(given, name));
      return held_.back() && add_bytes(slot, Bytes(held_.back()).span());
    }
    std::span<PyObject*> numbers(&given, 1);
    if (const std::size_t axes = slot.shape.size() + (is_table ? 1 : 0); axes > 0) {
      if (axes > 1 || !(PyTuple_CheckExact(given) || PyList_CheckExact(given))) return false;
      numbers = {PySequence_Fast_ITEMS(given), static_cast<std::size_t>(PySequence_Fast_GET_SIZE(given))};
    }
    const std::size_t bytes = numbers.size() * slot.number.bytes;
    std::byte* const first = allocate(bytes, slot.alignment);
    for (std::size_t at = 0; at < numbers.size(); ++at)
      if (!store_number(numbers[at], slot.number, first + (at * slot.number.bytes))) return false;
    return add_bytes(slot, {first, bytes});
  }

  std::array<std::byte, 2048> room_;
  std::pmr::monotonic_buffer_resource memory_{room_.data(), room_.size()};
  std::pmr::vector<detail::FieldState*> fields_{&memory_};
  std::pmr::vector<const void*> values_ = std::pmr::vector<const void*>(&memory_);  // braces would make a list
  std::pmr::vector<py::object> held_{&memory_};
  detail::MeshState* mesh_ = nullptr;
  detail::RegionState* region_ = nullptr;
  detail::ParticlesState* particles_ = nullptr;
  const detail::BoundaryTarget* wall_ = nullptr;
};

/// One overload of a generated header.
class Launch {
 public:
  Launch(const AnyExport& code, const py::list& slots, py::handle result)
      : kernel_(std::get<const detail::KernelInfo*>(code.entry)), slots_(slots.begin(), slots.end()) {
    if (result.is_none()) return;
    result_.emplace(result);
    read_result_ = result.attr("type").attr("read_buffer");
  }

  /// Returns NotImplemented, and launches nothing, unless it accepts all arguments.
  [[nodiscard]] py::object attempt(const py::tuple& given, const py::dict& named, bool is_bytes) const {
    const auto refusal = [] { return py::reinterpret_borrow<py::object>(Py_NotImplemented); };
    Arguments arguments;
    std::size_t used = 0;
    for (std::size_t at = 0; at < slots_.size(); ++at) {
      const Slot& slot = slots_[at];
      PyObject* own =
          at < given.size() ? PyTuple_GET_ITEM(given.ptr(), at) : PyDict_GetItem(named.ptr(), slot.name.ptr());
      used += own != nullptr ? 1 : 0;
      if (own != nullptr ? !arguments.add(slot, own, is_bytes)
                         : slot.default_bytes.is_none() || !arguments.add(slot, slot.default_bytes.ptr(), true))
        return refusal();
    }
    if (used != given.size() + named.size()) return refusal();

    std::byte* const result = result_ ? arguments.allocate(result_->bytes, result_->alignment) : nullptr;
    arguments.launch(*kernel_, result);
    if (!result_) return py::none();
    return result_->shape.empty() ? load_number(result, result_->number)
                                  : read_result_(new_bytearray(result, result_->bytes));
  }

 private:
  const detail::KernelInfo* kernel_;
  std::vector<Slot> slots_;
  std::optional<Slot> result_;
  py::object read_result_;
};

/// It is never unloaded, since the runtime keeps pointers into it.
std::vector<AnyExport> open_library(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  const void* table = library != nullptr ? dlsym(library, "amr_exports") : nullptr;
  if (table == nullptr) detail::fail("load: ", dlerror());
  std::vector<AnyExport> exports;
  for (const detail::Export& entry : *static_cast<decltype(amr_exports)*>(table)) exports.push_back({entry});
  return exports;
}

bool write_value(const AnyExport& code, py::handle buffer, std::size_t alignment) {
  const Bytes bytes(buffer, PyBUF_WRITABLE);
  Arguments memory;
  std::byte* const aligned = memory.allocate(bytes.span().size(), alignment);
  std::ranges::copy(bytes.span(), aligned);
  const bool exists = std::get<detail::WriteValue>(code.entry)(aligned);
  std::copy_n(aligned, bytes.span().size(), bytes.span().begin());
  return exists;
}

}  // namespace

void add_launches(py::module_& module) {
  py::class_<AnyExport>(module, "Export").def("write", write_value);
  py::class_<Launch>(module, "Launch")
      .def(py::init<const AnyExport&, const py::list&, py::handle>())
      .def("attempt", &Launch::attempt);
  module.def("open_library", open_library);
}

}  // namespace amr::python
