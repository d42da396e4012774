#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "comm/comm.hpp"
#include "halo/plan.hpp"

namespace amr::detail {

/// A plan applied to some components of a field. The exchange sets the batch's list and its inbox.
struct PlanRun {
  const Plan* plan;
  JobBatch batch;
  std::int64_t field = 0;  ///< its number
  int first_component = 0;
};

/// Makes the plan by which a rank packs what another has requested, or gathers samples.
Plan plan_packing(Backend& backend, const Supply& supply, std::span<const Request> requests);

/// Runs plans, with one message for each pair of ranks that has something to pass. It is collective: every rank gives
/// the corresponding plans in the same order, even those in which it has no task.
class Exchange {
 public:
  Exchange(Backend& backend, Comm& comm) : backend_(&backend), comm_(&comm) {}

  void run(std::span<const PlanRun> runs);

  // The same in three steps, between which the caller may do other work.
  /// Sends the messages, and runs the tasks that need none. Returns whether there are others.
  bool start(std::span<const PlanRun> runs);
  void receive();
  void end() { comm_->await_sends(); }

 private:
  struct Post {
    Mailbox mailbox;
    std::size_t capacity = 0;
    std::size_t used = 0;
    std::vector<Message> messages;
    std::map<int, std::size_t> next;  ///< for each rank, where its next part lies
  };
  using Peers = std::vector<Traffic::Peer> Traffic::*;

  void introduce(std::span<const PlanRun> runs);
  void lay_out(std::span<const PlanRun> runs, Peers peers, Post& post);
  static Array take_part(Post& post, const Traffic::Peer& peer, Element element);
  void send(std::span<const PlanRun> runs);
  void prepare_receiving(std::span<const PlanRun> runs);

  Backend* backend_;
  Comm* comm_;
  Post outgoing_;
  Post incoming_;
  Buffer inboxes_;
  std::size_t inbox_capacity_ = 0;
  std::vector<JobBatch> batches_;
  std::vector<JobBatch> unpacking_;
  std::vector<JobBatch> late_;
};

}  // namespace amr::detail
