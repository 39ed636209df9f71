#include <algorithm>
#include <cstring>

#include "world/snapshot/codec.hpp"
#include "world/snapshot/contact_fields.hpp"

namespace hooke {

using namespace detail;

namespace {

/// Stops at the first value that differs, and names its place on the way back out.
class Comparer {
 public:
  void operator()(Field field, const auto& a, const auto& b) {
    if (found) return;
    list_kind_ = field.kind;
    compare(a, b);
    if (found && !placed_) prefix(field.name);
  }

  std::optional<Difference> found;

 private:
  [[gnu::cold]] void differ(std::string first, std::string second) {
    found = {.first = std::move(first), .second = std::move(second)};
  }

  [[gnu::cold]] void prefix(const std::string& name) {
    std::string& path = found->quantity;
    const bool joins = name.empty() || path.empty() || path.front() == '[';
    path = name + (joins ? "" : ".") + path;
  }

  [[gnu::cold]] void place(const char* kind, std::size_t index) {
    if (kind == nullptr) {
      prefix("[" + std::to_string(index) + "]");
    } else if (std::strcmp(kind, "particle") == 0) {
      found->particle = index;
    } else {
      found->kind = kind;
      found->index = index;
      placed_ = true;
    }
  }

  void compare(const Fix128& a, const Fix128& b) {
    if (a != b) differ(a.to_string(), b.to_string());
  }

  void compare(const Long& a, const Long& b) { compare(a.value, b.value); }

  void compare(const bool& a, const bool& b) {
    if (a != b) differ(a ? "true" : "false", b ? "true" : "false");
  }

  template <std::integral T>
  void compare(const T& a, const T& b) {
    if (a != b) differ(std::to_string(a), std::to_string(b));
  }

  template <Enumeration T>
  void compare(const T& a, const T& b) {
    const auto name = [](T choice) {
      return names_of(choice).at(static_cast<std::size_t>(choice));
    };
    if (a != b) differ(name(a), name(b));
  }

  template <class T>
  void compare(const std::optional<T>& a, const std::optional<T>& b) {
    if (a && b) return compare(*a, *b);
    if (a || b) differ(a ? "given" : "absent", b ? "given" : "absent");
  }

  template <class T>
  void compare(const Slot<T>& a, const Slot<T>& b) {
    if (a.item && b.item) return compare(*a.item, *b.item);
    (*this)("removed", !a.item, !b.item);
  }

  template <class... T>
  void compare(const std::variant<T...>& a, const std::variant<T...>& b) {
    if (a.index() != b.index()) return differ(names_of(a)[a.index()], names_of(b)[b.index()]);
    std::visit([&]<class Held>(const Held& held) { this->compare(held, std::get<Held>(b)); }, a);
  }

  template <class T, std::size_t N>
  void compare(const std::array<T, N>& a, const std::array<T, N>& b) {
    compare_lists(a, b);
  }

  template <class T>
  void compare(const std::vector<T>& a, const std::vector<T>& b) {
    compare_lists(a, b);
  }

  template <class T>
  void compare(const Viewed<T>& a, const Viewed<T>& b) {
    compare_lists(a, b);
  }

  // One that a list lacks counts as empty, so both lists keep in step up to the first difference.
  template <class T>
  void compare(const Extras<T>& a, const Extras<T>& b) {
    const char* kind = std::exchange(list_kind_, nullptr);
    const Extra<T> none{SIZE_MAX};
    for (std::size_t i = 0; i < std::max(a.items.size(), b.items.size()); ++i) {
      const Extra<T>& first = i < a.items.size() ? a.items[i] : none;
      const Extra<T>& second = i < b.items.size() ? b.items[i] : none;
      const std::size_t index = std::min(first.index, second.index);
      compare((first.index == index ? first : none).value,
              (second.index == index ? second : none).value);
      if (found) return place(kind, index);
    }
  }

