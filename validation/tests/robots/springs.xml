<!-- Angles in degrees, defaults, its own gravity, four joints on a body, and a free base. -->
<mujoco>
  <option gravity="1 0 -5" timestep="0.004"/>
  <default>
    <geom contype="0" conaffinity="0"/>
    <default class="sprung"><joint stiffness="3" damping="0.05"/></default>
  </default>
  <worldbody>
    <body name="thigh" pos="0 0 1" euler="10 20 30" childclass="sprung">
      <joint name="hip_x" axis="1 0 0" ref="20" springref="50"/>
      <joint name="hip_y" axis="0 1 0" pos="0.02 0 0" limited="true" range="-170 170"/>
      <joint name="hip_out" type="slide" axis="1 0 1" ref="0.1" springref="0.15" stiffness="200"/>
      <joint name="hip_z" axis="0 0 1" springref="-20"/>
      <geom type="capsule" size="0.04" fromto="0 0 0 0.3 0.05 -0.1"/>
      <geom type="ellipsoid" size="0.03 0.05 0.07" pos="0.2 0 0" euler="30 0 40"/>
      <body name="shin" pos="0.3 0.05 -0.1">
        <joint name="knee" type="ball" stiffness="0" damping="0.02"/>
        <inertial pos="0.1 0 -0.1" euler="40 -25 70" mass="0.8" diaginertia="0.004 0.009 0.011"/>
      </body>
    </body>
    <body name="trunk" pos="2 0 1" euler="0 30 0">
      <freejoint/>
      <geom type="box" size="0.2 0.1 0.05"/>
      <body name="tail" pos="0.2 0.05 0">
        <joint name="wag" class="sprung" axis="0 1 1" springref="60"/>
        <geom type="cylinder" size="0.04" fromto="0 0 0 0.3 0 0"/>
      </body>
    </body>
  </worldbody>
</mujoco>
