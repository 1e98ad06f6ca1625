<?xml version="1.0"?>
<!-- A six-joint desk arm with a spherical wrist. At zero it points straight up. -->
<robot name="desk_arm">
  <link name="base">
    <inertial>
      <origin xyz="0 0 0.04"/>
      <mass value="2.0"/>
      <inertia ixx="0.0035" iyy="0.0035" izz="0.0049" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.04"/>
      <geometry><cylinder radius="0.07" length="0.08"/></geometry>
    </collision>
  </link>
  <link name="turret">
    <inertial>
      <origin xyz="0 0 0.04"/>
      <mass value="0.9"/>
      <inertia ixx="0.00093" iyy="0.00093" izz="0.0011" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.04"/>
      <geometry><cylinder radius="0.05" length="0.07"/></geometry>
    </collision>
  </link>
  <link name="upper_arm">
    <inertial>
      <origin xyz="0 0 0.15"/>
      <mass value="1.2"/>
      <inertia ixx="0.0082" iyy="0.0082" izz="0.00074" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.15"/>
      <geometry><cylinder radius="0.035" length="0.28"/></geometry>
    </collision>
  </link>
  <link name="forearm">
    <inertial>
      <origin xyz="0 0 0.07"/>
      <mass value="0.6"/>
      <inertia ixx="0.00085" iyy="0.00085" izz="0.00027" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.07"/>
      <geometry><cylinder radius="0.03" length="0.12"/></geometry>
    </collision>
  </link>
  <link name="cuff">
    <inertial>
      <origin xyz="0 0 0.055"/>
      <mass value="0.35"/>
      <inertia ixx="0.00035" iyy="0.00035" izz="0.00011" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.055"/>
      <geometry><cylinder radius="0.025" length="0.1"/></geometry>
    </collision>
  </link>
  <link name="wrist">
    <inertial>
      <origin xyz="0 0 0.025"/>
      <mass value="0.2"/>
      <inertia ixx="0.000051" iyy="0.000051" izz="0.000048" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.025"/>
      <geometry><cylinder radius="0.022" length="0.04"/></geometry>
    </collision>
  </link>
  <link name="hand">
    <inertial>
      <origin xyz="0 0 0.025"/>
      <mass value="0.15"/>
      <inertia ixx="0.000054" iyy="0.000054" izz="0.000067" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.025"/>
      <geometry><cylinder radius="0.03" length="0.04"/></geometry>
    </collision>
  </link>
  <link name="tool"/>

  <joint name="pan" type="revolute">
    <parent link="base"/>
    <child link="turret"/>
    <origin xyz="0 0 0.08"/>
    <axis xyz="0 0 1"/>
    <limit lower="-2.9" upper="2.9" effort="20" velocity="2.5"/>
  </joint>
  <joint name="shoulder" type="revolute">
    <parent link="turret"/>
    <child link="upper_arm"/>
    <origin xyz="0 0 0.08"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.0" upper="2.0" effort="30" velocity="2.5"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/>
    <child link="forearm"/>
    <origin xyz="0 0 0.3"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.6" upper="2.6" effort="15" velocity="3"/>
  </joint>
  <joint name="twist" type="revolute">
    <parent link="forearm"/>
    <child link="cuff"/>
    <origin xyz="0 0 0.14"/>
    <axis xyz="0 0 1"/>
    <limit lower="-2.9" upper="2.9" effort="5" velocity="4"/>
  </joint>
  <joint name="bend" type="revolute">
    <parent link="cuff"/>
    <child link="wrist"/>
    <origin xyz="0 0 0.12"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.1" upper="2.1" effort="5" velocity="4"/>
  </joint>
  <joint name="spin" type="revolute">
    <parent link="wrist"/>
    <child link="hand"/>
    <origin xyz="0 0 0.05"/>
    <axis xyz="0 0 1"/>
    <limit lower="-3.1" upper="3.1" effort="3" velocity="6"/>
  </joint>
  <joint name="flange" type="fixed">
    <parent link="hand"/>
    <child link="tool"/>
    <origin xyz="0 0 0.06"/>
  </joint>
</robot>
