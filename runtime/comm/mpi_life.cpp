// Starts and ends MPI, and keeps one `MpiComm` for each of MPI's communicators.
#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <mutex>

#include "comm/mpi_comm.hpp"
#include "device/launcher.hpp"
#include "fail.hpp"

namespace amr::detail {

struct CommunicatorBits {
  static MPI_Comm handle(const Communicator& communicator) {
    MPI_Comm handle = MPI_COMM_NULL;
    if (communicator.size_ != sizeof(MPI_Comm))
      fail("mesh: its communicator is not an MPI_Comm of the MPI that amrcc was built with");
    std::memcpy(static_cast<void*>(&handle), &communicator.bits_, sizeof(MPI_Comm));
    return handle;
  }
};

namespace {

struct MpiJob {
  std::recursive_mutex guard;
  std::vector<std::shared_ptr<MpiComm>> comms;  ///< of the communicators that have not been freed
  int comm_key = MPI_KEYVAL_INVALID;
  int rank = 0;
  int ranks = 1;
  bool is_joined = false;
  std::terminate_handler earlier_handler = nullptr;
};

/// Never destroyed, so that static fields may use it to the end.
MpiJob& this_job() {
  static auto* const job = new MpiJob;
  return *job;
}

int forget_comm(MPI_Comm /*freed*/, int /*key*/, void* comm, void* /*extra*/) {
  const std::lock_guard lock(this_job().guard);
  std::erase_if(this_job().comms, [&](const auto& kept) { return kept.get() == comm; });
  return MPI_SUCCESS;
}

int finish_comms(MPI_Comm /*self*/, int /*key*/, void* /*value*/, void* /*extra*/) {
  std::vector<MpiComm*> comms;
  for (const auto& comm : this_job().comms) comms.push_back(comm.get());
  MpiComm::finish(comms);
  return MPI_SUCCESS;
}

bool has_happened(int (*ask)(int*)) {
  int answer = 0;
  ask(&answer);
  return answer != 0;
}

std::shared_ptr<Comm> comm_of(MPI_Comm handle) {
  MpiJob& job = this_job();
  MpiComm* known = nullptr;
  int is_known = 0;
  MPI_Comm_get_attr(handle, job.comm_key, static_cast<void*>(&known), &is_known);
  // Other threads may have their own communicators to duplicate, in another order on another rank.
  const auto made = is_known != 0 ? nullptr : std::make_shared<MpiComm>(handle);
  const std::lock_guard lock(job.guard);
  if (!made) return *std::ranges::find(job.comms, known, &std::shared_ptr<MpiComm>::get);
  MPI_Comm_set_attr(handle, job.comm_key, made.get());
  return job.comms.emplace_back(made);
}

/// The ranks of this node that may run on some core of this one's, itself included. Collective.
int ranks_on_these_cores() {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int size = 0;
  MPI_Comm_size(node, &size);
  cpu_set_t own{};
  const bool is_known = sched_getaffinity(0, sizeof own, &own) == 0;
  std::vector<cpu_set_t> all(size);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, node);
  MPI_Comm_free(&node);
  const auto overlaps = [&](cpu_set_t other) {
    CPU_AND(&other, &other, &own);
    return CPU_COUNT(&other) > 0;
  };
  return is_known ? static_cast<int>(std::ranges::count_if(all, overlaps)) : size;
}

/// A program that starts MPI itself may make meshes on some ranks alone, so those cannot ask the others. The job's
/// cores are then taken to be those of the launcher.
int cores_of_rank(bool all_ranks_come) {
  if (all_ranks_come) return omp_get_num_procs() / ranks_on_these_cores();
  cpu_set_t job{};
  return (sched_getaffinity(getppid(), sizeof job, &job) == 0 ? CPU_COUNT(&job) : omp_get_num_procs()) /
         ranks_on_node();
}

/// Ranks that are not bound would each start a thread for every core.
void share_cores(bool all_ranks_come) {
  const int cores = cores_of_rank(all_ranks_come);
  if (std::getenv("OMP_NUM_THREADS") != nullptr || omp_get_max_threads() != omp_get_num_procs()) return;
  omp_set_num_threads(std::clamp(cores, 1, omp_get_num_procs()));
}

void exit_job_with_error(const std::string& line);

/// An exception that nothing catches is mostly the same on all ranks.
[[noreturn]] void end_for_exception() {
  int is_main = 0;
  if (!has_happened(MPI_Finalized)) MPI_Is_thread_main(&is_main);
  try {
    if (is_main != 0 && std::current_exception()) throw;
  } catch (const Error& error) {
    exit_job_with_error(text("error: ", error.what()));
  } catch (...) {  // NOLINT(bugprone-empty-catch): the earlier handler tells of it
  }
  this_job().earlier_handler();
  std::abort();
}

/// Whether MPI runs, or has run, in this process. Under a launcher, this starts it.
bool join_job() {
  MpiJob& job = this_job();
  const std::lock_guard lock(job.guard);
  if (job.is_joined) return true;
  const bool starts = !has_happened(MPI_Initialized);
  if ((starts && !launched_ranks()) || has_happened(MPI_Finalized)) return !starts;
  // That part of Open MPI's MPI-IO leaves lock files behind, and overruns a buffer on a long path.
  setenv("OMPI_MCA_sharedfp", "^lockedfile", 0);
  if (starts) {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    std::atexit([] {
      if (!has_happened(MPI_Finalized)) MPI_Finalize();
    });
  }
  MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &job.ranks);
  if (const int launched = launched_ranks().value_or(1); job.ranks == 1 && launched > 1)
    fail("this program was started on ", launched, " ranks, but its MPI sees only this one, so each would compute ",
         "everything and write the same files. Use the launcher of the MPI that amrcc was built with, or srun's --mpi");
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget_comm, &job.comm_key, nullptr);
  // MPI_Finalize first deletes the attributes of MPI_COMM_SELF, whoever calls it.
  int last_key = 0;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, finish_comms, &last_key, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, last_key, nullptr);
  share_cores(starts);
  if (job.ranks > 1) job.earlier_handler = std::set_terminate(end_for_exception);
  job.is_joined = true;
  // So that a rank that ends before its first mesh is found out.
  if (starts) comm_of(MPI_COMM_WORLD);
  return true;
}

