#include "numbers.hpp"

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace amr::python {
namespace {

namespace py = pybind11;

static_assert(std::endian::native == std::endian::little, "integers are cut and widened by their first bytes");

bool is_integer(PyObject* value) {
  static auto* const integer = reinterpret_cast<PyTypeObject*>(numpy_class("integer").ptr());
  return PyLong_CheckExact(value) || PyObject_TypeCheck(value, integer);
}

bool has_failed() {
  if (PyErr_Occurred() == nullptr) return false;
  PyErr_Clear();
  return true;
}

bool store_real(PyObject* value, int bytes, std::byte* to) {
  static const py::handle single = numpy_class("float32");
  if (!PyFloat_Check(value) && !py::type::handle_of(value).is(single) && !is_integer(value)) return false;
  const double number = PyFloat_AsDouble(value);
  const auto narrow = static_cast<float>(number);
  if (has_failed() || (bytes == sizeof narrow && std::isinf(narrow) && !std::isinf(number))) return false;
  std::memcpy(to, bytes == sizeof narrow ? static_cast<const void*>(&narrow) : &number, bytes);
  return true;
}

bool store_integer(PyObject* value, NumberFormat format, std::byte* to) {
  if (!is_integer(value)) return false;
  const std::int64_t number = PyLong_AsLongLong(value);
  const std::int64_t beyond = number >> ((8 * format.bytes) - 1);
  if (has_failed() || beyond < (format.kind == 'i' ? -1 : 0) || beyond > (format.kind == 'i' ? 0 : 1)) return false;
  std::memcpy(to, &number, format.bytes);
  return true;
}

}  // namespace

py::handle numpy_class(const char* name) { return py::object(py::module_::import("numpy").attr(name)).release(); }

bool store_number(PyObject* value, NumberFormat format, std::byte* to) {
  if (format.kind == 'f') return store_real(value, format.bytes, to);
  if (format.kind == 'i' || format.kind == 'u') return store_integer(value, format, to);
  if (format.kind != 'b' || !PyBool_Check(value)) return false;
  *to = static_cast<std::byte>(value == Py_True);
  return true;
}

py::object load_number(const std::byte* from, NumberFormat format) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, from, format.bytes);
  const int unused = 64 - (8 * format.bytes);
  if (format.kind == 'b') return py::bool_(bits != 0);
  if (format.kind == 'u') return py::int_(bits);
  if (format.kind == 'i') return py::int_(static_cast<std::int64_t>(bits << unused) >> unused);
  return py::float_(unused == 0 ? std::bit_cast<double>(bits) : std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
}

}  // namespace amr::python
