// The one stream on which all of a process's work runs, with what waits to be given to it.
#pragma once

#include <mutex>
#include <vector>

#include <amr/detail/cuda/api.hpp>

#include "device/cuda/graphs.hpp"
#include "device/cuda/uploads.hpp"

namespace amr::detail::cuda {

/// Host threads with meshes of their own share it, one at a time.
class Stream {
 public:
  class Locked {
   public:
    Stream* operator->() const;

   private:
    static inline constinit std::recursive_mutex guard;
    std::lock_guard<std::recursive_mutex> lock_{guard};
  };

  /// For a call that may pass all that waits.
  [[nodiscard]] cudaStream_t handle() const { return handle_; }
  /// For a call that must come after the launches that are held.
  cudaStream_t after_launches();
  /// For a call that must come after the uploads too.
  cudaStream_t after_all();

  void launch(KernelCall call);
  /// Launches are held while any chain is open.
  void open_chain() { ++chains_; }
  void close_chain();
  void wait();
  /// Of the pool. It goes once the launches that are held have been given to the stream.
  void free(std::byte* memory) noexcept;
  Uploads& uploads() { return uploads_; }

 private:
  Stream();

  cudaStream_t handle_ = nullptr;
  int chains_ = 0;
  std::vector<KernelCall> held_;
  std::vector<std::byte*> freed_;  ///< while those were held
  Graphs graphs_;
  Uploads uploads_;
};

}  // namespace amr::detail::cuda
