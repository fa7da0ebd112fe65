<mujoco>
  <asset><model name="hand" file="hand.xml"/></asset>
  <worldbody><body><attach model="hand" body="palm" prefix="left/"/></body></worldbody>
  <include file="scene.xml"/>
</mujoco>
