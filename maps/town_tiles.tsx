<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="town" tilewidth="16" tileheight="16" tilecount="8" columns="8">
 <image source="town_tiles.png" width="128" height="16"/>
 <tile id="3">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="5">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
</tileset>
