<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="village" tilewidth="16" tileheight="16" tilecount="7" columns="7">
 <image source="village_tiles.png" width="112" height="16"/>
 <tile id="0" type="ledge"/>
 <tile id="1" type="rail"/>
 <tile id="2" type="rail"/>
 <tile id="3" type="stairs"/>
 <tile id="4" type="table">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="5" type="barrel">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="6" type="flagstones"/>
</tileset>
