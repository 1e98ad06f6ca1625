<robot name="two&#10;lines &quot;); */">
  <link name="base&#10;compile_error!();">
    <collision><geometry><box size="0.1 0.2 0.3"/></geometry></collision>
  </link>
  <link name="fn \ {}">
    <inertial><mass value="0.002"/><inertia ixx="1e-9" iyy="2e-9" izz="2e-9"/></inertial>
    <collision><origin rpy="0.1 0.2 0.3"/><geometry><mesh filename="wedge.obj"/></geometry></collision>
  </link>
  <link name="é&#x202E;"/>
  <joint name="a&quot;b" type="prismatic">
    <parent link="base&#10;compile_error!();"/>
    <child link="fn \ {}"/>
    <axis xyz="1 2 3"/>
    <limit lower="-0.1" upper="0.3" effort="1" velocity="1"/>
  </joint>
  <joint name="0" type="continuous">
    <parent link="fn \ {}"/>
    <child link="é&#x202E;"/>
    <origin xyz="0.1 0 0" rpy="1 2 3"/>
    <mimic joint="a&quot;b" multiplier="-7" offset="0.1"/>
  </joint>
</robot>
