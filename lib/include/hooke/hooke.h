/* Hooke's C interface, in C99. It gives the same bits as the C++ one, whose headers say what each
 * member means. Units are SI.
 *
 * A function that can fail returns a hooke_status. On failure it has changed nothing, and
 * hooke_last_error() says why. No pointer may be null unless its comment allows it, and nothing
 * that a pointer leads to is kept, except callbacks and their `user`.
 *
 * A struct that starts with `size` may gain members at its end in a later release. Start one with
 * its _init function, as in `hooke_body_init(&body, sizeof body)`, which sets `size` and the
 * defaults. Hooke reads and writes only `size` bytes; members past them take their defaults.
 *
 * A list is read into `out`, which has room for `capacity` items, and `*count` gets its length.
 * With a null `out` and no capacity, only `*count` is set. With too little room `*count` is still
 * set, and the status is HOOKE_BUFFER_TOO_SMALL. */

#ifndef HOOKE_HOOKE_H
#define HOOKE_HOOKE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using) */

/* ---- Errors ---- */

typedef int32_t hooke_status;
enum {
  HOOKE_OK = 0,
  HOOKE_INVALID_ARGUMENT = 1, /* a null pointer, or a value that makes no sense */
  HOOKE_UNKNOWN_INDEX = 2,
  HOOKE_OVERFLOW = 3,
  HOOKE_DIVISION_BY_ZERO = 4,
  HOOKE_NEGATIVE_ROOT = 5,
  HOOKE_OUT_OF_MEMORY = 6,
  HOOKE_BUFFER_TOO_SMALL = 7,
  HOOKE_CALLBACK_FAILED = 8,
  HOOKE_BAD_SNAPSHOT = 9,
  HOOKE_UNEXPECTED = 10,    /* any other exception, such as one from a callback written in C++ */
  HOOKE_NO_CONVERGENCE = 11 /* a substep of radau could not be solved */
};

/* The message of this thread's latest failure, which lasts until its next; "" before the first. */
const char* hooke_last_error(void);

/* ---- Numbers ---- */

/* whole + fraction / 2^64. So {3, 0} is 3, and {-1, 1ull << 63} is -0.5. */
typedef struct hooke_fix {
  int64_t whole;
  uint64_t fraction;
} hooke_fix;

typedef struct hooke_vec3 {
  hooke_fix x, y, z;
} hooke_vec3;

typedef struct hooke_quat {
  hooke_fix w, x, y, z;
} hooke_quat;

/* Room for any number's text, with its terminating zero. */
enum { HOOKE_FIX_TEXT_SIZE = 42 };

/* A decimal ("0.1", "-2.5e-3") or a fraction of two ("1/60"), with one rounding. */
hooke_status hooke_fix_parse(const char* text, hooke_fix* out);
/* With 20 decimals, which hooke_fix_parse reads back to the same bits. */
hooke_status hooke_fix_print(hooke_fix x, char* out, size_t capacity);
hooke_fix hooke_fix_from_int(int64_t whole);
hooke_status hooke_fix_from_double(double value, hooke_fix* out);
double hooke_fix_to_double(hooke_fix x);
/* -1, 0 or 1, as a is below, equal to or above b. */
int hooke_fix_compare(hooke_fix a, hooke_fix b);

/* Here `out` may be one of the arguments. */
hooke_status hooke_fix_add(hooke_fix a, hooke_fix b, hooke_fix* out);
hooke_status hooke_fix_sub(hooke_fix a, hooke_fix b, hooke_fix* out);
hooke_status hooke_fix_mul(hooke_fix a, hooke_fix b, hooke_fix* out);
hooke_status hooke_fix_div(hooke_fix a, hooke_fix b, hooke_fix* out);
hooke_status hooke_fix_mul_div(hooke_fix a, hooke_fix b, hooke_fix c, hooke_fix* out);
hooke_status hooke_fix_sqrt(hooke_fix x, hooke_fix* out);
hooke_status hooke_fix_atan2(hooke_fix y, hooke_fix x, hooke_fix* out);
hooke_status hooke_fix_sin(hooke_fix angle, hooke_fix* out);
hooke_status hooke_fix_cos(hooke_fix angle, hooke_fix* out);
hooke_status hooke_vec3_add(const hooke_vec3* a, const hooke_vec3* b, hooke_vec3* out);
hooke_status hooke_vec3_sub(const hooke_vec3* a, const hooke_vec3* b, hooke_vec3* out);
hooke_status hooke_vec3_scale(hooke_fix factor, const hooke_vec3* v, hooke_vec3* out);
hooke_status hooke_vec3_dot(const hooke_vec3* a, const hooke_vec3* b, hooke_fix* out);
hooke_status hooke_vec3_cross(const hooke_vec3* a, const hooke_vec3* b, hooke_vec3* out);
hooke_status hooke_vec3_length(const hooke_vec3* v, hooke_fix* out);
hooke_status hooke_vec3_normalize(const hooke_vec3* v, hooke_vec3* out);
hooke_status hooke_quat_mul(const hooke_quat* a, const hooke_quat* b, hooke_quat* out);
hooke_status hooke_quat_normalize(const hooke_quat* q, hooke_quat* out);
hooke_status hooke_quat_from_axis_angle(const hooke_vec3* axis, hooke_fix angle, hooke_quat* out);
hooke_status hooke_quat_rotate(const hooke_quat* q, const hooke_vec3* v, hooke_vec3* out);

