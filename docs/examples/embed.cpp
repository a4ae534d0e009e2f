// Optimizes a module through the C++ interface: embed IN.spv OUT.spv
#include <sprv/optimize.h>

#include <fstream>
#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: embed IN.spv OUT.spv\n";
    return 1;
  }
  std::ifstream input(argv[1], std::ios::binary);
  if (!input) {
    std::cerr << "cannot read " << argv[1] << "\n";
    return 1;
  }
  std::vector<uint32_t> words;
  for (uint32_t word = 0; input.read(reinterpret_cast<char*>(&word), sizeof word);) words.push_back(word);

  const sprv::Result result = sprv::optimize(words, {"-O"});
  for (const sprv::Diagnostic& diagnostic : result.diagnostics) std::cerr << describe(diagnostic, argv[1]) << "\n";
  if (!result.succeeded()) return 1;

  std::ofstream output(argv[2], std::ios::binary);
  output.write(reinterpret_cast<const char*>(result.words.data()), std::ssize(result.words) * 4);
  if (output.flush()) return 0;
  std::cerr << "cannot write " << argv[2] << "\n";
  return 1;
}
