<!-- MJCF: a rod of 2 kg and 1 m, on a hinge about Y. -->
<mujoco model="pendulum">
  <compiler angle="radian"/>
  <worldbody>
    <body name="rod" pos="0 0 2">
      <joint name="pivot" type="hinge" axis="0 1 0" range="-2 2" limited="true"/>
      <geom type="capsule" fromto="0 0 0 1 0 0" size="0.05" mass="2"/>
      <body name="bob" pos="1 0 0"/>
    </body>
  </worldbody>
</mujoco>