/* ---- Worlds (world.hpp, execution.hpp) ---- */

/* Separate worlds may be used on separate threads. A callback may not use the world that calls it.
 * Each hooke_world_add_ function gives the new thing's index among its kind, unless `index` is
 * null. Removing a thing changes no other index. Its own still counts, and is unknown to every
 * function but a _set_ one, which puts a new thing there. A _has_ function gives 1 or 0. */
typedef struct hooke_world hooke_world;

enum {
  HOOKE_METHOD_XPBD = 0,
  HOOKE_METHOD_SYMMETRIC = 1,
  HOOKE_METHOD_EXPLICIT = 2,
  HOOKE_METHOD_SDIRK2 = 3,
  HOOKE_METHOD_RK4 = 4,
  HOOKE_METHOD_RADAU = 5
};

enum {
  HOOKE_PATH_AUTOMATIC = 0,
  HOOKE_PATH_PORTABLE = 1,
  HOOKE_PATH_SCALAR = 2,
  HOOKE_PATH_AVX2 = 3,
  HOOKE_PATH_AVX512 = 4
};

/* 1 if this build and this processor have the HOOKE_PATH_, else 0. */
int hooke_path_available(int32_t path);
/* 1 if the library was built with oneTBB, else 0. */
int hooke_threads_available(void);

typedef struct hooke_settings {
  uint32_t size;
  int32_t method; /* HOOKE_METHOD_ */
  int32_t substeps;
  int32_t iterations;
  int32_t velocity_iterations;
  int32_t path;    /* HOOKE_PATH_ */
  int32_t threads; /* the most to use; 0 for every core */
  hooke_vec3 gravity;
  hooke_fix damping_factor;
} hooke_settings;
hooke_status hooke_settings_init(hooke_settings* settings, size_t size);

/* Null settings are the defaults. */
hooke_status hooke_world_create(const hooke_settings* settings, hooke_world** out);
/* The copy goes on exactly as the original would, and shares its callbacks. Until it steps, it
 * reports no breaks or events. */
hooke_status hooke_world_copy(const hooke_world* world, hooke_world** out);
/* Null is allowed. It fails only inside one of the world's own callbacks. */
hooke_status hooke_world_destroy(hooke_world* world);
hooke_status hooke_world_get_settings(const hooke_world* world, hooke_settings* out);
hooke_status hooke_world_set_settings(hooke_world* world, const hooke_settings* settings);
/* Two settings of radau, which hooke_world_set_settings leaves as they are: 1, 2 or 3 stages, and
 * the bytes that its factors may take. 0 is the default of each: 3, and 4 GiB. */
hooke_status hooke_world_get_stages(const hooke_world* world, int32_t* out);
hooke_status hooke_world_set_stages(hooke_world* world, int32_t stages);
hooke_status hooke_world_get_memory_limit(const hooke_world* world, uint64_t* out);
hooke_status hooke_world_set_memory_limit(hooke_world* world, uint64_t bytes);
/* Makes room for so many in all. Without it, room grows by doubling. */
hooke_status hooke_world_reserve(hooke_world* world, size_t bodies, size_t springs);

typedef struct hooke_summary {
  uint32_t size;
  uint32_t bodies, springs, joints, deformables, colliders;
  uint32_t breaks; /* in the latest step */
  uint64_t frames;
  hooke_fix time;
} hooke_summary;
hooke_status hooke_summary_init(hooke_summary* summary, size_t size);
hooke_status hooke_world_get_summary(const hooke_world* world, hooke_summary* out);

typedef struct hooke_kick {
  uint32_t size;
  uint32_t body;
  int32_t substep;
  hooke_vec3 impulse;
  hooke_vec3 local_anchor;
} hooke_kick;
hooke_status hooke_kick_init(hooke_kick* kick, size_t size);

/* One frame of numerator / denominator seconds. `kicks` may be null if there are none. */
hooke_status hooke_world_step(hooke_world* world, hooke_fix numerator, hooke_fix denominator,
                              const hooke_kick* kicks, size_t kick_count);
/* Does now the allocating that a step of this length would do. */
hooke_status hooke_world_prepare(hooke_world* world, hooke_fix numerator, hooke_fix denominator);

typedef struct hooke_break {
  uint32_t size;
  uint32_t spring;
  int32_t substep;
  hooke_fix time;
} hooke_break;
hooke_status hooke_break_init(hooke_break* event, size_t size);
/* The springs that broke in the latest step, from 0 to below hooke_summary.breaks. */
hooke_status hooke_world_get_break(const hooke_world* world, uint32_t index, hooke_break* out);
/* For each substep of the latest step, how many breaks, bounces and contacts it had. */
hooke_status hooke_world_get_events(const hooke_world* world, uint32_t* out, size_t capacity,
                                    size_t* count);
