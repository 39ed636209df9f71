<?xml version="1.0"?>
<!-- A small arm, held out level. With no motors, it swings down from its shoulder. -->
<robot name="arm">
  <link name="base">
    <inertial>
      <mass value="5"/>
      <inertia ixx="0.04" ixy="0" ixz="0" iyy="0.04" iyz="0" izz="0.02"/>
    </inertial>
  </link>

  <joint name="shoulder" type="revolute">
    <parent link="base"/>
    <child link="upper_arm"/>
    <origin xyz="0 0 1"/>
    <axis xyz="0 1 0"/>
    <limit lower="-0.5" upper="3.5" effort="80" velocity="3"/>
    <dynamics damping="0.5"/>
  </joint>
  <link name="upper_arm">
    <inertial>
      <origin xyz="0.18 0 0.01"/>
      <mass value="2"/>
      <inertia ixx="0.003" ixy="0" ixz="0.001" iyy="0.028" iyz="0" izz="0.027"/>
    </inertial>
    <collision>
      <geometry><mesh filename="package://arm/meshes/upper_arm.stl"/></geometry>
    </collision>
  </link>

  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/>
    <child link="forearm"/>
    <origin xyz="0.4 0 0" rpy="0.6 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.6" upper="2.6" effort="40" velocity="3"/>
    <dynamics damping="0.2"/>
  </joint>
  <link name="forearm">
    <inertial>
      <origin xyz="0.15 0 0"/>
      <mass value="1.2"/>
      <inertia ixx="0.001" ixy="0" ixz="0" iyy="0.01" iyz="0" izz="0.01"/>
    </inertial>
  </link>

  <joint name="wrist" type="continuous">
    <parent link="forearm"/>
    <child link="hand"/>
    <origin xyz="0.3 0 0"/>
    <axis xyz="1 0 0"/>
    <dynamics damping="0.02"/>
  </joint>
  <link name="hand">
    <inertial>
      <origin xyz="0.05 0.03 0"/>
      <mass value="0.5"/>
      <inertia ixx="0.0006" ixy="0.0001" ixz="0" iyy="0.0005" iyz="0" izz="0.0009"/>
    </inertial>
  </link>
</robot>
