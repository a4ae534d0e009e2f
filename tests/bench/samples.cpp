#include "bench/samples.h"

#include "support/files.h"

namespace sprv::bench {

namespace fs = std::filesystem;

std::vector<Sample> loadSamples(const std::string& path, uint64_t every) {
  std::vector<fs::path> files = {path};
  if (fs::is_directory(path)) {
    files = test::filesBelow(path);
    std::erase_if(files,
                  [](const fs::path& file) { return file.extension() != ".spv" && file.extension() != ".spvasm"; });
  }
  std::vector<Sample> samples;
  for (size_t at = 0; at < files.size(); at += every) {
    const fs::path& file = files[at];
    samples.push_back(
        {file, file.extension() == ".spvasm" ? test::wordsOf(test::readFile(file)) : test::readWords(file)});
  }
  return samples;
}

std::string shortName(const std::string& path) { return fs::weakly_canonical(path).filename(); }

}  // namespace sprv::bench
