// --why-live
#pragma once

#include <optional>

#include "inspect/listing.h"

namespace sprv::cli {

/// For each entry point that had `resource`, which is SET:BINDING or a name: what keeps it alive, or that nothing does.
/// Nothing if there is no such resource.
std::optional<std::string> whyLive(std::string_view resource, const Listing& before, const Listing& after);

/// For an error message: "the module has 0:1 (albedo), ...".
std::string listResources(const Listing& listing);

}  // namespace sprv::cli
