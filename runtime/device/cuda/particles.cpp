#include <algorithm>
#include <cstring>

#include "device/cuda/calls.hpp"
#include "device/cuda/gpu.hpp"
#include "device/cuda/particle_kernels.hpp"

namespace amr::detail {
namespace {

/// Lays out arrays in one piece of memory, and counts in words.
class WordCount {
 public:
  std::size_t take(std::size_t bytes) { return std::exchange(words_, words_ + ((bytes + 7) / 8)); }
  [[nodiscard]] std::size_t words() const { return words_; }

 private:
  std::size_t words_ = 0;
};

void launch_pieces(const ParticleLaunch& launch, std::vector<std::byte> parameters, const cuda::ParticleHead& head,
                   std::span<const BoxBinding> fields) {
  const cuda::Code& code = code_for<cuda::Kernel>(*launch.kernel)->variants.front().code;
  for (const auto bytes : {std::as_bytes(std::span(&head, 1)), std::span(std::as_bytes(fields))})
    parameters.insert(parameters.end(), bytes.begin(), bytes.end());
  parameters.resize(code.parameter_bytes);
  cuda::launch(code, {std::ssize(launch.pieces), cuda::kernel_threads}, parameters.data(), launch.kernel->name);
}

}  // namespace

ParticleOutcome Gpu::run(const ParticleLaunch& launch) {
  if (launch.pieces.empty()) return {};
  const KernelInfo& kernel = *launch.kernel;
  const std::lock_guard lock(guard_);
  const bool tags = kernel.reduction == Reduction::tag;
  const std::size_t components = tags ? 0 : kernel.result.element.components;

  // What the host fetches comes first.
  WordCount count;
  count.take(sizeof(ParticleFault::Word));
  const std::size_t leavers = count.take(launch.leavers.size_bytes());
  const std::size_t totals = count.take(cuda::particle_totals * components * sizeof(Total));
  const std::size_t marks = count.take(tags ? launch.blocks.size() * sizeof(int) : 0);
  std::vector<Total::Word> fetched(count.words());
  std::vector fields(launch.fields.begin(), launch.fields.end());
  std::vector<std::pair<std::size_t, std::size_t>> deposits;  // each field's number, and where its words start
  int bounds_per_block = 1;
  for (std::size_t number = 0; number < fields.size(); ++number) {
    const FieldUse& use = kernel.fields[number];
    if (!writes(use)) continue;
    fields[number].first_bound = std::exchange(bounds_per_block, bounds_per_block + use.element.components);
    deposits.emplace_back(number, count.take(2 * sizeof(Total::Word) * fields[number].stride * use.element.components));
  }
  const std::size_t bounds = count.take(launch.blocks.size() * bounds_per_block * sizeof(Total::Word));

  auto* words = reinterpret_cast<Total::Word*>(results_.reserve(count.words() * sizeof(Total::Word)));
  for (const auto& [number, first] : deposits) fields[number].values = words + first;
  const Buffer blocks = cuda::upload(std::as_bytes(launch.blocks));
  const Buffer pieces = cuda::upload(std::as_bytes(launch.pieces));
  const std::vector<std::byte> arguments = pack_arguments(kernel, launch.arguments);
  cuda::zero(words, count.words() * sizeof(Total::Word));
  cuda::ParticleHead head{.blocks = reinterpret_cast<const ParticleBlock*>(blocks.get()),
                          .pieces = reinterpret_cast<const ParticlePiece*>(pieces.get()),
                          .records = launch.records,
                          .fault = words,
                          .leavers = words + leavers,
                          .totals = reinterpret_cast<Total*>(words + totals),
                          .tags = reinterpret_cast<int*>(words + marks),
                          .bounds = words + bounds,
                          .bounds_per_block = bounds_per_block,
                          .is_trial = !deposits.empty()};
  if (head.is_trial) launch_pieces(launch, arguments, head, fields);
  head.is_trial = false;
  launch_pieces(launch, arguments, head, fields);
  for (const auto& [number, first] : deposits) {
    const cuda::Unfixing work{head, fields[number], static_cast<double*>(launch.fields[number].values),
                              kernel.fields[number].element.components};
    cuda::launch(cuda::unfixing, {std::ssize(launch.blocks), cuda::most_job_threads}, &work, kernel.name);
  }

  cuda::copy_to_host(words, std::as_writable_bytes(std::span(fetched)));
  std::copy_n(fetched.data() + leavers, launch.leavers.size(), launch.leavers.begin());
  ParticleOutcome outcome{{std::vector<Total>(components), std::vector<int>(tags ? launch.blocks.size() : 0)},
                          fetched[0]};
  if (tags) std::memcpy(outcome.tags.data(), &fetched[marks], outcome.tags.size() * sizeof(int));
  for (std::size_t number = 0; number < cuda::particle_totals * components; ++number) {
    Total part{};
    std::memcpy(&part, &fetched[totals + (number * sizeof(Total) / sizeof(Total::Word))], sizeof part);
    outcome.totals[number % components].merge(part);
  }
  return outcome;
}

void Gpu::run(const PatchBatch& batch) {
  if (batch.task_count > 0)
    cuda::launch(cuda::adding_patches, {batch.task_count, cuda::kernel_threads}, &batch, "a deposit");
}

void Gpu::copy_records(const std::byte* from, std::byte* to, std::int64_t record_bytes,
                       std::span<const RecordCopy> copies) {
  constexpr std::int64_t longest = 32;
  std::vector<RecordCopy> parts;
  for (const RecordCopy& copy : copies)
    for (std::int64_t done = 0; done < copy.count; done += longest)
      parts.push_back({copy.from + done, copy.to + done, std::min(longest, copy.count - done)});
  if (parts.empty()) return;
  const Buffer listed = cuda::upload(std::as_bytes(std::span(parts)));
  const cuda::RecordCopies work{reinterpret_cast<const std::uint64_t*>(from), reinterpret_cast<std::uint64_t*>(to),
                                record_bytes / 8, reinterpret_cast<const RecordCopy*>(listed.get()), std::ssize(parts)};
  const std::int64_t thread_blocks = (((work.count * cuda::threads_for_each_copy) - 1) / cuda::kernel_threads) + 1;
  cuda::launch(cuda::copying_records, {thread_blocks, cuda::kernel_threads}, &work, "a copy of particles");
}

}  // namespace amr::detail
