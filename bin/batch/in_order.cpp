#include "batch/in_order.h"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>

namespace sprv::cli {
namespace {

/// How far the threads may run ahead of one slow module.
constexpr size_t kMaxWaiting = 4096;
constexpr size_t kMaxJobsAtOnce = 16;

class Queue {
 public:
  Queue(size_t count, size_t threads, const std::function<void(const Outcome&)>& consume)
      : count_(count), threads_(threads), consume_(consume) {}

  void work(const std::function<Producer()>& makeProducer) {
    try {
      const Producer produce = makeProducer();
      for (Claim jobs = claim(); jobs.count != 0; jobs = claim()) deliver(jobs.first, produce(jobs.first, jobs.count));
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!exception_) exception_ = std::current_exception();
      advanced_.notify_all();
    }
  }

  void rethrow() const {
    if (exception_) std::rethrow_exception(exception_);
  }

 private:
  struct Claim {
    size_t first;
    size_t count;
  };

  /// Claims shrink toward the end, so that the threads finish together.
  Claim claim() {
    std::unique_lock lock(mutex_);
    advanced_.wait(lock, [this] { return exception_ || claimed_ - consumed_ < kMaxWaiting; });
    const size_t left = exception_ ? 0 : count_ - claimed_;
    const Claim jobs{claimed_, std::min({left, left / (4 * threads_) + 1, kMaxJobsAtOnce})};
    claimed_ += jobs.count;
    return jobs;
  }

  void deliver(size_t first, std::vector<Outcome> outcomes) {
    const std::lock_guard lock(mutex_);
    waiting_.emplace(first, std::move(outcomes));
    while (!waiting_.empty() && waiting_.begin()->first == consumed_) {
      const auto next = waiting_.extract(waiting_.begin());
      for (const Outcome& outcome : next.mapped()) consume_(outcome);
      consumed_ += next.mapped().size();
      advanced_.notify_all();
    }
  }

  const size_t count_;
  const size_t threads_;
  const std::function<void(const Outcome&)>& consume_;
  std::mutex mutex_;
  std::condition_variable advanced_;
  size_t claimed_ = 0;
  size_t consumed_ = 0;
  std::map<size_t, std::vector<Outcome>> waiting_;
  std::exception_ptr exception_;
};

}  // namespace

void runInOrder(size_t count, size_t threads, const std::function<Producer()>& makeProducer,
                const std::function<void(const Outcome&)>& consume) {
  Queue queue(count, std::max<size_t>(threads, 1), consume);
  std::vector<std::thread> others;
  others.reserve(threads);
  try {
    while (others.size() + 1 < threads) others.emplace_back([&] { queue.work(makeProducer); });
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads give the same results
  }
  queue.work(makeProducer);
  for (std::thread& thread : others) thread.join();
  queue.rethrow();
}

}  // namespace sprv::cli
