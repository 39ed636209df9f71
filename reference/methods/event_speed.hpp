#pragma once

namespace reference {

/// A contact or a bounce counts as an event only if the approach is faster than this, in m/s.
/// Anything slower may be there in one number type and not in another.
inline constexpr double kEventSpeed = 0x1p-30;

}  // namespace reference
