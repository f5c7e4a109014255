#pragma once

namespace skep::tools {

/// In an unpacked archive, tells the libraries where its SASL plug-ins, time zones and terminals
/// are. Call it before any thread starts. packaging/prefix.py deals with all else that they look
/// up.
void use_bundled_files();

}  // namespace skep::tools
