// The JSON that an outside program gets.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "scene/fields.hpp"
#include "scene/names.hpp"
#include "solvers/engines/exec_protocol.hpp"

namespace validation {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Number& value) { return value.to_double(); }
Json json_of(const std::string& text) { return text; }
Json json_of(std::size_t body) { return body; }
Json json_of(BodyKind kind) { return name_of(kind); }
Json json_of(const Vector& v) { return {json_of(v.x), json_of(v.y), json_of(v.z)}; }

Json json_of(const Capsule& capsule) {
  return {{"radius", json_of(capsule.radius)}, {"length", json_of(capsule.length)}};
}

Json json_of(const Rotation<Number>& orientation) {
  const Rotation<Precise> q = precise(orientation);
  return {q.w.to_double(), q.x.to_double(), q.y.to_double(), q.z.to_double()};
}

template <class T>
Json json_of(const std::optional<T>& value) {
  return value ? json_of(*value) : Json();
}

template <class Item>
Json known_fields(const Item& item, Features features) {
  Json fields;
  for_each_key<Item>([&](const char* name, auto member, const Key& key = {}) {
    if (!key.feature || features.has(*key.feature)) fields[name] = json_of(item.*member);
  });
  return fields;
}

Json request_body(Body body, Features features) {
  if (!body.is_dynamic()) {
    body.mass = 0;
    body.inertia.reset();
  }
  return known_fields(body, features);
}

Json request_spring(const Spring& spring, Features features) {
  Json fields = known_fields(spring, features);
  fields.erase("name");
  return fields;
}

// Those that act, in order, each with its substep in place of its time.
Json request_kicks(const Scene& scene, Features features) {
  const Settings& solver = scene.solver;
  std::vector<Kick> kicks = scene.kicks;
  std::erase_if(kicks, [&](const Kick& kick) { return kick.time >= solver.frames() * solver.dt; });
  std::stable_sort(kicks.begin(), kicks.end(), [&](const Kick& a, const Kick& b) {
    return a.substep(solver) < b.substep(solver);
  });
  Json all = Json::array();
  for (const Kick& kick : kicks) {
    Json fields{{"body", kick.body}, {"substep", kick.substep(solver)}};
    fields.update(known_fields(kick, features));
    fields.erase("time");
    all.push_back(std::move(fields));
  }
  return all;
}

}  // namespace

std::string write_request(const Scene& scene, Features features) {
  Json request{{"format", 1},
               {"dt", json_of(scene.solver.dt)},
               {"frames", scene.solver.frames()},
               {"substeps", scene.solver.substeps},
               {"gravity", json_of(scene.solver.gravity)},
               {"bodies", Json::array()},
               {"springs", Json::array()},
               {"kicks", request_kicks(scene, features)},
               {"columns", reply_columns(scene)}};
  for (const Body& body : scene.bodies) request["bodies"].push_back(request_body(body, features));
  for (const Spring& spring : scene.springs)
    request["springs"].push_back(request_spring(spring, features));
  return request.dump() + "\n";
}

}  // namespace validation