/* For each substep of the latest step under radau, how often it was cut in two. */
hooke_status hooke_world_get_halvings(const hooke_world* world, uint32_t* out, size_t capacity,
                                      size_t* count);

typedef struct hooke_closed_joint {
  uint32_t size;
  int32_t found; /* 0 if no joint was open, and then the rest are 0 too */
  uint32_t joint, row;
  hooke_fix gap;
} hooke_closed_joint;
hooke_status hooke_closed_joint_init(hooke_closed_joint* closed, size_t size);
/* The joint that radau found furthest open in the latest step, and closed. */
hooke_status hooke_world_get_closed_joint(const hooke_world* world, hooke_closed_joint* out);

/* ---- Bodies (rigid_body.hpp) ---- */

enum { HOOKE_BODY_DYNAMIC = 0, HOOKE_BODY_FIXED = 1, HOOKE_BODY_KINEMATIC = 2 };

typedef struct hooke_body {
  uint32_t size;
  int32_t kind;        /* HOOKE_BODY_ */
  int32_t has_inertia; /* 0: a point, which never turns */
  hooke_fix mass;
  hooke_vec3 position;
  hooke_vec3 velocity;
  hooke_vec3 inertia;
  hooke_quat orientation;
  hooke_vec3 angular_velocity;
  hooke_vec3 force;
  hooke_vec3 torque;
  hooke_fix damping_factor;
  hooke_fix angular_damping_factor;
  hooke_fix radius;
} hooke_body;
hooke_status hooke_body_init(hooke_body* body, size_t size);

hooke_status hooke_sphere_inertia(hooke_fix mass, hooke_fix radius, hooke_vec3* out);
hooke_status hooke_box_inertia(hooke_fix mass, const hooke_vec3* sizes, hooke_vec3* out);

hooke_status hooke_world_add_body(hooke_world* world, const hooke_body* body, uint32_t* index);
hooke_status hooke_world_get_body(const hooke_world* world, uint32_t index, hooke_body* out);
hooke_status hooke_world_set_body(hooke_world* world, uint32_t index, const hooke_body* body);
/* Removes its springs, joints, loads, shift, pins, shape and ignored pairs too. */
hooke_status hooke_world_remove_body(hooke_world* world, uint32_t index);
hooke_status hooke_world_has_body(const hooke_world* world, uint32_t index, int32_t* out);

/* ---- Springs (spring_joint.hpp) ---- */

typedef struct hooke_spring {
  uint32_t size;
  uint32_t body_a, body_b;
  int32_t isotropic_damper;
  /* Each of these, unless 0, puts in force the member that it names. */
  int32_t has_break_force, has_clamp_a, has_clamp_b, has_clamp_tangent_force;
  hooke_fix rest_length;
  hooke_fix stiffness;
  hooke_fix damping;
  hooke_fix break_force;
  hooke_vec3 local_anchor_a, local_anchor_b;
  hooke_vec3 clamp_a, clamp_b; /* in each body's frame, the way the unbent spring leaves it */
  hooke_fix clamp_torque;
  hooke_fix clamp_tangent_force;
  hooke_fix clamp_tangent_damping;
  hooke_fix clamp_angular_damping;
} hooke_spring;
hooke_status hooke_spring_init(hooke_spring* spring, size_t size);

hooke_status hooke_world_add_spring(hooke_world* world, const hooke_spring* spring,
                                    uint32_t* index);
hooke_status hooke_world_get_spring(const hooke_world* world, uint32_t index, hooke_spring* out);
/* Replacing a broken spring mends it. */
hooke_status hooke_world_set_spring(hooke_world* world, uint32_t index, const hooke_spring* spring);
hooke_status hooke_world_remove_spring(hooke_world* world, uint32_t index);
hooke_status hooke_world_has_spring(const hooke_world* world, uint32_t index, int32_t* out);
hooke_status hooke_world_get_spring_force(const hooke_world* world, uint32_t index, hooke_fix* out);
hooke_status hooke_world_get_spring_broken(const hooke_world* world, uint32_t index, int32_t* out);

/* ---- Curves, loads and shifts (curve.hpp) ---- */

enum {
  HOOKE_CURVE_SINE = 0,       /* frequency, amplitude, phase, offset */
  HOOKE_CURVE_BROKEN_LINE = 1 /* point_count, points */
};

typedef struct hooke_curve_point {
  hooke_fix time, value;
} hooke_curve_point;

typedef struct hooke_curve {
  uint32_t size;
  int32_t kind; /* HOOKE_CURVE_, which says which members are read */
  uint32_t point_count;
  const hooke_curve_point* points;
  hooke_fix frequency; /* Hz */
  hooke_fix amplitude;
  hooke_fix phase;
  hooke_fix offset;
} hooke_curve;
hooke_status hooke_curve_init(hooke_curve* curve, size_t size);

