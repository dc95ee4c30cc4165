<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="hexes" tilewidth="28" tileheight="32" tilecount="6" columns="6">
 <image source="hex_tiles.png" width="168" height="32"/>
 <tile id="0" type="grass"/>
 <tile id="1" type="road"/>
 <tile id="2" type="forest"/>
 <tile id="3" type="hills"/>
 <tile id="4" type="water"/>
 <tile id="5" type="mountain">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
</tileset>
