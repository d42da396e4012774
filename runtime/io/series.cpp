// A series of snapshots and its index.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <future>
#include <iomanip>
#include <optional>
#include <utility>

#include <amr/files/checkpoint.hpp>
#include <amr/files/snapshots.hpp>

#include "device/profile.hpp"
#include "fail.hpp"
#include "io/particle_snapshot.hpp"
#include "io/series_index.hpp"
#include "io/snapshot.hpp"

namespace amr {
namespace detail {
namespace {

bool is_there(const Path& file) {
  std::error_code ignored;
  return std::filesystem::exists(file, ignored);
}

/// The times of the snapshots, followed by a checksum by which a restart recognises the series.
std::vector<double> numbers_in(std::span<const std::byte> bytes) {
  std::vector<double> numbers(bytes.size() / sizeof(double));
  std::ranges::copy(bytes, std::as_writable_bytes(std::span(numbers)).begin());
  if (numbers.empty()) fail("what it holds under the name of the snapshots is not a series");
  return numbers;
}

/// A checksum of up to a mebibyte, taken from all over the file.
std::uint32_t fingerprint(const Path& file) {
  std::ifstream stream(file, std::ios::binary | std::ios::ate);
  const std::streamoff size = stream.tellg();
  std::string sample(4096, '\0');
  std::uint32_t sum = 0;
  for (std::streamoff at = 0; at < size; at += std::max<std::streamoff>(std::ssize(sample), size / 256)) {
    stream.seekg(at).read(sample.data(), std::ssize(sample));
    sum = checksum(bytes_of(sample), sum);
  }
  return sum;
}

}  // namespace

class Series {
 public:
  Series(std::shared_ptr<MeshState> mesh, const Path& stem, const FileOptions& options)
      : mesh_(std::move(mesh)), stem_(stem), options_(options) {
    if (!stem.has_filename()) fail("snapshots: '", stem.string(), "' needs a name for the files, as in 'out/run'");
    if (!can_be_indexed(stem.filename()))
      fail("snapshots: the name '", stem.filename().string(), "' is not UTF-8, which ParaView's index requires");
  }
  Series(const Series&) = delete;
  Series& operator=(const Series&) = delete;
  Series(Series&&) = delete;
  Series& operator=(Series&&) = delete;
  ~Series() {
    try {
      if (writing_.valid()) writing_.get();
    } catch (const std::exception& error) {
      std::fprintf(stderr, "error: the last snapshot is lost: %s\n", error.what());
      std::atexit([] {
        std::fflush(nullptr);
        std::_Exit(EXIT_FAILURE);
      });
    }
  }

  void write(double time, std::span<FieldState* const> fields) {
    Signature signature(time);
    for (const FieldState* field : fields) {
      if (field->mesh() != mesh_ && field->mesh().get() != mesh_->surface())
        fail("snapshot: ", field->label(), " is on another mesh");
      signature.add(field->number());
    }
    write(time, signature, "fields", [&](hdf5::Outline& outline) {
      outline = snapshot_.take(*mesh_, time, fields);
      return [this](const SharedFile& file) { snapshot_.write(file); };
    });
  }

  void write(double time, const ParticlesState& particles) {
    if (&particles.mesh().whole() != &mesh_->whole()) fail("snapshot: ", particles.label(), " are on another mesh");
    write(time, Signature(time, particles.number()), particles.label(), [&](hdf5::Outline& outline) {
      return [copy = std::make_shared<ParticleSnapshot>(particles, time, outline)](const SharedFile& file) {
        copy->write(file);
      };
    });
  }

  void wait() {
    if (writing_.valid()) writing_.get();
  }

  StoredValue progress() {
    const auto get = [this] {
      wait();
      std::vector<double> numbers = times_;
      numbers.push_back(mesh_->comm().rank() == 0 ? mark(times_.size()) : 0);
      const auto bytes = bytes_of(numbers);
      return std::vector<std::byte>(bytes.begin(), bytes.end());
    };
    const auto check = [this](std::span<const std::byte> bytes) {
      if (writing_.valid()) writing_.wait();
      const std::vector<double> numbers = numbers_in(bytes);
      const std::size_t count = numbers.size() - 1;
      if (mesh_->comm().rank() != 0 || options_.overwrite || !is_there(index()) || mark(count) == numbers.back())
        return;
      // The user may have deleted old snapshots.
      if (count == 0 || is_there(file_of(count - 1)) ||
          std::ranges::count(read_index(), entry(count - 1, numbers[count - 1])) == 0)
        fail("'", index().string(),
             "' is not the series that it continues. Choose another name, or pass {.overwrite = true}");
    };
    const auto set = [this](std::span<const std::byte> bytes) {
      writing_ = {};
      times_ = numbers_in(bytes);
      times_.pop_back();
      first_own_ = times_.size();
      has_begun_ = false;
      if (mesh_->comm().rank() == 0 && is_there(index())) adopt_later_files();
    };
    return {number_type_of<double>, std::nullopt, get, check, set};
  }

