#include "io/particle_columns.hpp"

#include <cstring>
#include <numeric>

#include "fail.hpp"

namespace amr::detail {

ParticleColumns::ParticleColumns(const char* who, const ParticlesState& particles) {
  Comm& comm = particles.mesh().comm();
  const std::int64_t record_bytes = particles.format().bytes();
  comm.together(explained(
      [&] { return text(who, ": out of memory for a copy of ", particles.label()); },
      [&] {
        const std::vector<std::byte> records = particles.own_records();
        if (const auto complaint = particles.find_stray(records)) fail(who, ": ", *complaint);
        count = std::ssize(records) / record_bytes;
        for (const ParticleMember& member : columns_of(particles.format())) {
          std::vector<std::byte>& bytes =
              columns.emplace_back(Column{member, std::vector<std::byte>(count * member.bytes())}).bytes;
          for (std::int64_t row = 0; row < count; ++row)
            std::memcpy(&bytes[row * member.bytes()], &records[(row * record_bytes) + member.offset], member.bytes());
        }
      }));
  const std::vector<std::int64_t> counts = comm.gather(std::vector{count});
  first = std::reduce(counts.begin(), counts.begin() + comm.rank());
  total = std::reduce(counts.begin(), counts.end());
}

std::vector<ParticleMember> columns_of(const RecordFormat& format) {
  std::vector members(format.type().members.begin(), format.type().members.end());
  members.push_back(format.id_member());
  return members;
}

hdf5::Shape shape_of(const ParticleMember& member, std::int64_t rows) {
  return member.count == 1 ? hdf5::Shape{rows} : hdf5::Shape{rows, member.count};
}

}  // namespace amr::detail
