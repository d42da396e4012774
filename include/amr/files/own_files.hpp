// Files in a format of the user's own.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include <amr/field.hpp>
#include <amr/files/options.hpp>

namespace amr {

namespace detail {
void on_first_rank(const MeshState& mesh, const std::function<void()>& work);
void write_file(const MeshState& mesh, const std::filesystem::path& file, std::string_view bytes,
                const FileOptions& options);
}  // namespace detail

/// Runs `work` on rank 0 of the mesh's communicator, while the others wait. If it throws, all ranks throw with its
/// message.
template <int D>
void on_first_rank(const Mesh<D>& mesh, const std::function<void()>& work) {
  detail::on_first_rank(*detail::Internals::of(mesh), work);
}

/// Writes rank 0's bytes atomically: the file is either complete or unchanged.
template <int D>
void write_file(const Mesh<D>& mesh, const std::filesystem::path& file, std::string_view bytes,
                const FileOptions& options = {}) {
  detail::write_file(*detail::Internals::of(mesh), file, bytes, options);
}

}  // namespace amr
