// Slices, and the tables and pictures that are written from them.
#include <optional>
#include <tuple>

#include <amr/files/slice.hpp>

#include "handles.hpp"

namespace amr::python {
namespace {

/// The user may have changed the name and the values.
Slice changed(Slice slice, const std::string& name, py::handle values) {
  slice.name = name;
  slice.values = vector_from<double>(values);
  return slice;
}

PictureOptions picture_options(const py::dict& given) {
  PictureOptions options;
  take(given, "pixels", options.pixels);
  take(given, "component", options.component);
  take(given, "range", options.range);
  take(given, "outline_blocks", options.outline_blocks);
  take(given, "arrows", options.arrows);
  take(given, "nan_colour", options.nan_colour);
  take(given, "transposed", options.transposed);
  take(given, "overwrite", options.overwrite);
  take(given, "title", options.title);
  take(given, "time", options.time);
  take(given, "time_unit", options.time_unit);
  take(given, "length_unit", options.length_unit);
  take(given, "value_unit", options.value_unit);
  take(given, "arrow_unit", options.arrow_unit);
  take(given, "value_name", options.value_name);
  take(given, "first_axis_name", options.first_axis_name);
  take(given, "second_axis_name", options.second_axis_name);
  take(given, "palette", options.palette);
  for (const auto& [position, label, symbol] :
       given["marks"].cast<std::vector<std::tuple<std::array<double, 2>, std::string, int>>>())
    options.marks.push_back({position, label, static_cast<Mark::Symbol>(symbol)});
  return options;
}

/// Lists the leaves within one cell of a grid over the plane, by their lower and upper corners in shares of the plane
/// and their levels below the finest.
void list_blocks(const Slice& slice, std::array<int, 2> cell, std::array<int, 2> cells, std::vector<double>& rows) {
  const auto share = [&](int axis, double within) { return (cell[axis] + within) / cells[axis]; };
  const detail::SlicedBlock block = slice.origin.block_at({share(0, 0.5), share(1, 0.5)});
  if (block.per_axis == cells) {
    rows.insert(rows.end(), {share(0, 0), share(1, 0), share(0, 1), share(1, 1), 1.0 * block.levels_below_finest});
    return;
  }
  const int across = block.per_axis[0] > cells[0] ? 2 : 1;
  const int up = block.per_axis[1] > cells[1] ? 2 : 1;
  for (int part = 0; part < across * up; ++part)
    list_blocks(slice, {(cell[0] * across) + (part % across), (cell[1] * up) + (part / across)},
                {cells[0] * across, cells[1] * up}, rows);
}

}  // namespace

void add_slices(py::module_& module) {
  using Name = const std::string&;
  py::class_<Slice>(module, "Slice")
      .def("take_values", [](Slice& self) { return bytearray_of(std::exchange(self.values, {})); })
      .def("axes",
           [](const Slice& self) {
             py::list axes;
             for (const auto& [number, lower, upper, positions] : self.axes)
               axes.append(py::make_tuple(number, lower, upper, bytearray_of(positions)));
             return axes;
           })
      .def("blocks",
           [](const Slice& self, std::array<int, 2> roots) {
             std::vector<double> rows;
             for (int root = 0; root < roots[0] * roots[1]; ++root)
               list_blocks(self, {root % roots[0], root / roots[0]}, roots, rows);
             return bytearray_of(rows);
           })
      .def("write_csv", [](const Slice& self, Name file, Name name, py::handle values,
                           bool overwrite) { write_csv(file, changed(self, name, values), {overwrite}); })
      .def("write_png", [](const Slice& self, Name file, Name name, py::handle values, const py::dict& options) {
        write_png(file, changed(self, name, values), picture_options(options));
      });
  module.def("slice", [](const AnyField& field, std::optional<std::pair<int, double>> cut, std::optional<int> level) {
    return detail::take_slice(field.state(), cut ? std::optional(detail::Cut{cut->first, cut->second}) : std::nullopt,
                              level);
  });
  module.def("plane_averages", [](const AnyField& field, int axis, py::handle positions) {
    return detail::average_planes(field.state(), axis, vector_from<double>(positions));
  });
}

}  // namespace amr::python
