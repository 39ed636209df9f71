#pragma once

// A world's contents to bytes and back.

#include "world/snapshot/bytes.hpp"
#include "world/snapshot/contents.hpp"

namespace hooke::detail {

/// Hands the bytes on in pieces.
void encode(const Contents<Viewed>& contents, const std::function<void(ByteSpan)>& write);

/// Takes memory in proportion to the bytes that are there, not to the counts that they claim.
/// @throws SnapshotError
Contents<Stored> decode(ByteSpan bytes, std::uint32_t format);

/// Checks the envelope, and decodes the world in it. @throws SnapshotError
Contents<Stored> contents_of(ByteSpan snapshot);

[[noreturn, gnu::cold]] void refuse_nonsense(const std::string& reason);

}  // namespace hooke::detail
