<!-- What MuJoCo 3.12 refuses or passes over in URDF: a massless link between two moving joints, a
     point mass, a turned inertial frame and a pose outside the limits. gimbal.xml is the same robot. -->
<robot name="gimbal">
  <link name="base"/>
  <joint name="pitch" type="revolute">
    <parent link="base"/><child link="cross"/><axis xyz="0 1 0"/>
    <limit lower="0.25" upper="5"/><dynamics damping="0.1"/>
  </joint>
  <link name="cross"/>
  <joint name="yaw" type="continuous">
    <parent link="cross"/><child link="boom"/><origin xyz="0.05 0 0"/><axis xyz="0 0 1"/>
  </joint>
  <link name="boom">
    <inertial>
      <origin xyz="0.3 0.1 0" rpy="0.7 -0.4 1.1"/><mass value="2"/>
      <inertia ixx="0.02" iyy="0.05" izz="0.06" ixy="0.01" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="socket" type="spherical">
    <parent link="boom"/><child link="lamp"/><origin xyz="0.5 0 0"/>
  </joint>
  <link name="lamp">
    <inertial>
      <origin xyz="0.05 0 -0.15"/><mass value="0.5"/>
      <inertia ixx="0.004" iyy="0.003" izz="0.002" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="string" type="continuous">
    <parent link="boom"/><child link="bob"/><origin xyz="0.2 0 0"/><axis xyz="1 0 0"/>
  </joint>
  <link name="bob">
    <inertial>
      <origin xyz="0 0.1 -0.2"/><mass value="0.3"/>
      <inertia ixx="0" iyy="0" izz="0" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
</robot>
