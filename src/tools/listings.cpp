// Writes the files that list the ops, from the tables: `tadpole_listings ROOT`. With --check after ROOT, it fails
// instead if one of them is stale.
#include <tadpole/tadpole.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace {

using Family = std::vector<tadpole_op_info>;

constexpr const char* kNotice = "Generated from the op tables by scripts/generate. Do not edit.";

std::vector<Family> readTables() {
  std::vector<Family> families;
  for (int row = 0; row < tadpole_op_count(); ++row) {
    tadpole_op_info op{};
    tadpole_describe_op(row, &op);
    families.resize(op.family + 1);
    families.back().push_back(op);
  }
  return families;
}

std::string upperCase(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::toupper(letter); });
  return text;
}

std::string reference(const std::vector<Family>& families) {
  std::ostringstream out;
  out << "# Ops\n\n<!-- " << kNotice << " -->\n\n"
      << "[calls.md](calls.md) explains the operands of each family, the notation, `cond` and the error bounds.\n"
      << "*Types* are the compute types that an op accepts. Params are required unless they have a default.\n";
  for (const Family& family : families) {
    out << "\n## " << family[0].familyName << " (family " << family[0].family << ")\n\n"
        << "| opNum | name | types | formula | params | float error |\n|---|---|---|---|---|---|\n";
    for (const tadpole_op_info& op : family) {
      out << "| " << op.opNum << " | " << op.name << " | " << op.types << " | `" << op.formula << "` | " << op.params
          << " | " << op.accuracy << " |\n";
    }
  }
  return out.str();
}

std::string cHeader(const std::vector<Family>& families) {
  std::ostringstream out;
  out << "/* The opNum of every op. " << kNotice
      << " */\n#ifndef TADPOLE_OP_NUMBERS_H_\n#define TADPOLE_OP_NUMBERS_H_\n\n/* clang-format off */\n";
  for (const Family& family : families) {
    out << "enum {\n";
    for (const tadpole_op_info& op : family)
      out << "  TADPOLE_" << upperCase(op.familyName) << "_" << op.name << " = " << op.opNum << ",\n";
    out << "};\n";
  }
  out << "/* clang-format on */\n\n#endif /* TADPOLE_OP_NUMBERS_H_ */\n";
  return out.str();
}

/// "scalar_bool" as "ScalarBool".
std::string pascalCase(const std::string& name) {
  std::string result;
  std::istringstream words(name);
  for (std::string word; std::getline(words, word, '_');) result += upperCase(word.substr(0, 1)) + word.substr(1);
  return result;
}

std::string javaClass(const std::vector<Family>& families) {
  std::ostringstream out;
  out << "// " << kNotice << "\npackage tadpole;\n\n/** The opNum of every op, by family, for {@link NativeOps}. */\n"
      << "public final class Ops {\n  private Ops() {}\n";
  for (const Family& family : families) {
    const std::string name = pascalCase(family[0].familyName);
    out << "\n  /** The family " << family[0].familyName << ". */\n  public static final class " << name
        << " {\n    private " << name << "() {}\n\n"
        << "    /** The family's own number. */\n    public static final int FAMILY = " << family[0].family << ";\n";
    for (const tadpole_op_info& op : family) {
      out << "    /** {@code " << op.formula << "}" << (*op.params != '\0' ? "; " : "") << op.params << ". */\n"
          << "    public static final int " << op.name << " = " << op.opNum << ";\n";
    }
    out << "  }\n";
  }
  return out.str() + "}\n";
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.empty()) {
    std::cerr << "usage: tadpole_listings ROOT [--check]\n";
    return 2;
  }
  const std::vector<Family> families = readTables();
  const std::map<std::string, std::string> files{{"docs/ops.md", reference(families)},
                                                 {"include/op_numbers.h", cHeader(families)},
                                                 {"java/tadpole/src/main/java/tadpole/Ops.java", javaClass(families)}};
  int status = 0;
  for (const auto& [name, wanted] : files) {
    const std::filesystem::path path = std::filesystem::path(arguments[0]) / name;
    std::ostringstream found;
    found << std::ifstream(path).rdbuf();
    if (found.str() == wanted) continue;
    if (arguments.back() == "--check" || !(std::ofstream(path) << wanted)) {
      std::cerr << name << " is stale: run scripts/generate\n";
      status = 1;
    }
  }
  return status;
}
