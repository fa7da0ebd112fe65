<mujoco model="arm">
  <compiler angle="degree" eulerseq="zYx" meshdir="parts" autolimits="true"/>
  <option><flag filterparent="enable" equality="enable"/></option>
  <default>
    <joint axis="0 1 0" range="-90 90"/>
    <default class="finger"><joint type="slide" range="0 0.04"/><geom type="box" size="1 2 3"/></default>
  </default>
  <asset><mesh file="hand.stl" scale="2 2 2" refpos="0 0 1" refquat="0 1 0 0"/></asset>
  <worldbody>
    <geom type="plane"/>
    <body name="base" quat="1 0 0 1">
      <freejoint/>
      <geom name="g" type="capsule" size="0.1" fromto="0 0 0 0 0 1"/>
      <frame euler="10 20 30" pos="0 0 1">
        <body name="upper" xyaxes="0 1 0 -1 0 0">
          <joint name="pan" ref="10" pos="0 0 0.1"/><joint type="ball" range="0 40"/>
          <geom name="h" type="mesh" mesh="hand" contype="2"/>
          <site name="upper" zaxis="1 1 0"/>
          <body name="left" childclass="finger" axisangle="0 0 1 90"><joint name="l"/><geom/></body>
          <body name="right"><joint name="r" class="finger"/><geom type="ellipsoid" size="1 2 3"/></body>
        </body>
      </frame>
    </body>
  </worldbody>
  <equality>
    <joint joint1="l" joint2="r" polycoef="0 -1 0 0 0"/><joint joint1="l" joint2="pan"/>
    <connect body1="left" body2="right" active="true"/>
  </equality>
  <contact><exclude body1="left" body2="right"/><pair geom1="g" geom2="h"/></contact>
  <tendon><fixed name="t" range="0 1"/></tendon>
</mujoco>
