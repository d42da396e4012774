#include "device/cuda/tables.hpp"

#include <algorithm>
#include <cstring>

#include "device/cuda/calls.hpp"

namespace amr::detail::cuda {
namespace {

constexpr std::size_t most_kept_tables = 64;
constexpr std::size_t most_kept_bytes = std::size_t{256} << 20;
/// A table up to this size is changed without making the host wait.
constexpr std::size_t most_sent_bytes = 16384;

}  // namespace

const void* Tables::on_device(std::span<const std::byte> host) {
  if (host.empty()) return nullptr;
  auto copy = std::ranges::find_if(
      copies_, [&](const Copy& held) { return held.origin == host.data() && held.bytes.size() == host.size(); });
  const bool is_new = copy == copies_.end();
  if (is_new)
    copies_.push_front({host.data(), std::vector<std::byte>(host.size()), allocate(host.size())});
  else
    copies_.splice(copies_.begin(), copies_, copy);

  Copy& used = copies_.front();
  if (is_new || std::memcmp(used.bytes.data(), host.data(), host.size()) != 0) {
    (host.size() <= most_sent_bytes ? send_to_device : copy_to_device)(used.buffer.get(), host);
    std::ranges::copy(host, used.bytes.begin());
  }
  return used.buffer.get();
}

void Tables::trim() {
  // The bytes of the last few do not count, or a step with one large table would send it every time.
  constexpr std::size_t always_kept = 8;
  std::size_t count = 0;
  std::size_t bytes = 0;
  std::erase_if(copies_, [&](const Copy& copy) {
    bytes += ++count > always_kept ? copy.bytes.size() : 0;
    return count > most_kept_tables || bytes > most_kept_bytes;
  });
}

}  // namespace amr::detail::cuda
