#pragma once

#include <algorithm>
#include <climits>
#include <cmath>
#include <fstream>
#include <string>

namespace tadpole::cpu {

/// The CPUs that the tightest quota on this process's cgroup and its ancestors allows, in version 1 or 2 of cgroups.
/// `root` is the folder, ending in a slash, that holds proc and sys.
inline int cgroupCpuLimit(const std::string& root) {
  double limit = INT_MAX;
  std::ifstream memberships(root + "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    // A line is "id:controllers:path", and version 2 names no controllers.
    const auto first = line.find(':');
    const auto second = line.find(':', first + 1);
    const std::string controllers = "," + line.substr(first + 1, second - first - 1) + ",";
    const bool unified = controllers == ",,";
    if (!unified && controllers.find(",cpu,") == std::string::npos) continue;
    for (std::string path = line.substr(second + 1) + "/"; path.find('/') != std::string::npos;) {
      path.erase(path.rfind('/'));
      const std::string folder = std::string(root).append(unified ? "sys/fs/cgroup" : "sys/fs/cgroup/cpu").append(path);
      double quota = 0;  // stays so for "max"
      double period = 0;
      if (unified) {
        std::ifstream(folder + "/cpu.max") >> quota >> period;
      } else {
        std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
        std::ifstream(folder + "/cpu.cfs_period_us") >> period;
      }
      if (quota > 0 && period > 0) limit = std::min(limit, std::ceil(quota / period));
    }
  }
  return static_cast<int>(limit);
}

}  // namespace tadpole::cpu
