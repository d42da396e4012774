#include <optional>
#include <tuple>

#include "handles.hpp"

namespace amr::python {
namespace {

/// The name, the offset, the `NumberType::Kind`, the bytes of a number, and the count.
using MemberRow = std::tuple<std::string, std::size_t, int, int, int>;

/// Particles with the description of their struct, to which they refer.
class Described {
 public:
  Described(const AnyMesh& mesh, const std::string& name, std::size_t bytes, std::size_t record_bytes,
            std::vector<MemberRow> rows, int cost)
      : rows_(std::move(rows)), handle_(mesh.state(), name, {bytes, record_bytes, list_members()}, cost) {}

  detail::ParticleHandle& handle() { return handle_; }

 private:
  std::span<const detail::ParticleMember> list_members() {
    for (const auto& [name, offset, kind, bytes, count] : rows_)
      members_.push_back({name.c_str(), offset, {static_cast<detail::NumberType::Kind>(kind), bytes}, count});
    return members_;
  }

  std::vector<MemberRow> rows_;
  std::vector<detail::ParticleMember> members_;
  detail::ParticleHandle handle_;
};

AnyParticles make_particles(const AnyMesh& mesh, const std::string& name, const py::object& layout, std::size_t bytes,
                            std::size_t record_bytes, const std::vector<MemberRow>& members, int cost) {
  const auto described =
      mesh.keeper->keep([&] { return std::make_shared<Described>(mesh, name, bytes, record_bytes, members, cost); });
  return {{described, &described->handle()}, layout};
}

/// Without vectors, the boundary absorbs.
void set_particle_boundary(const AnyParticles& particles, int axis, int side,
                           const std::optional<std::vector<std::pair<std::size_t, int>>>& vectors) {
  using Kind = detail::ParticleRule::Kind;
  detail::ParticleRule rule{vectors ? Kind::reflecting : Kind::absorbing};
  if (vectors)
    for (const auto& [offset, scalar_bytes] : *vectors) rule.turned.push_back({offset, scalar_bytes});
  particles.held->set_boundary(axis, static_cast<Side>(side), rule);
}

}  // namespace

void add_particles(py::module_& module) {
  using Self = const AnyParticles&;
  py::class_<AnyParticles>(module, "Particles")
      .def(py::init(&make_particles))
      .def("size", [](Self self) { return self.held->size(); })
      .def("set_boundary", set_particle_boundary)
      .def("add", [](Self self, py::handle values) { return self.held->add(Bytes(values).span()); })
      .def("values",
           [](Self self, std::size_t bytes_of_one) {
             py::bytearray values = new_bytearray(nullptr, self.held->size() * bytes_of_one);
             self.held->copy_values(Bytes(values).span());
             return values;
           })
      .def("ids", [](Self self) {
        std::vector<std::int64_t> ids(self.held->size());
        self.held->copy_ids(ids);
        return bytearray_of(ids);
      });
}

}  // namespace amr::python
