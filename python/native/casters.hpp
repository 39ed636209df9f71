#pragma once

// A Fix128 crosses as a Python int, which counts steps of 2⁻⁶⁴, and a Vec3 as three of them.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <array>

#include "hooke/vec3.hpp"

namespace pybind11::detail {

template <>
struct type_caster<hooke::Fix128> {
  PYBIND11_TYPE_CASTER(hooke::Fix128, const_name("int"));

  bool load(handle source, bool /*convert*/) {
    make_caster<std::int64_t> whole;
    if (!isinstance<int_>(source) || !whole.load(source >> int_(64), false)) return false;
    value = hooke::Fix128::from_bits(whole, PyLong_AsUnsignedLongLongMask(source.ptr()));
    return true;
  }

  static handle cast(hooke::Fix128 number, return_value_policy /*policy*/, handle /*parent*/) {
    return ((int_(number.whole()) << int_(64)) + int_(number.fraction())).release();
  }
};

template <>
struct type_caster<hooke::Vec3> {
  using Three = std::array<hooke::Fix128, 3>;
  PYBIND11_TYPE_CASTER(hooke::Vec3, const_name("list[int]"));

  bool load(handle source, bool convert) {
    make_caster<Three> three;
    if (!three.load(source, convert)) return false;
    const Three& parts = three;
    value = {parts[0], parts[1], parts[2]};
    return true;
  }

  static handle cast(const hooke::Vec3& v, return_value_policy policy, handle parent) {
    return make_caster<Three>::cast(Three{v.x, v.y, v.z}, policy, parent);
  }
};

}  // namespace pybind11::detail
