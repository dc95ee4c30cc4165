<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="parts" tilewidth="16" tileheight="16" tilecount="8" columns="8">
 <image source="../../maps/town_tiles.png" width="128" height="16"/>
 <tile id="1"><properties><property name="cost" type="float" value="0.5"/></properties></tile>
 <tile id="3"><properties><property name="isSolid" type="bool" value="true"/></properties></tile>
 <tile id="5">
  <objectgroup><object id="1" x="0" y="0" width="32" height="16"/></objectgroup>
 </tile>
</tileset>
