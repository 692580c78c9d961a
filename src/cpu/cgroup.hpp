// The limits that a container sets on this process: the tightest on its cgroup and the ancestors, in version 1 or 2 of
// cgroups. `root` is the folder, ending in a slash, that holds proc and sys.
#pragma once

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <string>

namespace tadpole::cpu {

/// Calls visit(folder, isVersion2) for each cgroup whose `controller` governs this process.
template <class Visit>
void forEachCgroup(const std::string& root, const std::string& controller, Visit visit) {
  std::ifstream memberships(root + "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    // A line is "id:controllers:path", and version 2 names no controllers.
    const auto first = line.find(':');
    const auto second = line.find(':', first + 1);
    const std::string controllers = "," + line.substr(first + 1, second - first - 1) + ",";
    const bool unified = controllers == ",,";
    if (!unified && controllers.find("," + controller + ",") == std::string::npos) continue;
    const std::string mount = root + "sys/fs/cgroup/" + (unified ? "" : controller);
    for (std::string path = line.substr(second + 1) + "/"; path.find('/') != std::string::npos;) {
      path.erase(path.rfind('/'));
      visit(mount + path, unified);
    }
  }
}

inline int cgroupCpuLimit(const std::string& root) {
  double limit = INT_MAX;
  forEachCgroup(root, "cpu", [&](const std::string& folder, bool unified) {
    double quota = 0;  // stays so for "max"
    double period = 0;
    if (unified) {
      std::ifstream(folder + "/cpu.max") >> quota >> period;
    } else {
      std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
      std::ifstream(folder + "/cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0) limit = std::min(limit, std::ceil(quota / period));
  });
  return static_cast<int>(limit);
}

/// In bytes.
inline std::int64_t cgroupMemoryLimit(const std::string& root) {
  std::int64_t limit = INT64_MAX;
  forEachCgroup(root, "memory", [&](const std::string& folder, bool unified) {
    std::int64_t bytes = 0;  // stays so for "max"
    std::ifstream(folder + (unified ? "/memory.max" : "/memory.limit_in_bytes")) >> bytes;
    if (bytes > 0) limit = std::min(limit, bytes);
  });
  return limit;
}

}  // namespace tadpole::cpu
