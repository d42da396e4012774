#pragma once

namespace amr {

struct FileOptions {
  /// Without it, a process replaces only the files that it has written, or has restarted from.
  bool overwrite = false;
};

}  // namespace amr