 private:
  /// `take(outline)` makes a copy, and returns what writes that.
  template <class Take>
  void write(double time, const Signature& signature, const std::string& subject, Take take) {
    const Timed timed(mesh_->backend(), "(snapshots)");
    wait();
    if (!subject_.empty() && subject_ != subject)
      fail("snapshot: ParaView cannot show ", subject_, " and ", subject,
           " from one series, so give each an amr::Snapshots of its own");
    if (!std::isfinite(time)) fail("snapshot: its time is ", time);
    if (!times_.empty() && time <= times_.back())
      fail("snapshot: its time ", exact_text(time), " must be later than the last one's, ", exact_text(times_.back()));

    Comm& comm = mesh_->comm();
    comm.begin("a snapshot", stem_.native(), signature.value());
    hdf5::Outline outline;
    std::function<void(const SharedFile&)> put = take(outline);
    subject_ = subject;
    if (!has_begun_)
      comm.together([&] {
        if (comm.rank() == 0) clear_the_way();
      });
    has_begun_ = true;
    auto file = std::make_unique<SharedFile>(comm, file_of(times_.size()), outline, options_);
    times_.push_back(time);
    auto finish = [this, &comm, put = std::move(put), held = std::move(file)]() mutable {
      const auto own = std::move(held);
      try {
        comm.together([&] { put(*own); });
        own->complete();
        comm.together([&] {
          if (comm.rank() == 0) write_index();
        });
      } catch (const std::exception&) {
        times_.pop_back();
        throw;
      }
    };
    // Only the thread that calls the mesh may call MPI.
    if (comm.is_alone())
      writing_ = std::async(std::launch::async, std::move(finish));
    else
      finish();
  }

  [[nodiscard]] Path index() const { return Path(stem_) += ".hdf.series"; }
  [[nodiscard]] Path file_of(std::size_t number) const {
    return Path(stem_) += text('_', std::setw(4), std::setfill('0'), number, ".hdf");
  }
  [[nodiscard]] IndexEntry entry(std::size_t number, double time) const { return {file_of(number).filename(), time}; }
  [[nodiscard]] std::vector<IndexEntry> read_index() const { return index_entries(read_start(index(), SIZE_MAX)); }

  /// A checksum of the last of `count` snapshots or, if this folder has none yet, of the stem.
  [[nodiscard]] double mark(std::size_t count) const {
    return count > 0 && is_there(file_of(count - 1)) ? fingerprint(file_of(count - 1))
                                                     : checksum(bytes_of(stem_.lexically_normal().native()));
  }

  /// Lets this run replace the snapshots after its checkpoint. A kill may have kept the last out of the index.
  void adopt_later_files() {
    adopt(index());
    std::size_t number = times_.size();
    for (const IndexEntry& listed : read_index())
      if (listed.name == file_of(number).filename()) adopt(file_of(number++));
    if (read_start(file_of(number), 4) == "\x89HDF") adopt(file_of(number));
  }

  /// Drops the snapshots that this run will replace, since ParaView would show them with its own.
  void clear_the_way() {
    claim(index(), options_);
    std::size_t end = times_.size();
    while (is_there(file_of(end))) claim(file_of(end++), options_);
    // From the last, so that a kill leaves no gap.
    for (std::error_code ignored; end > times_.size();) std::filesystem::remove(file_of(--end), ignored);
    write_index();  // before any snapshot, since it tells a restart that the files are its own
  }

  /// A restart in another folder lists only the files that are there.
  void write_index() {
    std::vector<IndexEntry> entries;
    for (std::size_t number = 0; number < times_.size(); ++number)
      if (number >= first_own_ || is_there(file_of(number))) entries.push_back(entry(number, times_[number]));
    replace_file(index(), bytes_of(index_text(entries)));
  }

  std::shared_ptr<MeshState> mesh_;
  Path stem_;
  FileOptions options_;
  bool has_begun_ = false;
  /// What the series shows: fields, or one set of particles.
  std::string subject_;
  std::size_t first_own_ = 0;  ///< those before it were written before a restart
  // The writing thread has these to itself until it ends.
  std::vector<double> times_;
  Snapshot snapshot_;
  std::future<void> writing_;
};

}  // namespace detail

Snapshots::Snapshots(std::shared_ptr<detail::MeshState> mesh, const std::filesystem::path& stem,
                     const FileOptions& options)
    : series_(std::make_unique<detail::Series>(std::move(mesh), stem, options)) {}
Snapshots::Snapshots(Snapshots&&) noexcept = default;
Snapshots& Snapshots::operator=(Snapshots&&) noexcept = default;
Snapshots::~Snapshots() = default;

detail::Series& Snapshots::series() const {
  if (!series_) detail::fail("snapshots were used after they were moved from");
  return *series_;
}

void Snapshots::write(double time, const std::vector<FieldRef>& fields) {
  std::vector<detail::FieldState*> states;
  states.reserve(fields.size());
  for (const FieldRef& field : fields) states.push_back(&detail::Internals::handle_in(field).state());
  series().write(time, states);
}

void Snapshots::write(double time, ParticlesRef particles) {
  series().write(time, detail::Internals::handle_in(particles).state());
}

void Snapshots::wait() { series().wait(); }

Kept::Kept(std::string name, Snapshots& snapshots) : name_(std::move(name)), value_(snapshots.series().progress()) {}

}  // namespace amr
