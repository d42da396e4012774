#include "device/profile.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iomanip>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <amr/ranks.hpp>

#include "fail.hpp"

namespace amr::detail {
namespace {

struct ProfileRow {
  std::int64_t calls = 0;
  double seconds = 0;
  double halo_seconds = 0;
  double points = 0;
  double bytes = 0;
  std::optional<WayFacts> last_way;
};

struct Profile {
  std::mutex guard;
  std::map<std::string, ProfileRow> rows;
};

Profile* find_profile();

constexpr const char* way_columns = " %6s %9s %9s  %s";

void print_way(const WayFacts& facts, double bandwidth) {
  const auto shown = [&](double figure, int digits) {
    return facts.registers > 0 ? text(std::fixed, std::setprecision(digits), figure) : "-";
  };
  std::fprintf(stderr, way_columns, shown(bandwidth / facts.peak_bandwidth, 2).c_str(),
               shown(facts.registers, 0).c_str(), shown(facts.occupancy, 2).c_str(), facts.way.c_str());
}

void print_profile() {
  Profile& profile = *find_profile();
  const std::lock_guard lock(profile.guard);
  std::vector<std::pair<std::string, ProfileRow>> rows(profile.rows.begin(), profile.rows.end());
  std::ranges::sort(rows, std::greater{}, [](const auto& row) { return row.second.seconds + row.second.halo_seconds; });
  ProfileRow all;
  int width = 8;
  for (const auto& [name, row] : rows) {
    width = std::max(width, static_cast<int>(name.size()));
    all.seconds += row.seconds;
    all.halo_seconds += row.halo_seconds;
  }
  std::fprintf(stderr, "%-*s %9s %10s %10s %14s %10s %8s", width, "profile", "calls", "seconds", "halos", "points",
               "Mpoint/s", "GB/s");
  if (std::ranges::any_of(rows, [](const auto& row) { return row.second.last_way.has_value(); }))
    std::fprintf(stderr, way_columns, "share", "registers", "occupancy", "way");
  std::fputc('\n', stderr);
  for (const auto& [name, row] : rows) {
    std::fprintf(stderr, "%-*s %9lld %10.4f", width, name.c_str(), static_cast<long long>(row.calls), row.seconds);
    if (row.points > 0)
      std::fprintf(stderr, " %10.4f %14.0f %10.1f %8.2f", row.halo_seconds, row.points, row.points / row.seconds / 1e6,
                   row.bytes / row.seconds / 1e9);
    if (row.points > 0 && row.last_way) print_way(*row.last_way, row.bytes / row.seconds);
    std::fputc('\n', stderr);
  }
  std::fprintf(stderr, "%-*s %9s %10.4f %10.4f\n", width, "total", "", all.seconds, all.halo_seconds);
}

/// Never destroyed, so that static fields may use it to the end.
Profile* find_profile() {
  static Profile* const profile = []() -> Profile* {
    const char* given = std::getenv("AMR_PROFILE");
    const std::string_view setting = given != nullptr ? given : "";
    if (setting.empty() || setting == "0") return nullptr;
    if (setting != "1") fail("AMR_PROFILE is '", setting, "', but must be 0 or 1");
    if (rank() == 0) std::atexit(print_profile);
    return new Profile;
  }();
  return profile;
}

}  // namespace

Timed::Timed(Backend& backend, const char* name, Part part, std::int64_t points, int bytes_per_point)
    : name_(name), part_(part), points_(points), bytes_per_point_(bytes_per_point) {
  if (find_profile() == nullptr) return;
  backend.synchronize();
  backend_ = &backend;
  exceptions_ = std::uncaught_exceptions();
  start_ = std::chrono::steady_clock::now();
}

void Timed::note_way(const KernelInfo& kernel) const {
  if (backend_ == nullptr) return;
  std::optional<WayFacts> way = backend_->last_way(kernel);
  Profile& profile = *find_profile();
  const std::lock_guard lock(profile.guard);
  profile.rows[name_].last_way = std::move(way);
}

Timed::~Timed() noexcept(false) {  // NOLINT(bugprone-exception-escape)
  if (backend_ == nullptr || std::uncaught_exceptions() > exceptions_) return;
  backend_->synchronize();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start_;
  Profile& profile = *find_profile();
  const std::lock_guard lock(profile.guard);
  ProfileRow& row = profile.rows[name_];
  (part_ == Part::halos ? row.halo_seconds : row.seconds) += taken.count();
  row.calls += part_ == Part::work ? 1 : 0;
  row.points += static_cast<double>(points_);
  row.bytes += static_cast<double>(points_) * bytes_per_point_;
}

}  // namespace amr::detail
