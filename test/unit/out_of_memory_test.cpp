// When memory runs out, a call throws amr::Error and leaves everything as it was.
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstddef>
#include <fstream>
#include <functional>
#include <string>
#include <vector>

#include "fixtures.hpp"
#include "kernels.amr.hpp"

namespace unit {
namespace {

constexpr std::size_t mebibyte = 1U << 20U;

/// While it lives, the process can grow by only so much.
class MemoryLimit {
 public:
  explicit MemoryLimit(std::size_t spare_bytes) {
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    EXPECT_EQ(getrlimit(RLIMIT_AS, &usual_), 0);
    const rlimit tight{(pages * sysconf(_SC_PAGESIZE)) + spare_bytes, usual_.rlim_max};
    EXPECT_EQ(setrlimit(RLIMIT_AS, &tight), 0);
  }
  MemoryLimit(const MemoryLimit&) = delete;
  MemoryLimit(MemoryLimit&&) = delete;
  MemoryLimit& operator=(const MemoryLimit&) = delete;
  MemoryLimit& operator=(MemoryLimit&&) = delete;
  ~MemoryLimit() { setrlimit(RLIMIT_AS, &usual_); }

 private:
  rlimit usual_{};
};

bool runs_out(std::size_t spare_bytes, const std::function<void()>& call) {
  try {
    const MemoryLimit limit(spare_bytes);
    call();
    return false;
  } catch (const amr::Error& error) {
    EXPECT_NE(std::string(error.what()).find("memory"), std::string::npos) << error.what();
    return true;
  }
}

/// Three fields of 5 MiB each, on a mesh whose next regrid makes them half as large again.
struct Simulation {
  Simulation() {
    for (const amr::Centring centring : {amr::cell, amr::node, amr::face(1)}) {
      fields.emplace_back(mesh, "f" + std::to_string(fields.size()), amr::FieldOptions{.centring = centring});
      fill_with_noise(fields.back(), 0, fields.size());
    }
    for (int y = 0; y < 4; ++y)
      for (int x = 2; x < 4; ++x) mesh.refine({x, y});
    mesh.coarsen({0, 0});
  }

  /// Depends on the levels, on all data, and on the halos.
  std::vector<double> fingerprint() {
    std::vector<double> numbers;
    for (const Field& field : fields) {
      average(field, scratch);
      numbers.insert(numbers.end(), {total(field), total(scratch)});
    }
    for (const int level : levels_of(mesh)) numbers.push_back(level);
    return numbers;
  }

  amr::Mesh<2> mesh = three_levels(128);
  Field scratch{mesh, "scratch"};
  std::vector<Field> fields;
};

class OutOfMemory : public testing::Test {
 protected:
  void SetUp() override {
#ifdef AMR_TEST_SANITIZED
    GTEST_SKIP() << "AddressSanitizer cannot work under a limit on the address space";
#endif
    if (!runs_on_cpu()) GTEST_SKIP() << "the limit is on the host's memory";
  }
};

// The limit loosens step by step, so that each field in turn is the one that does not fit.
TEST_F(OutOfMemory, ARegridLeavesTheMeshTheFieldsAndTheMarks) {
  Simulation squeezed;
  const std::vector<double> before = squeezed.fingerprint();
  int failures = 0;
  for (std::size_t spare = 0; runs_out(spare, [&] { squeezed.mesh.regrid(); }); spare += mebibyte) {
    ASSERT_EQ(squeezed.fingerprint(), before) << "with " << spare << " bytes to spare";
    ASSERT_LT(++failures, 500);
  }
  EXPECT_GT(failures, 3);

  Simulation roomy;
  ASSERT_TRUE(roomy.mesh.regrid());
  EXPECT_EQ(squeezed.fingerprint(), roomy.fingerprint());
}

TEST_F(OutOfMemory, SmallRegridsNeedNoSecondCopyOfAField) {
  amr::Mesh<2> mesh({.blocks = {32, 32}, .block_cells = 64, .levels = 2});
  Field u(mesh, "u");  // 32 MiB
  add(u, 1);
  for (int round = 0; round < 10; ++round) {
    mesh.refine({round + 1, 7});
    mesh.coarsen({round, 7});
    // The first leaves room for the others.
    EXPECT_FALSE(runs_out((round == 0 ? 100 : 8) * mebibyte, [&] { EXPECT_TRUE(mesh.regrid()); }));
  }
  EXPECT_EQ(total(u), static_cast<double>(mesh.leaf_cells()));
}

TEST_F(OutOfMemory, ANewFieldLeavesTheOthers) {
  Simulation simulation;
  const std::vector<double> before = simulation.fingerprint();
  EXPECT_TRUE(runs_out(mebibyte, [&] {
    std::vector<Field> more;
    more.reserve(100);
    while (more.size() < 100) more.emplace_back(simulation.scratch, "more");
  }));
  EXPECT_EQ(simulation.fingerprint(), before);
  EXPECT_TRUE(simulation.mesh.regrid());
}

}  // namespace
}  // namespace unit
