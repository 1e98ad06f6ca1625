<!-- Every kind of joint, a mimic, losses, and names that would break out of a string or a comment in C. -->
<robot name="two&#10;lines &quot;); */ ??/">
  <link name="base\"/>
  <link name="wrist é">
    <inertial>
      <origin xyz="0.1 0.02 0.03"/>
      <mass value="2"/>
      <inertia ixx="0.03" iyy="0.04" izz="0.05" ixy="0.001" ixz="0.002" iyz="0.003"/>
    </inertial>
  </link>
  <link name="left">
    <inertial><mass value="0.2"/><inertia ixx="0.001" iyy="0.001" izz="0.001" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <link name="right">
    <inertial><mass value="0.3"/><inertia ixx="0.001" iyy="0.001" izz="0.001" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="roll" type="continuous">
    <parent link="base\"/><child link="wrist é"/>
    <origin xyz="0 0 0.3" rpy="0.1 0.2 0.3"/><axis xyz="0 1 0"/>
    <dynamics damping="0.5" friction="0.25"/>
  </joint>
  <joint name="slide" type="prismatic">
    <parent link="wrist é"/><child link="left"/>
    <origin xyz="0.2 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.01" upper="0.04" velocity="0.2" effort="30"/>
  </joint>
  <joint name="swing" type="revolute">
    <parent link="wrist é"/><child link="right"/>
    <origin xyz="0.2 0.05 0"/><axis xyz="0 0 1"/>
    <limit lower="-1" upper="1" velocity="9" effort="3"/>
    <mimic joint="slide" multiplier="-10" offset="0.1"/>
  </joint>
</robot>