hooke_status hooke_world_add_curve(hooke_world* world, const hooke_curve* curve, uint32_t* index);
hooke_status hooke_world_set_curve(hooke_world* world, uint32_t index, const hooke_curve* curve);
hooke_status hooke_world_get_curve_count(const hooke_world* world, uint32_t* out);
/* It leaves `points` null: the next function lists them. */
hooke_status hooke_world_get_curve(const hooke_world* world, uint32_t index, hooke_curve* out);
hooke_status hooke_world_get_curve_points(const hooke_world* world, uint32_t index,
                                          hooke_curve_point* out, size_t capacity, size_t* count);

typedef struct hooke_load {
  uint32_t size;
  uint32_t body;
  int32_t has_curve; /* 0: a steady load */
  uint32_t curve;
  hooke_vec3 force;
  hooke_vec3 torque;
  hooke_vec3 local_anchor;
} hooke_load;
hooke_status hooke_load_init(hooke_load* load, size_t size);

hooke_status hooke_world_add_load(hooke_world* world, const hooke_load* load, uint32_t* index);
hooke_status hooke_world_get_load_count(const hooke_world* world, uint32_t* out);
hooke_status hooke_world_get_load(const hooke_world* world, uint32_t index, hooke_load* out);
hooke_status hooke_world_set_load(hooke_world* world, uint32_t index, const hooke_load* load);
hooke_status hooke_world_remove_load(hooke_world* world, uint32_t index);
hooke_status hooke_world_has_load(const hooke_world* world, uint32_t index, int32_t* out);

typedef struct hooke_shift {
  uint32_t size;
  int32_t has_curve; /* 0: the body has no shift */
  uint32_t curve;
  hooke_vec3 offset;
} hooke_shift;
hooke_status hooke_shift_init(hooke_shift* shift, size_t size);

hooke_status hooke_world_get_shift(const hooke_world* world, uint32_t body, hooke_shift* out);
hooke_status hooke_world_set_shift(hooke_world* world, uint32_t body, const hooke_shift* shift);

/* ---- Rows and joints (constraint_row.hpp, joints.hpp) ---- */

enum {
  HOOKE_RESPONSE_HARD = 0,
  HOOKE_RESPONSE_FORCE_SPRING = 1,
  HOOKE_RESPONSE_ACCELERATION_SPRING = 2,
  HOOKE_RESPONSE_SPRING_MODEL = 3
};

enum {
  HOOKE_HINT_NONE = 0,
  HOOKE_HINT_DRIVE = 1,
  HOOKE_HINT_EQUALITY = 2,
  HOOKE_HINT_INEQUALITY = 3
};

enum {
  HOOKE_MODEL_VELOCITY_BASED = 0,
  HOOKE_MODEL_ACCELERATION_BASED = 1,
  HOOKE_MODEL_FORCE_BASED = 2,
  HOOKE_MODEL_DISABLED = 3
};

typedef struct hooke_row {
  uint32_t size;
  int32_t response; /* HOOKE_RESPONSE_ */
  int32_t hint;     /* HOOKE_HINT_ */
  int32_t model;    /* HOOKE_MODEL_ */
  int32_t keep_bias;
  hooke_vec3 linear0, angular0, linear1, angular1;
  hooke_fix geometric_error;
  hooke_fix velocity_target;
  hooke_fix min_impulse, max_impulse;
  hooke_fix min_force, max_force;
  hooke_fix stiffness;
  hooke_fix damping;
  hooke_fix restitution;
  hooke_fix bounce_threshold;
} hooke_row;
hooke_status hooke_row_init(hooke_row* row, size_t size);

enum { HOOKE_COORDINATE_LINEAR = 0, HOOKE_COORDINATE_ANGULAR = 1, HOOKE_COORDINATE_DISTANCE = 2 };

typedef struct hooke_coordinate {
  uint32_t size;
  int32_t kind;           /* HOOKE_COORDINATE_ */
  int32_t has_target;     /* 1 by default; 0 makes a motor */
  const hooke_row* drive; /* all but the Jacobian and the error; null for a default row */
  hooke_vec3 axis;
  hooke_vec3 local_anchor_a, local_anchor_b;
  hooke_fix target;
} hooke_coordinate;
hooke_status hooke_coordinate_init(hooke_coordinate* coordinate, size_t size);

typedef struct hooke_hinge {
  uint32_t size;
  int32_t has_min_angle, has_max_angle;
  int32_t has_target;     /* of the drive: 1 by default; 0 makes a motor */
  const hooke_row* drive; /* null for a hinge that swings freely */
  hooke_vec3 axis;
  hooke_vec3 local_anchor_a, local_anchor_b;
  hooke_quat rest;
  hooke_fix min_angle, max_angle;
  hooke_fix restitution;
  hooke_fix bounce_threshold;
  hooke_fix target;
} hooke_hinge;
hooke_status hooke_hinge_init(hooke_hinge* hinge, size_t size);
hooke_status hooke_hinge_angle(const hooke_hinge* hinge, const hooke_quat* orientation_a,
                               const hooke_quat* orientation_b, hooke_fix* out);

enum {
  HOOKE_JOINT_HINGE = 0,
  HOOKE_JOINT_BALL = 1,
  HOOKE_JOINT_SLIDER = 2,
  HOOKE_JOINT_CYLINDRICAL = 3,
  HOOKE_JOINT_UNIVERSAL = 4,
  HOOKE_JOINT_FIXED = 5,
  HOOKE_JOINT_DISTANCE = 6
};

