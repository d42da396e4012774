// Takes out the part of the emulator that AMR_TEST_WITHOUT names. The linker leads its calls here.
#include <cstddef>
#include <cstdlib>
#include <string_view>

namespace {

bool is_without(std::string_view part) {
  const char* named = std::getenv("AMR_TEST_WITHOUT");
  return named != nullptr && named == part;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are the linker's
extern "C" {

void __real_amr_emulated_barrier();
int __real_amr_emulated_copy(void* to, const void* from, std::size_t bytes, int kind);

void __wrap_amr_emulated_barrier() {
  static const bool skipped = is_without("barrier");
  if (!skipped) __real_amr_emulated_barrier();
}

int __wrap_amr_emulated_copy(void* to, const void* from, std::size_t bytes, int kind) {
  constexpr int host_to_device = 1;
  return is_without(kind == host_to_device ? "upload" : "download") ? 0
                                                                    : __real_amr_emulated_copy(to, from, bytes, kind);
}
}
// NOLINTEND(readability-identifier-naming)
