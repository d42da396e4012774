#include <amr/files/own_files.hpp>

#include "field/mesh_state.hpp"
#include "io/disk.hpp"

namespace amr::detail {

void on_first_rank(const MeshState& mesh, const std::function<void()>& work) {
  Comm& comm = mesh.comm();
  comm.begin("on_first_rank");
  comm.together([&] {
    if (comm.rank() == 0) work();
  });
}

void write_file(const MeshState& mesh, const Path& file, std::string_view bytes, const FileOptions& options) {
  mesh.comm().begin("write_file", file.native());
  on_first_rank(mesh, [&] {
    claim(file, options);
    replace_file(file, bytes_of(bytes));
  });
}

}  // namespace amr::detail
