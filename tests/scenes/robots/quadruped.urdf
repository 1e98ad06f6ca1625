<?xml version="1.0"?>
<!-- A four-legged robot of 7 kg that faces +X. At zero its legs hang straight down. -->
<robot name="quadruped">
  <link name="trunk">
    <inertial>
      <origin xyz="0 0 0"/>
      <mass value="4"/>
      <inertia ixx="0.011" iyy="0.055" izz="0.062" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0"/>
      <geometry><box size="0.4 0.16 0.08"/></geometry>
    </collision>
  </link>

  <link name="front_left_hip">
    <inertial>
      <origin xyz="0 0 0"/>
      <mass value="0.3"/>
      <inertia ixx="0.0002" iyy="0.0002" izz="0.0002" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <link name="front_left_thigh">
    <inertial>
      <origin xyz="0 0 -0.08"/>
      <mass value="0.3"/>
      <inertia ixx="0.0007" iyy="0.0007" izz="6e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 -0.08"/>
      <geometry><box size="0.035 0.03 0.16"/></geometry>
    </collision>
  </link>
  <link name="front_left_shin">
    <inertial>
      <origin xyz="0 0 -0.08"/>
      <mass value="0.15"/>
      <inertia ixx="0.0004" iyy="0.0004" izz="2e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 -0.07"/>
      <geometry><box size="0.02 0.02 0.14"/></geometry>
    </collision>
  </link>
  <link name="front_left_foot">
    <collision>
      <origin xyz="0 0 0"/>
      <geometry><sphere radius="0.02"/></geometry>
    </collision>
  </link>
  <joint name="front_left_splay" type="revolute">
    <parent link="trunk"/>
    <child link="front_left_hip"/>
    <origin xyz="0.17 0.1 0"/>
    <axis xyz="1 0 0"/>
    <limit lower="-0.6" upper="0.6" effort="12" velocity="12"/>
  </joint>
  <joint name="front_left_swing" type="revolute">
    <parent link="front_left_hip"/>
    <child link="front_left_thigh"/>
    <origin xyz="0 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1" upper="2" effort="12" velocity="12"/>
  </joint>
  <joint name="front_left_knee" type="revolute">
    <parent link="front_left_thigh"/>
    <child link="front_left_shin"/>
    <origin xyz="0 0 -0.16"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.6" upper="-0.1" effort="12" velocity="12"/>
  </joint>
  <joint name="front_left_ankle" type="fixed">
    <parent link="front_left_shin"/>
    <child link="front_left_foot"/>
    <origin xyz="0 0 -0.16"/>
  </joint>

  <link name="front_right_hip">
    <inertial>
      <origin xyz="0 0 0"/>
      <mass value="0.3"/>
      <inertia ixx="0.0002" iyy="0.0002" izz="0.0002" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <link name="front_right_thigh">
    <inertial>
      <origin xyz="0 0 -0.08"/>
      <mass value="0.3"/>
      <inertia ixx="0.0007" iyy="0.0007" izz="6e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 -0.08"/>
      <geometry><box size="0.035 0.03 0.16"/></geometry>
    </collision>
  </link>
  <link name="front_right_shin">
    <inertial>
      <origin xyz="0 0 -0.08"/>
      <mass value="0.15"/>
      <inertia ixx="0.0004" iyy="0.0004" izz="2e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 -0.07"/>
      <geometry><box size="0.02 0.02 0.14"/></geometry>
    </collision>
  </link>
  <link name="front_right_foot">
    <collision>
      <origin xyz="0 0 0"/>
      <geometry><sphere radius="0.02"/></geometry>
    </collision>
  </link>
  <joint name="front_right_splay" type="revolute">
    <parent link="trunk"/>
    <child link="front_right_hip"/>
    <origin xyz="0.17 -0.1 0"/>
    <axis xyz="1 0 0"/>
    <limit lower="-0.6" upper="0.6" effort="12" velocity="12"/>
  </joint>
  <joint name="front_right_swing" type="revolute">
    <parent link="front_right_hip"/>
    <child link="front_right_thigh"/>
    <origin xyz="0 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1" upper="2" effort="12" velocity="12"/>
  </joint>
  <joint name="front_right_knee" type="revolute">
    <parent link="front_right_thigh"/>
    <child link="front_right_shin"/>
    <origin xyz="0 0 -0.16"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.6" upper="-0.1" effort="12" velocity="12"/>
  </joint>
  <joint name="front_right_ankle" type="fixed">
    <parent link="front_right_shin"/>
    <child link="front_right_foot"/>
    <origin xyz="0 0 -0.16"/>
  </joint>

  <link name="rear_left_hip">
    <inertial>
      <origin xyz="0 0 0"/>
      <mass value="0.3"/>
      <inertia ixx="0.0002" iyy="0.0002" izz="0.0002" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <link name="rear_left_thigh">
    <inertial>
      <origin xyz="0 0 -0.08"/>
      <mass value="0.3"/>
      <inertia ixx="0.0007" iyy="0.0007" izz="6e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 -0.08"/>
      <geometry><box size="0.035 0.03 0.16"/></geometry>
    </collision>
  </link>
  <link name="rear_left_shin">
    <inertial>
      <origin xyz="0 0 -0.08"/>
      <mass value="0.15"/>
      <inertia ixx="0.0004" iyy="0.0004" izz="2e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 -0.07"/>
      <geometry><box size="0.02 0.02 0.14"/></geometry>
    </collision>
  </link>
  <link name="rear_left_foot">
    <collision>
      <origin xyz="0 0 0"/>
      <geometry><sphere radius="0.02"/></geometry>
    </collision>
  </link>
  <joint name="rear_left_splay" type="revolute">
    <parent link="trunk"/>
    <child link="rear_left_hip"/>
    <origin xyz="-0.17 0.1 0"/>
    <axis xyz="1 0 0"/>
    <limit lower="-0.6" upper="0.6" effort="12" velocity="12"/>
  </joint>
  <joint name="rear_left_swing" type="revolute">
    <parent link="rear_left_hip"/>
    <child link="rear_left_thigh"/>
    <origin xyz="0 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1" upper="2" effort="12" velocity="12"/>
  </joint>
  <joint name="rear_left_knee" type="revolute">
    <parent link="rear_left_thigh"/>
    <child link="rear_left_shin"/>
    <origin xyz="0 0 -0.16"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.6" upper="-0.1" effort="12" velocity="12"/>
  </joint>
  <joint name="rear_left_ankle" type="fixed">
    <parent link="rear_left_shin"/>
    <child link="rear_left_foot"/>
    <origin xyz="0 0 -0.16"/>
  </joint>

  <link name="rear_right_hip">
    <inertial>
      <origin xyz="0 0 0"/>
      <mass value="0.3"/>
      <inertia ixx="0.0002" iyy="0.0002" izz="0.0002" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <link name="rear_right_thigh">
    <inertial>
      <origin xyz="0 0 -0.08"/>
      <mass value="0.3"/>
      <inertia ixx="0.0007" iyy="0.0007" izz="6e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 -0.08"/>
      <geometry><box size="0.035 0.03 0.16"/></geometry>
    </collision>
  </link>
  <link name="rear_right_shin">
    <inertial>
      <origin xyz="0 0 -0.08"/>
      <mass value="0.15"/>
      <inertia ixx="0.0004" iyy="0.0004" izz="2e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 -0.07"/>
      <geometry><box size="0.02 0.02 0.14"/></geometry>
    </collision>
  </link>
  <link name="rear_right_foot">
    <collision>
      <origin xyz="0 0 0"/>
      <geometry><sphere radius="0.02"/></geometry>
    </collision>
  </link>
  <joint name="rear_right_splay" type="revolute">
    <parent link="trunk"/>
    <child link="rear_right_hip"/>
    <origin xyz="-0.17 -0.1 0"/>
    <axis xyz="1 0 0"/>
    <limit lower="-0.6" upper="0.6" effort="12" velocity="12"/>
  </joint>
  <joint name="rear_right_swing" type="revolute">
    <parent link="rear_right_hip"/>
    <child link="rear_right_thigh"/>
    <origin xyz="0 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1" upper="2" effort="12" velocity="12"/>
  </joint>
  <joint name="rear_right_knee" type="revolute">
    <parent link="rear_right_thigh"/>
    <child link="rear_right_shin"/>
    <origin xyz="0 0 -0.16"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.6" upper="-0.1" effort="12" velocity="12"/>
  </joint>
  <joint name="rear_right_ankle" type="fixed">
    <parent link="rear_right_shin"/>
    <child link="rear_right_foot"/>
    <origin xyz="0 0 -0.16"/>
  </joint>
</robot>
