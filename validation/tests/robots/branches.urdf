<!-- Every type of joint, with frames and tensors that line up with nothing. -->
<robot name="branches">
  <link name="world"/>
  <joint name="mount" type="fixed">
    <parent link="world"/><child link="stand"/><origin xyz="0.1 0.2 1" rpy="0.1 -0.2 0.3"/>
  </joint>
  <link name="stand">
    <inertial><mass value="4"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>

  <joint name="shoulder" type="revolute">
    <parent link="stand"/><child link="upper"/><origin xyz="0 0 0.1" rpy="0.3 0.2 0.1"/>
    <axis xyz="0 3 1"/><limit lower="-6" upper="6" effort="1" velocity="1"/><dynamics damping="0.3"/>
  </joint>
  <link name="upper">
    <inertial>
      <origin xyz="0.2 0.03 -0.02"/><mass value="2"/>
      <inertia ixx="0.03" iyy="0.05" izz="0.06" ixy="0.008" ixz="-0.005" iyz="0.004"/>
    </inertial>
  </link>

  <joint name="flange_joint" type="fixed">
    <parent link="upper"/><child link="flange"/><origin xyz="0.4 0 0" rpy="0 0.5 0"/>
  </joint>
  <link name="flange"/>

  <joint name="elbow" type="continuous">
    <parent link="flange"/><child link="hub"/><origin xyz="0.02 0 0"/><axis xyz="0 0 1"/>
    <dynamics damping="0.05"/>
  </joint>
  <link name="hub"/>
  <joint name="hub_joint" type="fixed">
    <parent link="hub"/><child link="fore"/><origin xyz="0.1 0 0" rpy="1 0 0"/>
  </joint>
  <link name="fore">
    <inertial>
      <origin xyz="0.1 0.05 0"/><mass value="1"/>
      <inertia ixx="0.004" iyy="0.012" izz="0.014" ixy="0.001" ixz="0.002" iyz="-0.001"/>
    </inertial>
  </link>
  <joint name="tool_joint" type="fixed">
    <parent link="fore"/><child link="tool"/><origin xyz="0.2 0 0.05" rpy="0 0 0.8"/>
  </joint>
  <link name="tool">
    <inertial>
      <origin xyz="0.03 0 0"/><mass value="0.4"/>
      <inertia ixx="0.001" iyy="0.002" izz="0.0025" ixy="0.0003" ixz="0" iyz="0"/>
    </inertial>
  </link>

  <joint name="reach" type="prismatic">
    <parent link="upper"/><child link="rod"/><origin xyz="0.1 0.1 0"/><axis xyz="1 1 0"/>
    <limit lower="-2" upper="2" effort="1" velocity="1"/><dynamics damping="6"/>
  </joint>
  <link name="rod">
    <inertial><mass value="0.5"/><inertia ixx="0.002" iyy="0.003" izz="0.004" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>

  <joint name="table" type="planar">
    <parent link="upper"/><child link="puck"/><origin xyz="0.1 -0.1 0" rpy="0.2 0 0"/><axis xyz="0 0 1"/>
  </joint>
  <link name="puck">
    <inertial>
      <origin xyz="0.05 0 0.02"/><mass value="0.1"/>
      <inertia ixx="0.002" iyy="0.003" izz="0.004" ixy="0" ixz="0.0005" iyz="0"/>
    </inertial>
  </link>

  <joint name="loose" type="floating">
    <parent link="world"/><child link="stone"/><origin xyz="2 0 1"/>
  </joint>
  <link name="stone">
    <inertial><mass value="1"/><inertia ixx="0.1" iyy="0.1" izz="0.1" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
</robot>