/* A JointSpec. */
typedef struct hooke_joint {
  uint32_t size;
  int32_t kind; /* HOOKE_JOINT_ */
  int32_t has_min, has_max, has_curve;
  int32_t has_target; /* of the drive: 1 by default; 0 makes a motor */
  uint32_t curve;
  const hooke_row* drive; /* null for none */
  hooke_vec3 local_anchor_a, local_anchor_b;
  hooke_vec3 axis, axis_b;
  hooke_quat rest;
  hooke_fix length;
  hooke_fix min, max;
  hooke_fix restitution;
  hooke_fix bounce_threshold;
  hooke_fix friction;
  hooke_fix target;
} hooke_joint;
hooke_status hooke_joint_init(hooke_joint* joint, size_t size);
/* Sets its anchors, axes, rest and length from world space, so that it is at rest with the bodies
 * where they are. An axis that its kind does not use may be null. A null `point_b` is `point`. */
hooke_status hooke_joint_place(hooke_joint* joint, const hooke_body* a, const hooke_body* b,
                               const hooke_vec3* point, const hooke_vec3* axis,
                               const hooke_vec3* axis_b, const hooke_vec3* point_b);

/* These measure body b from body a, which comes first, as in a spring. (C++ puts b first, as the
 * rows' body 0.) A null anchor is the centre. */
hooke_status hooke_world_add_joint(hooke_world* world, uint32_t body_a, uint32_t body_b,
                                   const hooke_joint* joint, uint32_t* index);
hooke_status hooke_world_add_distance_joint(hooke_world* world, uint32_t body_a, uint32_t body_b,
                                            hooke_fix distance, const hooke_vec3* local_anchor_a,
                                            const hooke_vec3* local_anchor_b, uint32_t* index);
hooke_status hooke_world_add_coordinate_joint(hooke_world* world, uint32_t body_a, uint32_t body_b,
                                              const hooke_coordinate* coordinates, size_t count,
                                              uint32_t* index);
hooke_status hooke_world_add_hinge(hooke_world* world, uint32_t body_a, uint32_t body_b,
                                   const hooke_hinge* hinge, uint32_t* index);

typedef struct hooke_pose {
  hooke_vec3 position;
  hooke_quat orientation;
} hooke_pose;

/* Fills in `count` default rows, from the poses alone. It is called when its joint is added and in
 * each substep. Any result but 0 undoes the frame, which fails with HOOKE_CALLBACK_FAILED. */
typedef int (*hooke_rows_callback)(void* user, const hooke_pose* pose0, const hooke_pose* pose1,
                                   hooke_row* rows, size_t count);

/* `row_size` is sizeof(hooke_row). `user` may be null, and must outlive the world's every copy. */
hooke_status hooke_world_add_custom_joint(hooke_world* world, uint32_t body0, uint32_t body1,
                                          size_t row_count, size_t row_size,
                                          hooke_rows_callback callback, void* user,
                                          uint32_t* index);

/* Each replaces a joint of any sort. */
hooke_status hooke_world_set_joint(hooke_world* world, uint32_t index, uint32_t body_a,
                                   uint32_t body_b, const hooke_joint* joint);
hooke_status hooke_world_set_coordinate_joint(hooke_world* world, uint32_t index, uint32_t body_a,
                                              uint32_t body_b, const hooke_coordinate* coordinates,
                                              size_t count);
hooke_status hooke_world_set_custom_joint(hooke_world* world, uint32_t index, uint32_t body0,
                                          uint32_t body1, size_t row_count, size_t row_size,
                                          hooke_rows_callback callback, void* user);
hooke_status hooke_world_remove_joint(hooke_world* world, uint32_t index);
hooke_status hooke_world_has_joint(const hooke_world* world, uint32_t index, int32_t* out);

/* These three fail with HOOKE_INVALID_ARGUMENT if there is no such coordinate. */
hooke_status hooke_world_get_joint_angle(const hooke_world* world, uint32_t joint, hooke_fix* out);
hooke_status hooke_world_get_joint_offset(const hooke_world* world, uint32_t joint, hooke_fix* out);
hooke_status hooke_world_get_row_angle(const hooke_world* world, uint32_t joint, uint32_t row,
                                       hooke_fix* out);
/* What it exerts on body b. */
hooke_status hooke_world_get_joint_reaction(const hooke_world* world, uint32_t joint,
                                            hooke_vec3* force, hooke_vec3* torque);
hooke_status hooke_world_get_row_forces(const hooke_world* world, uint32_t joint, hooke_fix* out,
                                        size_t capacity, size_t* count);

/* ---- Deformable bodies (deformable_body.hpp) ---- */

enum { HOOKE_CONTACT_SURFACE = 0, HOOKE_CONTACT_PARTICLES = 1 };

typedef struct hooke_material {
  uint32_t size;
  int32_t contact; /* HOOKE_CONTACT_ */
  hooke_fix youngs_modulus;
  hooke_fix poisson_ratio;
  hooke_fix damping_factor;
} hooke_material;
hooke_status hooke_material_init(hooke_material* material, size_t size);

