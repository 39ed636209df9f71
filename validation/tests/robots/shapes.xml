<!-- Links with several shapes, and off their centres, that swing until one strikes the floor. -->
<mujoco>
  <worldbody>
    <geom name="ground" type="plane" size="1 1 1" pos="0 0 -0.62"/>
    <body name="handle">
      <joint name="grip" axis="0 1 0" damping="0.8"/>
      <geom name="shaft" type="capsule" size="0.02" fromto="0 0 0 0.3 0 0"/>
      <geom name="knob" size="0.04" pos="0.1 0.05 0"/>
      <body name="head" pos="0.3 0 0">
        <joint name="neck" axis="1 0 0.2" damping="0.05"/>
        <inertial pos="0.15 0.02 0" euler="10 50 20" mass="1" diaginertia="0.004 0.006 0.008"/>
        <geom name="block" type="box" size="0.15 0.03 0.05" pos="0.2 0 0" euler="0 0 15"/>
      </body>
    </body>
  </worldbody>
</mujoco>
