<mujoco>
  <worldbody>
    <replicate count="3" euler="0 0 120" offset="1 0 0" sep="-">
      <body name="leg"><joint name="a"/><joint name="b"/><geom size="1"/><site name="foot"/></body>
    </replicate>
  </worldbody>
  <equality><joint joint1="a" joint2="b"/></equality>
</mujoco>
