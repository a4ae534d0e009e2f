#include "batch/in_order.h"

#include <condition_variable>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>

namespace sprv::cli {
namespace {

/// How far the threads may run ahead of one slow module.
constexpr size_t kMaxWaiting = 4096;

class Queue {
 public:
  Queue(size_t count, const std::function<void(const Outcome&)>& consume) : count_(count), consume_(consume) {}

  void work(const std::function<Producer()>& makeProducer) {
    try {
      const Producer produce = makeProducer();
      while (const auto job = claim()) deliver(*job, produce(*job));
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
  std::optional<size_t> claim() {
    std::unique_lock lock(mutex_);
    advanced_.wait(lock, [this] { return exception_ || claimed_ - consumed_ < kMaxWaiting; });
    return exception_ || claimed_ == count_ ? std::nullopt : std::optional(claimed_++);
  }

  void deliver(size_t job, Outcome outcome) {
    const std::lock_guard lock(mutex_);
    waiting_.emplace(job, std::move(outcome));
    while (!waiting_.empty() && waiting_.begin()->first == consumed_) {
      consume_(waiting_.extract(waiting_.begin()).mapped());
      ++consumed_;
      advanced_.notify_all();
    }
  }

  const size_t count_;
  const std::function<void(const Outcome&)>& consume_;
  std::mutex mutex_;
  std::condition_variable advanced_;
  size_t claimed_ = 0;
  size_t consumed_ = 0;
  std::map<size_t, Outcome> waiting_;
  std::exception_ptr exception_;
};

}  // namespace

void runInOrder(size_t count, size_t threads, const std::function<Producer()>& makeProducer,
                const std::function<void(const Outcome&)>& consume) {
  Queue queue(count, consume);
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
