#include "io/saved_particles.hpp"

#include <array>
#include <cstring>

namespace amr::detail {
namespace {

std::string path_of(const CheckpointParts::ParticlePart& part, const ParticleMember& member) {
  return member.offset == part.state->format().id_member().offset ? part.path + "/ids"
                                                                  : part.path + "/members/" + member.name;
}

/// As `dataset_checksum` of the bytes of all ranks. Collective.
std::uint32_t joint_checksum(Comm& comm, const std::string& path, std::uint32_t own, std::size_t bytes) {
  std::uint32_t sum = dataset_checksum(path, {});
  for (const auto& [next, size] : comm.gather(std::vector{std::array<std::size_t, 2>{own, bytes}}))
    sum = joined_checksum(sum, static_cast<std::uint32_t>(next), size);
  return sum;
}

}  // namespace

ParticleWriter::ParticleWriter(const CheckpointParts::ParticlePart& part, hdf5::Outline& outline)
    : copy_("save_checkpoint", *part.state), first_dataset_(outline.datasets.size()) {
  for (const auto& [member, bytes] : copy_.columns) {
    const std::string path = path_of(part, member);
    outline.datasets.push_back({path, member.type, shape_of(member, copy_.total)});
    outline.set(path, "crc32",
                std::array{joint_checksum(part.state->mesh().comm(), path, checksum(bytes), bytes.size())});
  }
  const auto [next_id, moves] = part.state->counters();
  add_with_checksum(outline, hdf5::dataset_of<std::int64_t>(part.path + "/counters", std::array{next_id, moves}));
}

void ParticleWriter::write(const SharedFile& file) const {
  for (std::size_t dataset = first_dataset_; const ParticleColumns::Column& column : copy_.columns)
    file.write(dataset++, copy_.first_byte(column), column.bytes);
}

SavedParticles::SavedParticles(const Archive& archive, const CheckpointParts::ParticlePart& part)
    : particles_(part.state) {
  if (!archive.reader().has("/particles")) fail("it has no particles '", part.name, "'");
  archive.require(part.path, "particles", part.name);
  const auto counters = archive.numbers<std::int64_t>(part.path + "/counters", 2);
  counters_ = {counters[0], counters[1]};
  const hdf5::Shape all = archive.reader().describe(part.path + "/ids").shape;
  if (all.size() != 1 || all[0] > counters_.next_id) refuse_as_altered(part.path + "/ids has the wrong size");
  const Comm& comm = particles_->mesh().comm();
  const auto row_of = [&](int rank) { return static_cast<std::int64_t>(Int128{all[0]} * rank / comm.size()); };
  const hdf5::Reader::Rows rows{row_of(comm.rank()), row_of(comm.rank() + 1) - row_of(comm.rank())};
  const RecordFormat& format = particles_->format();
  records_.resize(rows.count * format.bytes());
  for (const ParticleMember& member : columns_of(format)) {
    const std::string path = path_of(part, member);
    archive.require(path, text("particles '", part.name, "' with a member").c_str(), member.name);
    const auto [type, shape] = archive.reader().describe(path);
    if (type != member.type || shape != shape_of(member, all[0]))
      fail("the member '", member.name, "' of its particles '", part.name, "' is ",
           in_words(type, shape.size() > 1 ? shape[1] : 1), ", but this one is ", in_words(member.type, member.count));
    std::vector<std::byte> bytes(rows.count * member.bytes());
    archive.reader().read(path, {&rows, 1}, bytes);
    checked_.push_back({path, archive.reader().number(path, "crc32"), checksum(bytes), bytes.size()});
    for (std::int64_t row = 0; row < rows.count; ++row)
      std::memcpy(&records_[(row * format.bytes()) + member.offset], &bytes[row * member.bytes()], member.bytes());
  }
}

std::string SavedParticles::find_damage() const {
  std::string damaged;
  for (const auto& [path, expected, own, bytes] : checked_)
    if (joint_checksum(particles_->mesh().comm(), path, own, bytes) != expected) damaged = path;
  return damaged;
}

void SavedParticles::check_positions() const {
  if (const auto complaint = particles_->find_stray(records_)) refuse_as_altered(*complaint);
}

}  // namespace amr::detail