  void compare_lists(const auto& a, const auto& b) {
    const char* kind = std::exchange(list_kind_, nullptr);
    compare(a.size(), b.size());
    if (found) return prefix(kind == nullptr ? "count" : std::string(kind) + "_count");
    for (std::size_t i = 0; i < a.size(); ++i) {
      compare(a[i], b[i]);
      if (found) return place(kind, i);
    }
  }

  template <class T>
  void compare(const T& a, const T& b) {
    fields(*this, a, b);
  }

  const char* list_kind_ = nullptr;
  bool placed_ = false;
};

std::optional<Difference> difference_of(const auto& a, const auto& b) {
  Comparer comparer;
  comparer("", a, b);
  return std::move(comparer.found);
}

bool same(const auto& a, const auto& b) { return !difference_of(a, b); }

template <class T>
bool is_alike(const T& a, const T& b, const auto& alike) {
  return alike(a, b);
}

template <class T>
bool is_alike(const Slot<T>& a, const Slot<T>& b, const auto& alike) {
  return a.item && b.item ? alike(*a.item, *b.item) : !a.item && !b.item;
}

bool each_alike(const auto& held, const auto& saved, const auto& alike) {
  if (held.size() != saved.size()) return false;
  for (std::size_t i = 0; i < saved.size(); ++i) {
    if (!is_alike(held[i], saved[i], alike)) return false;
  }
  return true;
}

bool same_additions(const Additions& a, const Additions& b) {
  const auto pins = [](const SavedPin& first, const SavedPin& second) {
    return first.pin == second.pin && first.anchors == second.anchors;
  };
  return a.stages == b.stages && same(a.curves, b.curves) && same(a.loads, b.loads) &&
         same(a.shifts, b.shifts) && same(a.materials, b.materials) &&
         same(a.soft_loads, b.soft_loads) && each_alike(a.pins, b.pins, pins);
}

}  // namespace

bool detail::same_parts(const Contents<Viewed>& held, const Contents<Stored>& saved) {
  const auto bodies = [](const RigidBody&, const RigidBody&) { return true; };
  const auto deformables = [](const SavedDeformable& a, const SavedDeformable& b) {
    return same(a.config, b.config) && a.rest_positions == b.rest_positions &&
           same(a.masses, b.masses) && a.inv_masses == b.inv_masses &&
           a.tetrahedra == b.tetrahedra && a.surface_triangles == b.surface_triangles &&
           a.positions.size() == b.positions.size() && a.velocities.size() == b.velocities.size();
  };
  const auto springs = [](const SavedSpring& a, const SavedSpring& b) {
    return a.joint == b.joint;
  };
  const auto joints = [](const SavedJoint& a, const SavedJoint& b) {
    return a.body0 == b.body0 && a.body1 == b.body1 && same(a.definition, b.definition) &&
           a.forces.size() == b.forces.size();
  };
  const auto colliders = [](const SavedCollider& a, const SavedCollider& b) {
    return same(a.collider, b.collider);
  };
  return same(held.settings, saved.settings) &&
         same_additions(held.tail.additions, saved.tail.additions) &&
         same(held.tail.contact.setup, saved.tail.contact.setup) &&
         each_alike(held.bodies, saved.bodies, bodies) &&
         each_alike(held.deformables, saved.deformables, deformables) &&
         each_alike(held.springs, saved.springs, springs) &&
         each_alike(held.joints, saved.joints, joints) &&
         each_alike(held.colliders, saved.colliders, colliders);
}

std::optional<Difference> first_difference(const World& first, const World& second) {
  return difference_of(contents_of(first), contents_of(second));
}

std::optional<Difference> first_difference(ByteSpan first, ByteSpan second) {
  const Contents<Stored> earlier = contents_of(first);
  return difference_of(earlier, contents_of(second));
}

std::string describe(const Difference& difference) {
  std::string subject = difference.kind;
  if (subject != "world") subject += " " + std::to_string(difference.index);
  if (difference.particle)
    subject = "particle " + std::to_string(*difference.particle) + " of " + subject;
  return subject + ": " + difference.quantity + " is " + difference.first + " in the first and " +
         difference.second + " in the second";
}

}  // namespace hooke
