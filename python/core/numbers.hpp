// Numbers between Python's objects and a kernel's bytes.
#pragma once

#include <cstddef>

#include <pybind11/pybind11.h>

namespace amr::python {

struct NumberFormat {
  char kind = 'V';  ///< as in NumPy: b, i, u or f, and anything else for what is no number
  int bytes = 0;
};

/// The reference lasts as long as the process.
pybind11::handle numpy_class(const char* name);

/// Returns false, with no Python error, unless `value` is a number of that kind and in its range.
bool store_number(PyObject* value, NumberFormat format, std::byte* to);

pybind11::object load_number(const std::byte* from, NumberFormat format);

}  // namespace amr::python