typedef struct hooke_mesh {
  uint32_t size;
  uint32_t particle_count, tetrahedron_count, triangle_count;
  const hooke_vec3* positions; /* at rest */
  const uint32_t* tetrahedra;  /* four particles each */
  const uint32_t* triangles;   /* three each; null, with a count of 0, for the mesh's boundary */
  hooke_fix density;           /* give this or the next */
  hooke_fix mass_per_particle;
} hooke_mesh;
hooke_status hooke_mesh_init(hooke_mesh* mesh, size_t size);

/* In these three a null material is the default one. */
hooke_status hooke_world_add_deformable(hooke_world* world, const hooke_mesh* mesh,
                                        const hooke_material* material, uint32_t* index);
hooke_status hooke_world_add_deformable_cube(hooke_world* world, const hooke_vec3* center,
                                             hooke_fix half_extent, hooke_fix mass,
                                             const hooke_material* material, uint32_t* index);
hooke_status hooke_world_add_deformable_box(hooke_world* world, const hooke_vec3* center,
                                            const hooke_vec3* sizes, const uint32_t cells[3],
                                            hooke_fix density, const hooke_material* material,
                                            uint32_t* index);

hooke_status hooke_world_get_material(const hooke_world* world, uint32_t deformable,
                                      hooke_material* out);
hooke_status hooke_world_get_positions(const hooke_world* world, uint32_t deformable,
                                       hooke_vec3* out, size_t capacity, size_t* count);
hooke_status hooke_world_get_velocities(const hooke_world* world, uint32_t deformable,
                                        hooke_vec3* out, size_t capacity, size_t* count);
hooke_status hooke_world_get_inverse_masses(const hooke_world* world, uint32_t deformable,
                                            hooke_fix* out, size_t capacity, size_t* count);
/* These two count indices: four to a tetrahedron, and three to a triangle. */
hooke_status hooke_world_get_tetrahedra(const hooke_world* world, uint32_t deformable,
                                        uint32_t* out, size_t capacity, size_t* count);
hooke_status hooke_world_get_triangles(const hooke_world* world, uint32_t deformable, uint32_t* out,
                                       size_t capacity, size_t* count);
/* Weighted by mass. */
hooke_status hooke_world_get_center_of_mass(const hooke_world* world, uint32_t deformable,
                                            hooke_vec3* out);

/* The next step checks what these set. Each list replaces the values of `count` particles, from
 * `first` on. An inverse mass of 0 pins its particle. */
hooke_status hooke_world_set_material(hooke_world* world, uint32_t deformable,
                                      const hooke_material* material);
hooke_status hooke_world_set_positions(hooke_world* world, uint32_t deformable, uint32_t first,
                                       const hooke_vec3* values, size_t count);
hooke_status hooke_world_set_velocities(hooke_world* world, uint32_t deformable, uint32_t first,
                                        const hooke_vec3* values, size_t count);
hooke_status hooke_world_set_inverse_masses(hooke_world* world, uint32_t deformable, uint32_t first,
                                            const hooke_fix* values, size_t count);

/* In seconds. hooke_world_set_material leaves it as it is. */
hooke_status hooke_world_get_stiffness_damping(const hooke_world* world, uint32_t deformable,
                                               hooke_fix* out);
hooke_status hooke_world_set_stiffness_damping(hooke_world* world, uint32_t deformable,
                                               hooke_fix value);

/* ---- Loads, kicks and pins of deformable bodies (soft_loads.hpp) ---- */

typedef struct hooke_share {
  uint32_t particle;
  hooke_fix share;
} hooke_share;

/* Lists of what is now in a box, or with `min` and `max` both null of the whole body. The faces are
 * counted as indices, three to each. */
hooke_status hooke_world_get_region_particles(const hooke_world* world, uint32_t deformable,
                                              const hooke_vec3* min, const hooke_vec3* max,
                                              uint32_t* out, size_t capacity, size_t* count);
hooke_status hooke_world_get_region_faces(const hooke_world* world, uint32_t deformable,
                                          const hooke_vec3* min, const hooke_vec3* max,
                                          uint32_t* out, size_t capacity, size_t* count);
hooke_status hooke_world_get_region_shares(const hooke_world* world, uint32_t deformable,
                                           const hooke_vec3* min, const hooke_vec3* max,
                                           hooke_share* out, size_t capacity, size_t* count);

typedef struct hooke_soft_load {
  uint32_t size;
  uint32_t deformable;
  int32_t has_curve; /* 0: a steady load */
  uint32_t curve;
  uint32_t share_count, face_count;
  const hooke_share* shares; /* of the force */
  const uint32_t* faces;     /* for the pressure, three particles each */
  hooke_vec3 force;
  hooke_fix pressure;
} hooke_soft_load;
hooke_status hooke_soft_load_init(hooke_soft_load* load, size_t size);

hooke_status hooke_world_add_soft_load(hooke_world* world, const hooke_soft_load* load,
                                       uint32_t* index);
