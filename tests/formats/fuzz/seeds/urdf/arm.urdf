 <?xml version="1.0"?><!-- a -- b -->
<robot name="r">
<joint name="j1" type="revolute"><parent link="base"/><child link="épaule"/><origin xyz="0.5 -0.25 1" rpy="0 1.5 0"/><limit lower="-1" upper="1" effort="1" velocity="1"/></joint>
<joint name="j2" type="fixed"><parent link="épaule"/><child link="tool"/><origin xyz="1 0 0"/></joint>
<link name="base"/>
<link name="épaule"/>
<link name="tool"/>
</robot>
