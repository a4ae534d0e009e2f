// What the program prints about itself.
#pragma once

#include <string>

namespace sprv::cli {

std::string helpText();
std::string passList();
/// Such as "sprv-opt 1.2.3".
std::string versionText();

}  // namespace sprv::cli
