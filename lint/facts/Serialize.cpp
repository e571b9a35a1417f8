// The one place where the encoding of the facts is compiled.
#include "lint/facts/Encoding.h"
#include "lint/facts/Facts.h"

namespace cudalaunch {

std::string serialize(const FileFacts &facts) { return encode(facts); }

std::optional<FileFacts> deserialize(std::string_view bytes) { return decode<FileFacts>(bytes); }

} // namespace cudalaunch
