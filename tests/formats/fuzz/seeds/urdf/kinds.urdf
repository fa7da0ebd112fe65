<robot name="r">
<joint name="j" type="planar"><parent link="a"/><child link="b"/><axis xyz="0 1 1"/></joint>
<joint name="k" type="continuous"><parent link="b"/><child link="c"/></joint>
<joint name="l" type="prismatic"><parent link="b"/><child link="d"/><mimic joint="k" multiplier="2" offset="1"/></joint>
<joint name="m" type="floating"><parent link="a"/><child link="e"/><origin quat_xyzw="0 0 0 1"/></joint>
<joint name="n" type="spherical"><parent link="e"/><child link="f"/><![CDATA[x]]></joint>
<link name="a"/>
<link name="b"/>
<link name="c"/>
<link name="d"/>
<link name="e"/>
<link name="f"/>
</robot>
