#include "c/values.hpp"

using namespace hooke;
using namespace hooke::c;

hooke_status hooke_fix_parse(const char* text, hooke_fix* out) {
  return computed(out, [&] { return Fix128::parse(&target(text, "text")); });
}

hooke_status hooke_fix_print(hooke_fix x, char* out, size_t capacity) {
  return guarded([&] {
    require_pointer(out, "out");
    const std::string text = from_c(x).to_string();
    require_room(text.size() + 1, capacity);
    out[text.copy(out, text.size())] = '\0';
  });
}

hooke_fix hooke_fix_from_int(int64_t whole) { return {whole, 0}; }

hooke_status hooke_fix_from_double(double value, hooke_fix* out) {
  return computed(out, [&] { return Fix128::from_double(value); });
}

double hooke_fix_to_double(hooke_fix x) { return from_c(x).to_double(); }

int hooke_fix_compare(hooke_fix a, hooke_fix b) {
  return static_cast<int>(from_c(a) > from_c(b)) - static_cast<int>(from_c(a) < from_c(b));
}

hooke_status hooke_fix_add(hooke_fix a, hooke_fix b, hooke_fix* out) {
  return computed(out, [&] { return from_c(a) + from_c(b); });
}

hooke_status hooke_fix_sub(hooke_fix a, hooke_fix b, hooke_fix* out) {
  return computed(out, [&] { return from_c(a) - from_c(b); });
}

hooke_status hooke_fix_mul(hooke_fix a, hooke_fix b, hooke_fix* out) {
  return computed(out, [&] { return from_c(a) * from_c(b); });
}

hooke_status hooke_fix_div(hooke_fix a, hooke_fix b, hooke_fix* out) {
  return computed(out, [&] { return from_c(a) / from_c(b); });
}

hooke_status hooke_fix_mul_div(hooke_fix a, hooke_fix b, hooke_fix c, hooke_fix* out) {
  return computed(out, [&] { return mul_div(from_c(a), from_c(b), from_c(c)); });
}

hooke_status hooke_fix_sqrt(hooke_fix x, hooke_fix* out) {
  return computed(out, [&] { return sqrt(from_c(x)); });
}

hooke_status hooke_fix_atan2(hooke_fix y, hooke_fix x, hooke_fix* out) {
  return computed(out, [&] { return atan2(from_c(y), from_c(x)); });
}

hooke_status hooke_fix_sin(hooke_fix angle, hooke_fix* out) {
  return computed(out, [&] { return sin(from_c(angle)); });
}

hooke_status hooke_fix_cos(hooke_fix angle, hooke_fix* out) {
  return computed(out, [&] { return cos(from_c(angle)); });
}

hooke_status hooke_vec3_add(const hooke_vec3* a, const hooke_vec3* b, hooke_vec3* out) {
  return computed(out, [&] { return from_c(a, "a") + from_c(b, "b"); });
}

hooke_status hooke_vec3_sub(const hooke_vec3* a, const hooke_vec3* b, hooke_vec3* out) {
  return computed(out, [&] { return from_c(a, "a") - from_c(b, "b"); });
}

hooke_status hooke_vec3_scale(hooke_fix factor, const hooke_vec3* v, hooke_vec3* out) {
  return computed(out, [&] { return from_c(factor) * from_c(v, "v"); });
}

hooke_status hooke_vec3_dot(const hooke_vec3* a, const hooke_vec3* b, hooke_fix* out) {
  return computed(out, [&] { return dot(from_c(a, "a"), from_c(b, "b")); });
}

hooke_status hooke_vec3_cross(const hooke_vec3* a, const hooke_vec3* b, hooke_vec3* out) {
  return computed(out, [&] { return cross(from_c(a, "a"), from_c(b, "b")); });
}

hooke_status hooke_vec3_length(const hooke_vec3* v, hooke_fix* out) {
  return computed(out, [&] { return length(from_c(v, "v")); });
}

hooke_status hooke_vec3_normalize(const hooke_vec3* v, hooke_vec3* out) {
  return computed(out, [&] { return normalized(from_c(v, "v")); });
}

hooke_status hooke_quat_mul(const hooke_quat* a, const hooke_quat* b, hooke_quat* out) {
  return computed(out, [&] { return from_c(a, "a") * from_c(b, "b"); });
}

hooke_status hooke_quat_normalize(const hooke_quat* q, hooke_quat* out) {
  return computed(out, [&] { return normalized(from_c(q, "q")); });
}

hooke_status hooke_quat_from_axis_angle(const hooke_vec3* axis, hooke_fix angle, hooke_quat* out) {
  return computed(out, [&] { return from_axis_angle(from_c(axis, "axis"), from_c(angle)); });
}

hooke_status hooke_quat_rotate(const hooke_quat* q, const hooke_vec3* v, hooke_vec3* out) {
  return computed(out, [&] { return rotate(from_c(q, "q"), from_c(v, "v")); });
}