void exit_job_with_error(const std::string& line) {
  try {
    if (!join_job() || has_happened(MPI_Finalized) || this_job().ranks == 1) return;
  } catch (const Error&) {
    return;  // the launcher is another MPI's
  }
  MpiComm* world = nullptr;
  int is_known = 0;
  MPI_Comm_get_attr(MPI_COMM_WORLD, this_job().comm_key, static_cast<void*>(&world), &is_known);
  if (is_known != 0) world->exit_with_error(line);
  std::fprintf(stderr, "%s\n", line.c_str());
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

std::shared_ptr<Comm> find_mpi_comm(const std::optional<Communicator>& communicator) {
  MPI_Comm handle = communicator ? CommunicatorBits::handle(*communicator) : MPI_COMM_WORLD;
  if (handle == MPI_COMM_NULL) fail("mesh: its communicator is MPI_COMM_NULL");
  if (!join_job() || handle == MPI_COMM_SELF) return std::make_shared<Comm>();
  if (has_happened(MPI_Finalized)) fail("mesh: MPI has been finalized");
  int ranks = 0;
  int is_between_groups = 0;
  MPI_Comm_size(handle, &ranks);
  MPI_Comm_test_inter(handle, &is_between_groups);
  if (is_between_groups != 0) fail("mesh: its communicator is an intercommunicator");
  return ranks == 1 ? std::make_shared<Comm>() : comm_of(handle);
}

}  // namespace
}  // namespace amr::detail

extern "C" const amr::detail::MpiEntry* amr_detail_find_mpi() {
  using namespace amr::detail;
  static constexpr MpiEntry entry{find_mpi_comm, [] { return join_job() ? this_job().rank : 0; },
                                  [] { return join_job() ? this_job().ranks : 1; }, exit_job_with_error};
  return &entry;
}
