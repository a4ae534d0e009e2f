#include "io/files.h"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <functional>

#include "command.h"
#include "io/system.h"
#include "support/error.h"

namespace sprv::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t kFirstReadBytes = size_t{16} << 10;
constexpr int kMaxLinks = 40;

std::string reasonFor(int error) { return std::generic_category().message(error); }

/// Files are read and written whole, so a buffer would only add a copy.
File openUnbuffered(const std::string& path, const char* mode) {
  File file(std::fopen(path.c_str(), mode));
  if (file) std::setvbuf(file.get(), nullptr, _IONBF, 0);
  return file;
}

/// /dev/stdout and its kin are links to a file that is already open, and must be written as that.
bool namesOpenFile(const fs::path& link) {
  const std::string name = link.generic_string();
  return name.starts_with("/dev/std") || name.starts_with("/dev/fd/") || name.starts_with("/proc/");
}

}  // namespace

size_t nameStart(std::string_view path) {
  return static_cast<size_t>(path.rend() - std::find_if(path.rbegin(), path.rend(), isPathSeparator));
}

void FileCloser::operator()(std::FILE* file) const {
  if (file != stdin && file != stdout) std::fclose(file);
}

std::string_view FileReader::read(const std::string& path) {
  const File file = path == kStandardStream ? File(stdin) : openUnbuffered(path, "rb");
  if (!file) fail("cannot read it: {}", reasonFor(errno));
  size_t size = 0;
  do {
    if (size > kMaxFileBytes) fail("the file is larger than the limit of {} MiB", kMaxFileBytes >> 20);
    if (size == buffer_.size())
      buffer_.resize(size * 2 < kMaxFileBytes ? std::max(size * 2, kFirstReadBytes) : kMaxFileBytes + 1);
    size += std::fread(buffer_.data() + size, 1, buffer_.size() - size, file.get());
  } while (size == buffer_.size());
  if (std::ferror(file.get()) != 0) fail("cannot read it: {}", reasonFor(errno));
  return {buffer_.data(), size};
}

OutputFile::OutputFile(std::string path, Folders folders) : path_(std::move(path)) {
  path_ == kStandardStream ? file_.reset(stdout) : open(folders);
  if (!file_) failWith(errno);
}

OutputFile::~OutputFile() {
  file_.reset();
  if (!temporary_.empty()) std::remove(temporary_.c_str());
}

void OutputFile::open(Folders folders) {
  std::error_code ignored;
  fs::path target = path_;
  fs::file_status status = fs::symlink_status(target, ignored);
  for (int links = 0; fs::is_symlink(status) && !namesOpenFile(target); ++links) {
    if (links == kMaxLinks) failWith(ELOOP);
    target = target.parent_path() / fs::read_symlink(target);
    status = fs::symlink_status(target, ignored);
  }
  target_ = target.string();
  if (!fs::exists(status)) return openTemporary(folders);
  if (!fs::is_regular_file(status)) {
    file_ = openUnbuffered(target_, "ab");
    return;
  }
  // A rename would replace a read-only file without asking.
  const bool isReadOnly = (status.permissions() & fs::perms::owner_write) == fs::perms::none;
  if (isReadOnly && !openUnbuffered(target_, "r+b")) failWith(errno);
  openTemporary(folders);
  fs::permissions(temporary_, status.permissions(), ignored);
}

void OutputFile::openTemporary(Folders folders) {
  const std::string folder = target_.substr(0, nameStart(target_));
  static const uint64_t kProcess = processId();
  // Exclusive creation is what keeps writers apart; the number only makes a second try rare.
  for (uint64_t number = std::hash<std::string>()(target_) ^ kProcess;; ++number) {
    std::string name = folder + ".sprv-" + std::to_string(number) + ".tmp";
    file_ = openUnbuffered(name, "wbx");
    if (file_) {
      temporary_ = std::move(name);
      return;
    }
    if (errno == ENOENT && folders == Folders::Create) {
      std::error_code error;
      if (fs::create_directories(folder, error); error) failWith(error.default_error_condition().value());
      folders = Folders::MustExist;
    } else if (errno != EEXIST) {
      failWith(errno);
    }
  }
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) failWith(errno);
}

void OutputFile::commit() {
  std::FILE* file = file_.release();
  if ((file == stdout ? std::fflush(file) : std::fclose(file)) != 0) failWith(errno);
  if (temporary_.empty()) return;
  if (!replaceFile(temporary_.c_str(), target_.c_str())) failWith(errno);
  temporary_.clear();
}

void OutputFile::failWith(int error) const {
  fail("cannot write {}: {}", path_ == kStandardStream ? "the standard output" : "'" + path_ + "'", reasonFor(error));
}

void print(std::FILE* stream, std::string_view text) {
  if (!text.empty()) std::fwrite(text.data(), 1, text.size(), stream);
}

}  // namespace sprv::cli