hooke_status hooke_world_get_soft_load_count(const hooke_world* world, uint32_t* out);
hooke_status hooke_world_set_soft_load(hooke_world* world, uint32_t index,
                                       const hooke_soft_load* load);
hooke_status hooke_world_remove_soft_load(hooke_world* world, uint32_t index);
hooke_status hooke_world_has_soft_load(const hooke_world* world, uint32_t index, int32_t* out);

typedef struct hooke_soft_kick {
  uint32_t size;
  uint32_t deformable;
  int32_t substep;
  uint32_t share_count;
  const hooke_share* shares;
  hooke_vec3 impulse;
} hooke_soft_kick;
hooke_status hooke_soft_kick_init(hooke_soft_kick* kick, size_t size);

/* hooke_world_step, with kicks on deformable bodies too. */
hooke_status hooke_world_step_with_soft_kicks(hooke_world* world, hooke_fix numerator,
                                              hooke_fix denominator, const hooke_kick* kicks,
                                              size_t kick_count, const hooke_soft_kick* soft_kicks,
                                              size_t soft_kick_count);

typedef struct hooke_pin {
  uint32_t size;
  uint32_t deformable;
  int32_t has_body, has_curve; /* with neither, its particles keep their velocities */
  uint32_t body, curve;
  uint32_t particle_count;
  const uint32_t* particles;
  hooke_vec3 shift; /* which the curve scales */
} hooke_pin;
hooke_status hooke_pin_init(hooke_pin* pin, size_t size);

hooke_status hooke_world_add_pin(hooke_world* world, const hooke_pin* pin, uint32_t* index);
hooke_status hooke_world_get_pin_count(const hooke_world* world, uint32_t* out);
hooke_status hooke_world_set_pin(hooke_world* world, uint32_t index, const hooke_pin* pin);
hooke_status hooke_world_remove_pin(hooke_world* world, uint32_t index);
hooke_status hooke_world_has_pin(const hooke_world* world, uint32_t index, int32_t* out);
/* What it exerts on its particles. */
hooke_status hooke_world_get_pin_reaction(const hooke_world* world, uint32_t pin, hooke_vec3* force,
                                          hooke_vec3* torque);

/* ---- Colliders (collider.hpp) ---- */

enum {
  HOOKE_SHAPE_NONE = -1,   /* for a body, never a collider */
  HOOKE_SHAPE_PLANE = 0,   /* normal */
  HOOKE_SHAPE_SPHERE = 1,  /* radius */
  HOOKE_SHAPE_BOX = 2,     /* sizes */
  HOOKE_SHAPE_CAPSULE = 3, /* radius, length */
  HOOKE_SHAPE_GRID = 4,    /* counts, spacing, values */
  HOOKE_SHAPE_FUNCTION = 5 /* function, user */
};

/* The signed distance and outward normal at a point in the collider's frame. Any result but 0
 * undoes the frame. With more than one thread it may be called from several at once. */
typedef int (*hooke_distance_callback)(void* user, const hooke_vec3* point, hooke_fix* distance,
                                       hooke_vec3* normal);

typedef struct hooke_collider {
  uint32_t size;
  int32_t shape; /* HOOKE_SHAPE_, which says which members are read */
  uint32_t counts[3];
  const hooke_fix* values; /* as many as the counts' product, x fastest */
  hooke_distance_callback function;
  void* user; /* may be null, and must outlive the world's every copy */
  hooke_vec3 position;
  hooke_quat orientation;
  hooke_fix friction;
  hooke_vec3 normal;
  hooke_fix radius;
  hooke_fix length;
  hooke_vec3 sizes;
  hooke_vec3 spacing;
  /* These act only while contact is enabled. */
  int32_t
      is_smooth; /* 1: none of its pairs has friction. A friction of 0 leaves a pair the other's */
  int32_t has_restitution;
  hooke_fix restitution;
} hooke_collider;
hooke_status hooke_collider_init(hooke_collider* collider, size_t size);

hooke_status hooke_world_add_collider(hooke_world* world, const hooke_collider* collider,
                                      uint32_t* index);
hooke_status hooke_world_set_collider(hooke_world* world, uint32_t index,
                                      const hooke_collider* collider);
hooke_status hooke_world_remove_collider(hooke_world* world, uint32_t index);
hooke_status hooke_world_has_collider(const hooke_world* world, uint32_t index, int32_t* out);
hooke_status hooke_world_get_collider_force(const hooke_world* world, uint32_t index,
                                            hooke_vec3* out);

/* ---- Contact between all shapes (contact.hpp) ---- */

/* hooke_world_set_settings leaves these as they are. */
typedef struct hooke_contact_settings {
  uint32_t size;
  int32_t enabled; /* 0 by default: only deformable bodies then meet spheres and colliders */
  hooke_fix bounce_threshold;
} hooke_contact_settings;
hooke_status hooke_contact_settings_init(hooke_contact_settings* settings, size_t size);

hooke_status hooke_world_get_contact_settings(const hooke_world* world,
                                              hooke_contact_settings* out);
hooke_status hooke_world_set_contact_settings(hooke_world* world,
                                              const hooke_contact_settings* settings);

