/* A user of release 0.1.0's C interface. It passes every sized struct, and prints what it reads. */

#include <hooke/hooke.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(hooke_status status) {
  if (status == HOOKE_OK) return;
  fprintf(stderr, "hooke: %s\n", hooke_last_error());
  exit(EXIT_FAILURE);
}

static hooke_fix number(const char* text) {
  hooke_fix x;
  check(hooke_fix_parse(text, &x));
  return x;
}

static hooke_vec3 vector(const char* x, const char* y, const char* z) {
  const hooke_vec3 v = {number(x), number(y), number(z)};
  return v;
}

static void show(const char* name, hooke_fix x) {
  char text[HOOKE_FIX_TEXT_SIZE];
  check(hooke_fix_print(x, text, sizeof text));
  printf("%s %s\n", name, text);
}

static int floor_rows(void* user, const hooke_pose* pose0, const hooke_pose* pose1, hooke_row* rows,
                      size_t count) {
  (void)user;
  rows[0].linear0.y = rows[0].linear1.y = number("1");
  rows[0].min_force = number("0");
  rows[count - 1].linear0.x = number("1");
  rows[count - 1].velocity_target = number("0.25");
  return hooke_fix_sub(pose0->position.y, pose1->position.y, &rows[0].geometric_error);
}

static int level_ground(void* user, const hooke_vec3* point, hooke_fix* distance,
                        hooke_vec3* normal) {
  (void)user;
  *distance = point->y;
  *normal = vector("0", "1", "0");
  return 0;
}

enum { kGround, kDoor, kBob, kPuck };

static void add_bodies(hooke_world* world) {
  hooke_body body;
  check(hooke_body_init(&body, sizeof body));
  body.kind = HOOKE_BODY_FIXED;
  check(hooke_world_add_body(world, &body, NULL));

  const hooke_vec3 sizes = vector("1", "2", "0.1");
  body.kind = HOOKE_BODY_DYNAMIC;
  body.mass = number("5");
  body.has_inertia = 1;
  check(hooke_box_inertia(body.mass, &sizes, &body.inertia));
  body.position = vector("0.5", "0", "0");
  body.angular_damping_factor = number("0.99");
  check(hooke_world_add_body(world, &body, NULL));

  body.has_inertia = 0;
  body.angular_damping_factor = number("1");
  body.position = vector("0", "-1", "1");
  check(hooke_world_add_body(world, &body, NULL));
  body.position = vector("3", "0.1", "0");
  check(hooke_world_add_body(world, &body, NULL));
}

static void add_links(hooke_world* world) {
  hooke_spring spring;
  check(hooke_spring_init(&spring, sizeof spring));
  spring.body_a = kBob;
  spring.body_b = kPuck;
  spring.rest_length = number("3.3");
  spring.stiffness = number("10");
  spring.damping = number("0.5");
  check(hooke_world_add_spring(world, &spring, NULL));
  spring.has_break_force = 1;
  spring.break_force = number("1");
  check(hooke_world_add_spring(world, &spring, NULL));

  hooke_row drive;
  check(hooke_row_init(&drive, sizeof drive));
  drive.response = HOOKE_RESPONSE_FORCE_SPRING;
  drive.stiffness = number("30");
  drive.damping = number("2");

  hooke_hinge hinge;
  check(hooke_hinge_init(&hinge, sizeof hinge));
  hinge.axis = vector("0", "1", "0");
  hinge.local_anchor_b = vector("-0.5", "0", "0");
  hinge.has_max_angle = 1;
  hinge.max_angle = number("0.2");
  hinge.restitution = number("0.5");
  hinge.drive = &drive;
  hinge.target = number("0.5");
  check(hooke_world_add_hinge(world, kGround, kDoor, &hinge, NULL));

  /* An array, whose stride is the size that this program was compiled with. */
  hooke_coordinate coordinates[2];
  for (int i = 0; i < 2; ++i) check(hooke_coordinate_init(&coordinates[i], sizeof coordinates[i]));
  coordinates[0].axis = vector("1", "0", "0");
  coordinates[1].axis = vector("0", "0", "1");
  coordinates[1].drive = &drive;
  coordinates[1].target = number("0.3");
  check(hooke_world_add_coordinate_joint(world, kGround, kBob, coordinates, 2, NULL));
  check(hooke_world_add_distance_joint(world, kGround, kBob, number("1.4142"), NULL, NULL, NULL));
  check(hooke_world_add_custom_joint(world, kPuck, kGround, 2, sizeof(hooke_row), floor_rows, NULL,
                                     NULL));
}

