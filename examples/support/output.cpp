#include "support/output.hpp"

namespace support {

OutputSettings read_output_settings(const RunFile& file, const Destination& destination) {
  return {destination,
          file.integer("output.pictures", {1, 9999}),
          file.integer("output.pixels", {16, 8192}),
          file.integer("output.snapshots", {0, 9999}),
          file.integer("output.checkpoints", {0, 9999}),
          file.as_toml()};
}

}  // namespace support
