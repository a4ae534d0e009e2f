// The files that are generated from the table of flags.
#pragma once

#include <string>

namespace sprv::cli {

std::string manPage();
/// docs/flags.md
std::string markdownReference();
std::string bashCompletion();
std::string zshCompletion();
std::string fishCompletion();

}  // namespace sprv::cli
