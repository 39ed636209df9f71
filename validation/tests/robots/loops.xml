<!-- A four-bar linkage, a weld and dry friction, with MuJoCo's constraints made nearly rigid. -->
<mujoco>
  <default>
    <geom type="capsule" size="0.02" contype="0" conaffinity="0"/>
    <joint axis="0 1 0" solreffriction="0.0004 1" solimpfriction="0.9999 0.9999 0.001"/>
    <equality solref="0.0004 1" solimp="0.9999 0.9999 0.001"/>
  </default>
  <worldbody>
    <body name="crank">
      <joint name="a"/>
      <geom fromto="0 0 0 0.2 0 -0.2"/>
      <body name="coupler" pos="0.2 0 -0.2">
        <joint name="b"/>
        <geom fromto="0 0 0 0.5 0 -0.1"/>
      </body>
    </body>
    <body name="rocker" pos="0.45 0 0" euler="0 10 0">
      <joint name="d"/>
      <geom fromto="0 0 0 0.3 0 -0.25"/>
    </body>
    <body name="load" pos="0.4 0.05 -0.35" euler="20 30 40">
      <freejoint/>
      <geom type="box" size="0.03 0.04 0.05"/>
    </body>
    <body name="sled" pos="0 1 0">
      <joint name="rail" type="slide" axis="1 0 -0.3" frictionloss="2"/>
      <inertial pos="0 0 0" mass="1" diaginertia="0.1 0.1 0.1"/>
    </body>
  </worldbody>
  <equality>
    <connect name="c" body1="coupler" body2="rocker" anchor="0.5 0 -0.1"/>
    <weld name="strap" body1="load" body2="coupler"/>
  </equality>
</mujoco>
