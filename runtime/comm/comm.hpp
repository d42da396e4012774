// The ranks that share a mesh.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <amr/error.hpp>
#include <amr/ranks.hpp>

namespace amr::detail {

/// Folds what a call was given into one number, by which ranks find that their calls differ.
class Signature {
 public:
  template <class... Parts>
  explicit Signature(const Parts&... parts) {
    (add(parts), ...);
  }

  template <class T>
  void add(const T& part) {
    if constexpr (std::is_convertible_v<T, std::string_view>) {
      for (const char letter : std::string_view(part)) add(letter);
    } else if constexpr (requires { part.begin(); }) {
      for (const auto& each : part) add(each);
    } else {
      static_assert(std::is_scalar_v<T> && sizeof(T) <= sizeof value_);
      std::uint64_t bits = 0;
      std::memcpy(&bits, &part, sizeof(T));
      value_ = (value_ ^ bits) * 0x9e3779b97f4a7c15U;
      value_ ^= value_ >> 29U;
    }
  }
  /// Of each byte, only the bits of `mask` count.
  void add_bytes(std::span<const std::byte> bytes, unsigned char mask = 0xff) {
    const std::uint64_t masks = mask * 0x0101010101010101U;
    for (; bytes.size() >= sizeof masks; bytes = bytes.subspan(sizeof masks)) {
      std::uint64_t word = 0;
      std::memcpy(&word, bytes.data(), sizeof word);
      add(word & masks);
    }
    for (const std::byte byte : bytes) add(byte & std::byte{mask});
  }
  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 1;
};

/// An error that every rank throws from the same call.
struct SharedError : Error {
  using Error::Error;
};

enum class Combination : std::uint8_t { sum_of_int64, max_of_int64, max_of_int8, or_of_bytes };

/// Its size is a multiple of `message_unit`.
struct Message {
  int rank;
  std::span<std::byte> bytes;
};
inline constexpr std::size_t message_unit = 64;

/// Bytes for each of some ranks, or from each.
using Parcels = std::map<int, std::vector<std::byte>>;

/// Whether this thread is within `with_values_of_each_rank`.
bool ranks_may_differ();

/// Whether this thread is in the step of amr::subcycle.
inline thread_local bool is_in_subcycle = false;
/// Throws if it is.
void refuse_in_subcycle(const char* call);

/// A file that all ranks of a communicator have open. Its errors tell only the cause.
class CommFile {
 public:
  CommFile() = default;
  CommFile(const CommFile&) = delete;
  CommFile& operator=(const CommFile&) = delete;
  CommFile(CommFile&&) = delete;
  CommFile& operator=(CommFile&&) = delete;
  /// Collective, unless it is closed.
  virtual ~CommFile() = default;

  virtual void write(std::int64_t offset, std::span<const std::byte> bytes) = 0;
  /// Returns once the disk has it all. Collective.
  virtual void close() = 0;
};

/// This class is a communicator of one. All ranks of a communicator make the same calls in the same order, and if they
/// do not, the job ends with a message.
class Comm {
 public:
  Comm() = default;
  Comm(const Comm&) = delete;
  Comm& operator=(const Comm&) = delete;
  Comm(Comm&&) = delete;
  Comm& operator=(Comm&&) = delete;
  virtual ~Comm() = default;

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_alone() const { return size_ == 1; }

  /// Opens each of the user's collective calls, and sends nothing. `name` lasts to the end of the program.
  template <class... Parts>
  void begin(const char* name, const Parts&... arguments) {
    if (is_in_subcycle) refuse_in_subcycle(name);
    if (!is_alone()) record(name, Signature(name, arguments...).value());
  }

  /// Of a user's numbers, for `begin`.
  [[nodiscard]] std::uint64_t signature_of(std::span<const std::byte> numbers) const {
    Signature signature;
    if (!is_alone() && !ranks_may_differ()) signature.add_bytes(numbers);
    return signature.value();
  }

  /// Runs `work`, which makes no collective call. If it throws on any rank, all throw with the first one's message.
  template <class Work>
  void together(Work work) {
    if (is_alone()) return work();
    std::optional<std::string> error;
    try {
      work();
    } catch (const std::exception& thrown) {
      error = thrown.what();
    }
    share(error);
  }

  /// Runs `work`, on which other ranks wait. If it throws on this rank alone, the job ends.
  template <class Work>
  auto or_abort(Work work) {
    if (is_alone()) return work();
    try {
      return work();
    } catch (const SharedError&) {
      throw;
    } catch (const std::exception& error) {
      abort(error.what());
      throw;
    }
  }

  // Every rank takes part in these.
  virtual void combine(std::span<std::byte> /*values*/, Combination /*how*/) {}
  /// What all ranks give, in their order.
  template <class T>
  std::vector<T> gather(const std::vector<T>& own) {
    if (is_alone()) return own;
    std::vector<T> all;
    gather_bytes(std::as_bytes(std::span(own)), [&](std::size_t bytes) {
      all.resize(bytes / sizeof(T));
      return std::as_writable_bytes(std::span(all));
    });
    return all;
  }
  virtual Parcels deliver(Parcels parcels) { return parcels; }
  /// Opens a file that exists, for writing. Requires several ranks.
  virtual std::unique_ptr<CommFile> open(const std::string& /*path*/) { return nullptr; }

  // Only the ranks that the messages name take part in these. One exchange ends before the next starts.
  virtual void start(std::span<const Message> /*sends*/, std::span<const Message> /*receives*/) {}
  /// Lets the messages move on, without waiting.
  virtual void nudge() {}
  virtual void await_receives() {}
  virtual void await_sends() {}
  /// Whether messages may lie in a GPU's memory.
  [[nodiscard]] virtual bool is_cuda_aware() const { return false; }

 protected:
  using MakeRoom = std::function<std::span<std::byte>(std::size_t bytes)>;

  Comm(int rank, int size) : rank_(rank), size_(size) {}

 private:
  virtual void gather_bytes(std::span<const std::byte> /*own*/, const MakeRoom& /*make_room*/) {}
  virtual void record(const char* /*name*/, std::uint64_t /*signature*/) {}
  /// Throws a SharedError if any rank has an error.
  virtual void share(const std::optional<std::string>& /*error*/) {}
  virtual void abort(const std::string& /*message*/) {}

  int rank_ = 0;
  int size_ = 1;
};

/// Of that communicator, or of the whole job. Collective.
std::shared_ptr<Comm> find_comm(const std::optional<Communicator>& communicator);

/// What a program that links MPI has.
struct MpiEntry {
  std::shared_ptr<Comm> (*find_comm)(const std::optional<Communicator>& communicator);
  int (*rank)();
  int (*ranks)();
  /// Returns only if MPI does not run.
  void (*exit_with_error)(const std::string& message);
};

}  // namespace amr::detail

/// A program links it only by asking for it, so that one built by hand needs none of MPI's libraries.
extern "C" [[gnu::weak]] const amr::detail::MpiEntry* amr_detail_find_mpi();
