<!-- gimbal.urdf, for MuJoCo to run. -->
<mujoco>
  <compiler angle="radian" eulerseq="XYZ"/>
  <worldbody>
    <body name="carrier" euler="0 0.25 0">
      <joint name="pitch" axis="0 1 0" damping="0.1"/>
      <joint name="yaw" pos="0.05 0 0" axis="0 0 1"/>
      <body name="boom" pos="0.35 0.1 0" euler="0.7 -0.4 1.1">
        <inertial pos="0 0 0" mass="2" fullinertia="0.02 0.05 0.06 0.01 0 0"/>
      </body>
      <body name="lamp" pos="0.55 0 0">
        <joint name="socket" type="ball"/>
        <inertial pos="0.05 0 -0.15" mass="0.5" diaginertia="0.004 0.003 0.002"/>
      </body>
      <body name="bob" pos="0.25 0 0">
        <joint name="string" axis="1 0 0"/>
        <inertial pos="0 0.1 -0.2" mass="0.3" diaginertia="1e-12 1e-12 1e-12"/>
      </body>
    </body>
  </worldbody>
</mujoco>
