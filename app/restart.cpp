#include "restart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include <amr/files/checkpoint.hpp>

#include "key_table.hpp"

namespace amr::app::detail {

void continue_settings(RunFile& file, const Program& program, const std::filesystem::path& checkpoint,
                       const std::function<void()>& change) {
  std::string name;
  std::string settings;
  double fixed_step = 0;
  double time = 0;
  load_checkpoint(
      checkpoint,
      {{stored::program, name}, {stored::settings, settings}, {stored::fixed_step, fixed_step}, {stored::time, time}});
  if (name != program.name)
    throw Error(fmt::format("'{}' is a checkpoint of the program '{}'", checkpoint.string(), name));

  KeyTable& keys = KeyTable::of(file);
  std::vector<Entry> entries = parse_entries(settings, checkpoint.string());
  for (Entry& entry : entries) entry.origin = checkpoint.string();
  keys.restore(std::move(entries));
  const KeyTable before = keys;
  change();

  std::vector<std::string> all = keys.keys();
  std::ranges::copy(before.keys(), std::back_inserter(all));
  for (const std::string& key : all) {
    const auto allows = [&](std::string_view allowed) {
      return allowed.ends_with('.') ? key.starts_with(allowed) : key == allowed;
    };
    if (keys.differs(before, key) && std::ranges::none_of(program.changeable, allows))
      file.reject({key}, fmt::format("a restart cannot change '{}'", key));
  }
  constexpr Range any{0, 1e30};
  if (keys.has("time.steps") && fixed_step > 0 && file.real("time.steps", any) + 0.5 < time / fixed_step)
    file.reject({"time.steps"}, fmt::format("'time.steps' is less than the checkpoint's, {:.0f}", time / fixed_step));
  if (keys.has("time.end") && file.real("time.end", any) <= time - (fixed_step > 0 ? fixed_step : 1e-12 * time))
    file.reject({"time.end"}, fmt::format("'time.end' lies before the checkpoint's time, {:.6g}", time));
  if (fixed_step == 0) return;
  if (keys.has("time.step") && keys.differs(before, "time.step"))
    file.reject({"time.step"}, "a restart cannot change 'time.step'");
  keys.kept_step = fixed_step;
}

}  // namespace amr::app::detail
