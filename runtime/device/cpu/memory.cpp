#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <new>

#include "device/cpu/cpu.hpp"
#include "device/host_memory.hpp"

namespace amr::detail {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t page = 4096;
constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr std::size_t least_mapped = std::size_t{256} << 10;

Buffer allocate_small(std::size_t bytes) {
  Buffer buffer(static_cast<std::byte*>(::operator new(bytes, std::align_val_t{cache_line})),
                [](std::byte* memory) { ::operator delete(memory, std::align_val_t{cache_line}); });
  std::memset(buffer.get(), 0, bytes);
  return buffer;
}

/// Fields of one size would otherwise compete for the same cache sets, and their loads and stores would look alike in
/// the 12 address bits by which a core guesses dependencies.
std::size_t next_skew() {
  static std::atomic<std::size_t> count;
  return count++ % 16 * (page + (25 * cache_line));
}

/// Mapped by itself, so that it returns to the system at a regrid.
Buffer allocate_large(std::size_t bytes) {
  if (!fits_in_host(static_cast<double>(bytes))) throw OutOfMemory(bytes);
  const std::size_t skew = next_skew();
  const std::size_t used = skew + bytes;
  const std::size_t mapped = used + huge_page;
  void* mapping = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw OutOfMemory(bytes);
  auto* start = static_cast<std::byte*>(mapping) + (-reinterpret_cast<std::uintptr_t>(mapping) % huge_page);
  Buffer buffer(start + skew, [mapping, mapped](std::byte*) { munmap(mapping, mapped); });
  madvise(start, used / huge_page * huge_page, MADV_HUGEPAGE);

  // Claim the pages now, so that the next check sees them, each from about the thread that will use it.
#pragma omp parallel for schedule(static) if (used > 2 * huge_page)
  for (std::size_t first = 0; first < used; first += huge_page)
    for (std::size_t at = std::max(first, skew / page * page); at < std::min(first + huge_page, used); at += page)
      start[at] = std::byte{0};
  return buffer;
}

}  // namespace

Buffer Cpu::allocate(std::size_t bytes) { return bytes < least_mapped ? allocate_small(bytes) : allocate_large(bytes); }

std::size_t Cpu::available_bytes() { return available_host_bytes(); }

Buffer Cpu::mirror(std::span<const std::byte> host) {
  return {const_cast<std::byte*>(host.data()), [](std::byte*) {}};
}

void Cpu::refresh(const Buffer& mirror, std::span<const std::byte> host) { store(mirror.get(), host); }

void Cpu::store(void* to, std::span<const std::byte> host) {
  if (to != host.data()) std::memcpy(to, host.data(), host.size());
}

void Cpu::fetch(const void* from, std::span<std::byte> host) {
  if (from != host.data()) std::memcpy(host.data(), from, host.size());
}

}  // namespace amr::detail
