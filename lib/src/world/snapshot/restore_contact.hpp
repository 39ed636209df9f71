#pragma once

// The steps of a restoring that concern contact. Each throws SnapshotError.

#include "world/snapshot/contents.hpp"

namespace hooke::detail {

/// Puts the settings, and what deformables and colliders have gained, into their own records.
void merge_contact_setup(Contents<Stored>& saved);

/// The rest, into a world that has the bodies, the deformables and the colliders.
void add_shapes_and_ignored(World& world, const ContactSetup& saved);

/// For a world with the saved parts.
void check_contacts(const World& world, const std::vector<Contact>& contacts);

}  // namespace hooke::detail