/* A BodyShape. A body that has none, but has a radius, is a sphere. */
typedef struct hooke_shape {
  uint32_t size;
  int32_t kind; /* HOOKE_SHAPE_NONE, the default, or _SPHERE, _BOX or _CAPSULE */
  int32_t has_friction, has_restitution;
  hooke_fix radius;
  hooke_fix length;
  hooke_vec3 sizes;
  hooke_fix friction;
  hooke_fix restitution;
} hooke_shape;
hooke_status hooke_shape_init(hooke_shape* shape, size_t size);

hooke_status hooke_world_get_shape(const hooke_world* world, uint32_t body, hooke_shape* out);
hooke_status hooke_world_set_shape(hooke_world* world, uint32_t body, const hooke_shape* shape);

/* A null `friction` sets none. The next step checks it, and hooke_world_set_material leaves it as
 * it is. */
hooke_status hooke_world_set_deformable_friction(hooke_world* world, uint32_t deformable,
                                                 const hooke_fix* friction);
hooke_status hooke_world_get_deformable_friction(const hooke_world* world, uint32_t deformable,
                                                 int32_t* has_friction, hooke_fix* friction);

enum {
  HOOKE_PART_NONE = -1, /* only ever reported */
  HOOKE_PART_COLLIDER = 0,
  HOOKE_PART_BODY = 1,
  HOOKE_PART_DEFORMABLE = 2
};

typedef struct hooke_part {
  int32_t kind; /* HOOKE_PART_ */
  uint32_t index;
} hooke_part;

/* The parts may come in either order. */
hooke_status hooke_world_get_ignored(const hooke_world* world, hooke_part a, hooke_part b,
                                     int32_t* out);
hooke_status hooke_world_set_ignored(hooke_world* world, hooke_part a, hooke_part b,
                                     int32_t is_ignored);

enum {
  HOOKE_FEATURES_RIGID = 0,
  HOOKE_FEATURES_PARTICLE = 1,
  HOOKE_FEATURES_END_EDGE = 2,
  HOOKE_FEATURES_END_FACE = 3,
  HOOKE_FEATURES_AXIS_EDGE = 4,
  HOOKE_FEATURES_VERTEX_OF_A = 5,
  HOOKE_FEATURES_VERTEX_OF_B = 6,
  HOOKE_FEATURES_EDGE_EDGE = 7
};

typedef struct hooke_contact {
  uint32_t size;
  hooke_part a, b;
  int32_t features; /* HOOKE_FEATURES_ */
  uint32_t feature_a, feature_b;
  hooke_vec3 arm;
  hooke_vec3 force; /* on b */
  hooke_vec3 point;
  hooke_vec3 normal; /* from a to b */
  hooke_vec3 velocity;
} hooke_contact;
hooke_status hooke_contact_init(hooke_contact* contact, size_t size);

/* The contacts that bore a force in the last substep, by pair. */
hooke_status hooke_world_get_contact_count(const hooke_world* world, uint32_t* out);
hooke_status hooke_world_get_contact(const hooke_world* world, uint32_t index, hooke_contact* out);
/* The sum of their forces on a part. */
hooke_status hooke_world_get_contact_force(const hooke_world* world, hooke_part part,
                                           hooke_vec3* out);

/* Of the latest step: the deepest overlap that it parted, and the first part that may have passed
 * through another. Where there is none, or the other is not known, the kind is HOOKE_PART_NONE. */
hooke_status hooke_world_get_parted(const hooke_world* world, hooke_part* a, hooke_part* b,
                                    hooke_fix* depth);
hooke_status hooke_world_get_passed(const hooke_world* world, hooke_part* part, hooke_part* other);

/* ---- Snapshots (snapshot.hpp) ---- */

/* Releases with the same revision give the same bits. */
uint32_t hooke_solver_revision(void);
/* Of all that a snapshot would hold; the same on every target. */
hooke_status hooke_world_get_hash(const hooke_world* world, uint64_t* out);
/* A list of characters that ends in a zero: where the worlds first differ, or "". */
hooke_status hooke_world_first_difference(const hooke_world* first, const hooke_world* second,
                                          char* out, size_t capacity, size_t* count);

/* A list of bytes, the same on every target. */
hooke_status hooke_world_save(const hooke_world* world, void* out, size_t capacity, size_t* count);
/* Keeps the world's path and threads. A snapshot holds no callback: each is taken from the joint or
 * collider with the same index in `world`. Everything else restores into any world. */
hooke_status hooke_world_restore(hooke_world* world, const void* snapshot, size_t size);

typedef struct hooke_snapshot_info {
  uint32_t size;
  uint32_t format;
  uint32_t revision; /* of the solver that saved it */
  uint64_t frames;
  hooke_fix time;
} hooke_snapshot_info;
hooke_status hooke_snapshot_info_init(hooke_snapshot_info* info, size_t size);
/* Checks the length and the checksums, and builds no world. */
hooke_status hooke_snapshot_inspect(const void* snapshot, size_t size, hooke_snapshot_info* out);

/* NOLINTEND(modernize-use-using) */

#ifdef __cplusplus
}
#endif

#endif
