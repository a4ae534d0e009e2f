#include "io/system.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <process.h>

#include <cerrno>
#include <filesystem>
#else
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace sprv::cli {

#ifdef _WIN32

void prepareProcess() {
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
}
bool isTerminal(std::FILE* stream) { return _isatty(_fileno(stream)) != 0; }
uint64_t processId() { return static_cast<uint64_t>(_getpid()); }
bool replaceFile(const char* source, const char* target) {
  std::error_code error;
  std::filesystem::rename(source, target, error);
  errno = error.default_error_condition().value();
  return !error;
}

#else

void prepareProcess() {
  // A file size limit then fails the write like a full disk, and the temporary file is removed.
  std::signal(SIGXFSZ, SIG_IGN);
#ifdef __GLIBC__
  // The next module needs what this one frees: do not hand it back to the kernel in between.
  constexpr int kKeptBytes = 32 << 20;
  mallopt(M_TRIM_THRESHOLD, kKeptBytes);
  mallopt(M_MMAP_THRESHOLD, kKeptBytes / 4);
#endif
}
bool isTerminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }
uint64_t processId() { return static_cast<uint64_t>(getpid()); }
bool replaceFile(const char* source, const char* target) { return std::rename(source, target) == 0; }

#endif

void* mapHugePage() {
#ifdef MADV_HUGEPAGE
  void* page = std::aligned_alloc(kHugePageBytes, kHugePageBytes);
  if (page) madvise(page, kHugePageBytes, MADV_HUGEPAGE);
  return page;
#else
  return nullptr;
#endif
}

}  // namespace sprv::cli
