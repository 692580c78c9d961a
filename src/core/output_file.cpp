#include "core/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <string>
#include <system_error>

namespace tadpole::core {
namespace {

namespace fs = std::filesystem;
using Parts = std::span<const std::string_view>;

void require(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

class File {
 public:
  /// isOpen() tells whether it has worked, and errno why not.
  File(const fs::path& path, int flags)
      : descriptor_(open(path.c_str(), flags | O_WRONLY | O_CLOEXEC | O_NOCTTY, 0666)) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (isOpen()) close(descriptor_);
  }

  [[nodiscard]] bool isOpen() const { return descriptor_ >= 0; }
  [[nodiscard]] int descriptor() const { return descriptor_; }

  void write(Parts parts) const {
    for (std::string_view rest : parts) {
      while (!rest.empty()) {
        const ssize_t written = ::write(descriptor_, rest.data(), rest.size());
        require(written >= 0 || errno == EINTR);
        if (written > 0) rest.remove_prefix(written);
      }
    }
  }

 private:
  int descriptor_;
};

/// While it lives, a pipe without a reader is an error on this thread, instead of a signal that ends the process.
class IgnoredSigpipe {
 public:
  IgnoredSigpipe() {
    sigemptyset(&pipe_);
    sigaddset(&pipe_, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &pipe_, &usual_);
  }
  IgnoredSigpipe(const IgnoredSigpipe&) = delete;
  IgnoredSigpipe& operator=(const IgnoredSigpipe&) = delete;
  ~IgnoredSigpipe() {
    const timespec noWait{};
    if (sigismember(&usual_, SIGPIPE) == 0) sigtimedwait(&pipe_, nullptr, &noWait);
    pthread_sigmask(SIG_SETMASK, &usual_, nullptr);
  }

 private:
  sigset_t pipe_{};
  sigset_t usual_{};
};

/// The last link's target need not exist. There is no cycle, or opening the path would have said so.
fs::path followLinks(fs::path path) {
  while (fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);
  return path;
}

/// Writes a draft beside the file and renames it, so that the file is always either the old one or the new one. Gives
/// false, with the cause in errno, if the draft cannot be made, take over the old file's owner, or take its place.
bool tryReplace(const fs::path& path, const struct stat* old, Parts parts) {
  const fs::path name =
      path.parent_path() / (".tadpole-" + std::to_string(gettid()) + "-" +
                            std::to_string(std::chrono::system_clock::now().time_since_epoch().count()));
  const File draft(name, O_CREAT | O_EXCL);
  if (!draft.isOpen()) return false;
  const auto discard = [&] {
    const int cause = errno;
    unlink(name.c_str());
    errno = cause;
    return false;
  };
  if (old != nullptr && (fchown(draft.descriptor(), old->st_uid, old->st_gid) != 0 ||
                         fchmod(draft.descriptor(), old->st_mode & ALLPERMS) != 0))
    return discard();
  try {
    draft.write(parts);
    require(fsync(draft.descriptor()) == 0);
  } catch (...) {
    discard();
    throw;
  }
  return rename(name.c_str(), path.c_str()) == 0 || discard();
}

/// Takes the space first, so that a full disk or a quota leaves the old contents whole.
void overwrite(const File& file, const struct stat& old, Parts parts) {
  off_t bytes = 0;
  for (const std::string_view part : parts) bytes += std::ssize(part);
  if (const int cause =
          bytes > old.st_size ? posix_fallocate(file.descriptor(), old.st_size, bytes - old.st_size) : 0) {
    require(ftruncate(file.descriptor(), old.st_size) == 0);
    throw std::system_error(cause, std::generic_category());
  }
  file.write(parts);
  require(ftruncate(file.descriptor(), bytes) == 0 && fsync(file.descriptor()) == 0);
}

}  // namespace

void writeFile(const fs::path& path, Parts parts) {
  const File file(path, 0);
  if (!file.isOpen()) return require(errno == ENOENT && tryReplace(followLinks(path), nullptr, parts));
  struct stat old{};
  require(fstat(file.descriptor(), &old) == 0);
  if (!S_ISREG(old.st_mode)) {
    const IgnoredSigpipe ignored;
    return file.write(parts);
  }
  // Replacing a file that has other names would leave them with the old contents.
  if (old.st_nlink != 1 || !tryReplace(followLinks(path), &old, parts)) overwrite(file, old, parts);
}

}  // namespace tadpole::core
