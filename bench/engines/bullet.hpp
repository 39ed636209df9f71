#pragma once

#include <LinearMath/btVector3.h>

#include "engines/engine.hpp"

namespace bench {

inline btScalar scalar(double value) { return static_cast<btScalar>(value); }
inline btVector3 to_bullet(const Point& p) { return {scalar(p[0]), scalar(p[1]), scalar(p[2])}; }
inline Point from_bullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

std::unique_ptr<Stepper> bullet_joints(const Net& net);
std::unique_ptr<Stepper> bullet_soft_world(const Net& net);
std::unique_ptr<Stepper> bullet_spring_force(const Net& net);
std::unique_ptr<Stepper> bullet_neo_hookean(const Block& block);
std::unique_ptr<Stepper> bullet_lean_neo_hookean(const Block& block);

/// The lean ones have no split impulses, islands or gyroscopic term, and differ in the broad phase.
enum class PileTuning { defaults, lean_tree, lean_sweep };
std::unique_ptr<Stepper> bullet_pile(const Pile& pile, PileTuning tuning);

}  // namespace bench
