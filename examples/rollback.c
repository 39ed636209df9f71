/* The spring of first_spring.cpp, from C. Half way it is saved, and a second world goes on from
 * the snapshot to the same bits. */

#include <hooke/hooke.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void check(hooke_status status) {
  if (status == HOOKE_OK) return;
  fprintf(stderr, "hooke: %s\n", hooke_last_error());
  exit(EXIT_FAILURE);
}

static uint32_t add_mass_on_spring(hooke_world* world) {
  hooke_spring spring;
  check(hooke_spring_init(&spring, sizeof spring));
  spring.stiffness = hooke_fix_from_int(100);
  spring.damping = hooke_fix_from_int(20);

  hooke_body body;
  check(hooke_body_init(&body, sizeof body));
  body.kind = HOOKE_BODY_FIXED;
  check(hooke_world_add_body(world, &body, &spring.body_a));
  body.kind = HOOKE_BODY_DYNAMIC;
  check(hooke_fix_parse("0.1", &body.position.x));
  check(hooke_world_add_body(world, &body, &spring.body_b));

  check(hooke_world_add_spring(world, &spring, NULL));
  return spring.body_b;
}

static void run(hooke_world* world, int frames) {
  for (int frame = 0; frame < frames; ++frame)
    check(hooke_world_step(world, hooke_fix_from_int(1), hooke_fix_from_int(60), NULL, 0));
}

static void show(const hooke_world* world, uint32_t index) {
  hooke_body body;
  char x[HOOKE_FIX_TEXT_SIZE];
  uint64_t hash = 0;
  check(hooke_body_init(&body, sizeof body));
  check(hooke_world_get_body(world, index, &body));
  check(hooke_fix_print(body.position.x, x, sizeof x));
  check(hooke_world_get_hash(world, &hash));
  printf("x = %s m, hash %016" PRIx64 "\n", x, hash);
}

int main(void) {
  hooke_world* world = NULL;
  check(hooke_world_create(NULL, &world));
  const uint32_t mass = add_mass_on_spring(world);
  run(world, 15);

  size_t size = 0;
  check(hooke_world_save(world, NULL, 0, &size));
  void* snapshot = malloc(size);
  check(hooke_world_save(world, snapshot, size, &size));
  run(world, 15);
  show(world, mass);

  hooke_world* resumed = NULL;
  check(hooke_world_create(NULL, &resumed));
  check(hooke_world_restore(resumed, snapshot, size));
  run(resumed, 15);
  show(resumed, mass);

  free(snapshot);
  check(hooke_world_destroy(resumed));
  check(hooke_world_destroy(world));
  return EXIT_SUCCESS;
}
