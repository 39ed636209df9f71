#pragma once

// What the manual promises of the physics. Each case lists those that it keeps, and a test
// fails if one has no check. See docs/reference/promises.md.

#include <string_view>

namespace validation {

struct Promise {
  std::string_view text;
  std::string_view page;  ///< in docs/reference
};

namespace promise {

// Numbers.
inline constexpr Promise kExactScalars{
    "Sums and differences are exact; products, quotients and roots round once, to nearest.",
    "library.md"};
inline constexpr Promise kWideIntermediates{
    "Intermediates are wide, so lengths and directions are right for tiny and huge vectors.",
    "library.md"};
inline constexpr Promise kExactText{
    "A number means what was typed, and its text reads back to the same bits.", "library.md"};
inline constexpr Promise kRoundingBound{
    "Every run stays within the rounding bound of the same scheme, written independently.",
    "method.md"};
inline constexpr Promise kStandardRounding{
    "The standard spring's rounding is under 1e-16 m, and under 1e-12 m for masses from 1e-6 to "
    "1e6 kg.",
    "validate.md"};
inline constexpr Promise kTranslation{"Moving a scene changes no bit of its motion.", "method.md"};
inline constexpr Promise kMirror{"A mirrored scene gives mirrored bits.", "library.md"};

// Steps and bodies.
inline constexpr Promise kFirstOrder{
    "Under xpbd, symmetric and explicit the error shrinks at order 1 in the substep.", "method.md"};
inline constexpr Promise kAnySolver{
    "On the scenes that any engine is judged by, Hooke too converges to the right answer.",
    "engines.md"};
inline constexpr Promise kEqualSubsteps{
    "Equal substeps give equal results, however the frames are cut.", "method.md"};
inline constexpr Promise kNoIterations{"Springs and tetrahedra do not depend on iterations.",
                                       "library.md"};
inline constexpr Promise kFrameDamping{"A damping factor acts once a frame, whatever the substeps.",
                                       "method.md"};
inline constexpr Promise kZeroStep{"A step of zero changes nothing.", "library.md"};
inline constexpr Promise kLoads{"Kicks, steady forces, torques and kinematic motion act as given.",
                                "method.md"};
inline constexpr Promise kEulersEquations{
    "A free body tumbles by Euler's equations, and never gains energy.", "method.md"};
inline constexpr Promise kMomentum{"Internal forces conserve momentum.", "method.md"};

// Springs.
inline constexpr Promise kBackwardEuler{"One spring is backward Euler, to rounding.", "method.md"};
inline constexpr Promise kClosedForm{"Periods and decay tend to those of the closed form.",
                                     "method.md"};
inline constexpr Promise kCriticalDamping{
    "A damping ratio of 1 is critical: from rest there is no overshoot.", "library.md"};
inline constexpr Promise kRestLength{
    "A rest length of 0 acts the same in every direction; any other is free across its axis.",
    "library.md"};
inline constexpr Promise kRelativeDamping{"A damper acts on relative velocity.", "method.md"};
inline constexpr Promise kOffCentre{"An off-centre anchor turns its body.", "method.md"};
inline constexpr Promise kStableSpring{"One spring is stable for any stiffness and damping.",
                                       "method.md"};
inline constexpr Promise kSag{"A spring's sag and reported force do not depend on the step.",
                              "method.md"};
inline constexpr Promise kBreaking{
    "A spring breaks at its break force, and does nothing from then on.", "method.md"};
inline constexpr Promise kEnergyWarning{
    "Hooke warns where xpbd can gain energy, and symmetric cures it.", "method.md"};
inline constexpr Promise kSymmetric{"For one spring, symmetric equals xpbd.", "method.md"};
inline constexpr Promise kExplicit{
    "explicit is symplectic Euler, and is stable up to its stated limit.", "method.md"};

// Higher-order methods.
inline constexpr Promise kRecurrence{
    "One spring follows each method's own recurrence, to rounding.", "higher-order.md"};
inline constexpr Promise kSdirk2Errors{
    "At 8 substeps sdirk2 holds the standard spring to 0.04, 0.01 and 0.001 mm.",
    "higher-order.md"};
inline constexpr Promise kHigherOrder{
    "sdirk2 has order 2 and rk4 order 4, with rotation, clamps, kicks and kinematic bodies.",
    "higher-order.md"};
inline constexpr Promise kHigherOrderInvariants{
    "Under both, springs break, momentum is kept, and a moved or mirrored scene keeps its bits.",
    "higher-order.md"};
inline constexpr Promise kSdirk2Bounded{
    "sdirk2 stays bounded on stiff springs, chains and clamps, and at any spin.",
    "higher-order.md"};
inline constexpr Promise kSdirk2Networks{
    "Under sdirk2 no network of particles gains energy, and one of turning bodies that does is "
    "warned of.",
    "higher-order.md"};
inline constexpr Promise kRk4Floor{
    "The error of rk4 goes on down to 1e-15 m, below where double levels off.", "higher-order.md"};
inline constexpr Promise kRk4Limit{
    "rk4 is stable up to its stated limit, and past it the substeps needed are given.",
    "higher-order.md"};

// Clamps.
inline constexpr Promise kClampGradient{
    "A clamp's forces and torques are the gradient of its energy.", "clamps.md"};
inline constexpr Promise kClampConservation{
    "Each part conserves momentum, and angular momentum where the manual says so.", "clamps.md"};
inline constexpr Promise kClampModes{"A clamped body sways, rocks and buckles as the formulas say.",
                                     "clamps.md"};
inline constexpr Promise kClampDampers{"Each damper slows its own motion.", "clamps.md"};
inline constexpr Promise kClampSoftening{
    "A long substep softens a clamp by the stated factor, and the implicit methods stay bounded.",
    "clamps.md"};
inline constexpr Promise kClampSamples{"The samples converge under every method.", "clamps.md"};

// Rows and hinges.
inline constexpr Promise kHardRow{
    "A hard row removes its error and leaves no speed, unless it keeps its bias.", "joints.md"};
inline constexpr Promise kCurvedRow{"On a curve a hard row errs by the stated amount.",
                                    "joints.md"};
inline constexpr Promise kMotor{"A motor reaches its speed, within its force limit.", "joints.md"};
inline constexpr Promise kOneSidedRow{"A one-sided row acts only when its gap would close.",
                                      "joints.md"};
inline constexpr Promise kBounce{
    "A bounce keeps the share of speed that restitution says, above the threshold, and never "
    "climbs.",
    "joints.md"};
inline constexpr Promise kRowForces{
    "Rows report their forces as given, and hints change no converged answer.", "joints.md"};
inline constexpr Promise kRedundantRows{"Redundant and contradictory rows do not grow with time.",
                                        "joints.md"};
inline constexpr Promise kHinge{"A hinge keeps to its drive and its limits.", "joints.md"};
inline constexpr Promise kWholeTurns{
    "An angle counts whole turns, so a limit, a target or a spring may be any number of turns "
    "away.",
    "joints.md"};
inline constexpr Promise kSpringModels{
    "Each spring model solves its equation, and is stable within its stated limit.", "joints.md"};

// Joints, curves and loads.
inline constexpr Promise kJointKinds{
    "Each kind of joint leaves its own freedoms, and reports its reaction.", "joints.md"};
inline constexpr Promise kJointLimits{
    "A hinge or a slider stops or bounces at its limits, any number of turns away.", "joints.md"};
inline constexpr Promise kJointDrives{"A drive follows its curve, within its force limit.",
                                      "joints.md"};
inline constexpr Promise kJointFriction{
    "Joint friction slides at its force, and below that it sticks.", "joints.md"};
inline constexpr Promise kForced{
    "Loads and shifts follow their curves, at each method's full order.", "joints.md"};

// The method radau.
inline constexpr Promise kRadauRecurrence{
    "One spring follows the Radau IIA recurrence, and the standard one is within 4e-8 m at one "
    "substep.",
    "radau.md"};
inline constexpr Promise kRadauOrder{
    "With 1, 2 or 3 stages radau has order 1, 3 or 5, with joints, tumbling and loads.",
    "radau.md"};
inline constexpr Promise kRadauSolves{
    "Its result does not depend on iterations, the order of constraints, other islands or ratios "
    "of mass.",
    "radau.md"};
inline constexpr Promise kRadauRounding{"Its rounding on the pendulum is under 1e-14 m.",
                                        "radau.md"};
inline constexpr Promise kRadauPassive{"No random stiff network or linkage gains 1% of its energy.",
                                       "radau.md"};
inline constexpr Promise kRadauRows{
    "Rows obey their laws, and keep the full order while they stay in one regime.", "radau.md"};
inline constexpr Promise kClosing{
    "A joint that starts open is closed, and velocities are projected onto the joints.",
    "radau.md"};
inline constexpr Promise kHalving{"A substep in which a body would turn by over 1 rad is halved.",
                                  "radau.md"};
inline constexpr Promise kBenchmarks{"radau and exact meet the published benchmarks.", "radau.md"};
inline constexpr Promise kLastingMotion{
    "Under both, pendulums and tops keep their motion, and loaded linkages their place.",
    "radau.md"};

// Deformable bodies and contacts.
inline constexpr Promise kMaterial{
    "The material has the stated stress, modulus and Poisson's ratio.", "soft-bodies.md"};
inline constexpr Promise kContinuum{"A mesh stretches and rings as the continuum does.",
                                    "soft-bodies.md"};
inline constexpr Promise kStatics{"Statics and modes agree with CalculiX, with either element.",
                                  "statics.md"};
inline constexpr Promise kMeshError{
    "Mesh error is measured, and falls as the square of the elements' size.", "statics.md"};
inline constexpr Promise kNoStrain{"Rest, free fall and rotation cause no strain.",
                                   "soft-bodies.md"};
inline constexpr Promise kStableTetrahedron{
    "A tetrahedron is stable at any substep, and recovers from being crushed.", "soft-bodies.md"};
inline constexpr Promise kWinding{"A tetrahedron may be wound either way.", "meshes.md"};
inline constexpr Promise kParticleRule{"A particle meets a sphere by the stated rule.",
                                       "soft-bodies.md"};
inline constexpr Promise kInelasticContact{"A contact has no bounce, and adds no kinetic energy.",
                                           "soft-bodies.md"};
inline constexpr Promise kSurfaceContact{
    "A sphere meets a surface's triangles, and cannot slip between its corners.", "soft-bodies.md"};
inline constexpr Promise kColliders{"Each shape of collider stops particles at its surface.",
                                    "library.md"};
inline constexpr Promise kElasticContact{
    "A bar rebounds from a wall, and a cube sags on a floor, as the continuum does.",
    "soft-bodies.md"};
inline constexpr Promise kScaling{"The answer scales with the size of the elements.",
                                  "soft-bodies.md"};
inline constexpr Promise kBallOnBlock{
    "A ball keeps momentum and gains no energy against a block, at any ratio of masses.",
    "soft-bodies.md"};
inline constexpr Promise kFriction{
    "Friction follows Coulomb's law, and what sticks does not creep.", "soft-bodies.md"};

// Collisions, under [contact].
inline constexpr Promise kCoulombContact{
    "A body sticks without creep, or slides by Coulomb's law, alike on every heading.",
    "contact.md"};
inline constexpr Promise kRolling{"A ball slips and rolls as Newton's and Euler's laws say.",
                                  "contact.md"};
inline constexpr Promise kToppling{"Bodies tip, rock and slide off a wall as theory says.",
                                   "contact.md"};
inline constexpr Promise kImpactLaw{
    "An impact keeps the share e of the closing speed, at any ratio of masses.", "contact.md"};
inline constexpr Promise kSimultaneousImpacts{
    "Impacts at one time are solved together, and those across gaps in turn.", "contact.md"};
inline constexpr Promise kPairRules{"A pair's friction and restitution follow the stated rules.",
                                    "contact.md"};
inline constexpr Promise kShapePairs{
    "Every pair of shapes meets at the right point, with forces and torques on both.",
    "contact.md"};
inline constexpr Promise kMovingObstacles{"Kinematic shapes push and carry what they touch.",
                                          "contact.md"};
inline constexpr Promise kContactAmongJoints{"Contact acts together with joints and springs.",
                                             "contact.md"};
inline constexpr Promise kSeams{
    "A box does not catch on a seam, and a round shape by at most v² h/r.", "contact.md"};
inline constexpr Promise kStacks{
    "Stacks stand, and under radau they do so at a ratio of masses of 1e6.", "contact.md"};
inline constexpr Promise kRollingTest{"Under radau the rolling test scores under 1e-15.",
                                      "contact.md"};
inline constexpr Promise kParting{
    "Shapes that start overlapped are parted without gaining speed, with a warning.", "contact.md"};
inline constexpr Promise kContactPassive{
    "Contacts keep momentum and gain no energy, even where faces, edges or centres coincide.",
    "contact.md"};
inline constexpr Promise kContactSymmetry{
    "With contact, a moved scene keeps its bits, and a mirrored one is mirrored as far as the "
    "manual says.",
    "contact.md"};
inline constexpr Promise kExactContact{
    "exact gives the motion of contact scenes, to within its own uncertainty.", "contact.md"};
inline constexpr Promise kSoftImpacts{"Soft bars and balls collide as the continuum does.",
                                      "contact.md"};
inline constexpr Promise kSoftRest{
    "Soft bodies at rest bear the weight above them, and under radau steel shortens as it should.",
    "contact.md"};
inline constexpr Promise kSoftFriction{
    "Soft bodies slide by Coulomb's law, on rigid shapes and on each other.", "contact.md"};
inline constexpr Promise kNoPassing{
    "Nothing passes through a soft body, nor a soft body through a thin wall.", "contact.md"};

// Real materials.
inline constexpr Promise kRealMaterials{
    "Under radau no material is softened, from silicone to steel, and inverted elements recover.",
    "soft-bodies.md"};
inline constexpr Promise kSoftOrders{
    "Soft bodies with loads, pins and damping converge at the order of radau, and of xpbd.",
    "soft-bodies.md"};
inline constexpr Promise kMaterialDamping{
    "Material damping gives a mode the ratio β ω/2, and does not slow a fall or a spin.",
    "soft-bodies.md"};
inline constexpr Promise kSoftLoads{
    "A force is shared by area, and a pressure follows the deformed faces.", "soft-bodies.md"};
inline constexpr Promise kPinReactions{
    "A pin's reaction bears the loads, the weight and the acceleration.", "soft-bodies.md"};
inline constexpr Promise kPinnedBody{
    "Particles that are pinned to a dynamic body move with it, and load it.", "soft-bodies.md"};

// Your own scene.
inline constexpr Promise kSceneError{
    "Its discretisation error is measured, with its order and the substeps needed.", "validate.md"};
inline constexpr Promise kSceneDrift{"Its drift in momentum, spin and energy is measured.",
                                     "validate.md"};
inline constexpr Promise kAddedDamping{"The damping that the integrator adds is reported.",
                                       "validate.md"};
inline constexpr Promise kExpectations{"Each of its expectations is checked.", "validate.md"};

}  // namespace promise
}  // namespace validation