static void add_solid(hooke_world* world) {
  const hooke_vec3 corners[] = {vector("0", "0", "0"), vector("1", "0", "0"), vector("0", "1", "0"),
                                vector("0", "0", "1")};
  const uint32_t tetrahedron[] = {0, 1, 2, 3};
  hooke_mesh mesh;
  check(hooke_mesh_init(&mesh, sizeof mesh));
  mesh.particle_count = 4;
  mesh.tetrahedron_count = 1;
  mesh.positions = corners;
  mesh.tetrahedra = tetrahedron;
  mesh.density = number("500");
  hooke_material material;
  check(hooke_material_init(&material, sizeof material));
  material.youngs_modulus = number("2e4");
  check(hooke_world_add_deformable(world, &mesh, &material, NULL));

  hooke_collider collider;
  check(hooke_collider_init(&collider, sizeof collider));
  collider.shape = HOOKE_SHAPE_FUNCTION;
  collider.function = level_ground;
  collider.friction = number("0.3");
  check(hooke_world_add_collider(world, &collider, NULL));
}

static void run(hooke_world* world) {
  hooke_kick kicks[2];
  for (int i = 0; i < 2; ++i) {
    check(hooke_kick_init(&kicks[i], sizeof kicks[i]));
    kicks[i].body = kDoor;
    kicks[i].substep = i;
    kicks[i].impulse = vector("0", "0", "-0.1");
    kicks[i].local_anchor = vector("0.4", "0", "0");
  }
  for (int frame = 0; frame < 20; ++frame) {
    check(hooke_world_step(world, number("1"), number("60"), kicks, 2));
    hooke_summary summary;
    check(hooke_summary_init(&summary, sizeof summary));
    check(hooke_world_get_summary(world, &summary));
    if (summary.breaks == 0) continue;
    hooke_break event;
    check(hooke_break_init(&event, sizeof event));
    check(hooke_world_get_break(world, 0, &event));
    show("break", event.time);
  }
}

static void show_world(const hooke_world* world) {
  /* Hooke must not write past the size that this program was compiled with. */
  struct {
    hooke_body body;
    char after[64];
  } guarded;
  memset(&guarded, 'x', sizeof guarded);
  check(hooke_body_init(&guarded.body, sizeof guarded.body));
  for (uint32_t index = kDoor; index <= kPuck; ++index) {
    check(hooke_world_get_body(world, index, &guarded.body));
    show("x", guarded.body.position.x);
    show("vz", guarded.body.velocity.z);
  }
  printf("%.64s\n", guarded.after);

  hooke_fix forces[16];
  size_t count = 0;
  for (uint32_t joint = 0; joint < 4; ++joint) {
    check(hooke_world_get_row_forces(world, joint, forces, 16, &count));
    for (size_t row = 0; row < count; ++row) show("row", forces[row]);
  }
  hooke_vec3 support;
  check(hooke_world_get_collider_force(world, 0, &support));
  show("support", support.y);
  uint64_t hash = 0;
  check(hooke_world_get_hash(world, &hash));
  printf("hash %016" PRIx64 "\n", hash);
  printf("no such body: %d\n", (int)hooke_world_get_body(world, 99, &guarded.body));
}

static void roll_back(hooke_world* world) {
  static char snapshot[1 << 16];
  size_t size = 0;
  check(hooke_world_save(world, snapshot, sizeof snapshot, &size));
  hooke_snapshot_info info;
  check(hooke_snapshot_info_init(&info, sizeof info));
  check(hooke_snapshot_inspect(snapshot, size, &info));
  show("saved at", info.time);
  run(world);
  check(hooke_world_restore(world, snapshot, size));
}

int main(void) {
  hooke_settings settings;
  check(hooke_settings_init(&settings, sizeof settings));
  settings.gravity = vector("0", "-9.81", "0");
  settings.method = HOOKE_METHOD_SYMMETRIC;
  hooke_world* world = NULL;
  check(hooke_world_create(&settings, &world));
  add_bodies(world);
  add_links(world);
  add_solid(world);
  run(world);
  roll_back(world);
  show_world(world);
  check(hooke_world_destroy(world));
  return EXIT_SUCCESS;
}
