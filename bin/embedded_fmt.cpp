// Compiles the one function of fmt that sprv calls into the program, so that starting it loads neither the shared
// libfmt nor the shared C++ library that libfmt needs.
#ifndef FMT_HEADER_ONLY
#define FMT_HEADER_ONLY
#endif
#include <fmt/format.h>

namespace sprv::cli {

std::string (*embeddedFormatter)(fmt::string_view, fmt::format_args) = &fmt::vformat;

}  // namespace sprv::cli
