// The World's functions for contact.

#include <algorithm>

#include "contact/shapes.hpp"
#include "world/state.hpp"

namespace hooke {

using namespace detail;

void World::State::require_part(const Part& part) const {
  switch (part.kind) {
    case Part::Kind::collider:
      return require_collider(part.index);
    case Part::Kind::body:
      return require_body(part.index);
    case Part::Kind::deformable:
      if (part.index >= deformables.size()) refuse_index("deformable", part.index, false);
      return;
  }
  require(false, "a part must be a collider, a body or a deformable");
}

void World::set_shape(std::size_t body, const std::optional<BodyShape>& shape) {
  state_->require_body(body);
  if (shape) check_shape(*shape);
  std::vector<std::optional<BodyShape>>& shapes = state_->contact.shapes;
  if (shape && body >= shapes.size()) shapes.resize(body + 1);
  if (body < shapes.size()) shapes[body] = shape;
  state_->contact.forget_contacts({Part::Kind::body, body});
  state_->invalidate();
}

std::optional<BodyShape> World::shape(std::size_t body) const {
  state_->require_body(body);
  return body < state_->contact.shapes.size() ? state_->contact.shapes[body] : std::nullopt;
}

void World::set_ignored(const Part& a, const Part& b, bool is_ignored) {
  state_->require_part(a);
  state_->require_part(b);
  require(a != b, "a part never meets itself, so only two different parts can be ignored");
  if (is_ignored) {
    state_->contact.ignored.insert(std::minmax(a, b));
  } else {
    state_->contact.ignored.erase(std::minmax(a, b));
  }
  state_->invalidate();
}

bool World::is_ignored(const Part& a, const Part& b) const {
  state_->require_part(a);
  state_->require_part(b);
  return state_->contact.ignored.contains(std::minmax(a, b));
}

std::span<const Contact> World::contacts() const { return state_->contact.contacts; }

Vec3 World::contact_force(const Part& part) const {
  state_->require_part(part);
  Vec3 sum;
  for (const Contact& contact : contacts()) {
    if (contact.b == part) sum += contact.force;
    if (contact.a == part) sum -= contact.force;
  }
  return sum;
}

}  // namespace hooke
