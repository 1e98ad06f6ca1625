<!-- An arm whose meshes are all missing. Its only shape is a tiny box at its tip. -->
<robot name="bare">
  <link name="base">
    <visual><geometry><mesh filename="package://bare_description/meshes/visual/base.dae"/></geometry></visual>
  </link>
  <link name="upper">
    <visual><geometry><mesh filename="package://bare_description/meshes/visual/upper.dae"/></geometry></visual>
  </link>
  <link name="lower">
    <visual><geometry><mesh filename="package://bare_description/meshes/visual/lower.dae"/></geometry></visual>
  </link>
  <link name="tip">
    <collision><geometry><box size="0.02 0.02 0.02"/></geometry></collision>
  </link>
  <joint name="a_shoulder_with_a_long_name" type="revolute">
    <parent link="base"/><child link="upper"/><origin xyz="0 0 0.2"/><axis xyz="0 1 0"/>
    <limit lower="-1" upper="1" effort="10" velocity="1"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper"/><child link="lower"/><origin xyz="0 0 0.4"/><axis xyz="0 1 0"/>
    <limit lower="-2" upper="2" effort="10" velocity="1"/>
  </joint>
  <joint name="wrist" type="fixed">
    <parent link="lower"/><child link="tip"/><origin xyz="0.4 0 0"/>
  </joint>
</robot>
