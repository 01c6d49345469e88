<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="tiles" tilewidth="8" tileheight="8" spacing="2" margin="1" tilecount="8" columns="4">
 <image source="tiles.png" trans="ff00ff" width="41" height="21"/>
 <tile id="1" type="Wall"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="3"><objectgroup><object id="1" x="0" y="0"><polygon points="0,0 8,8 0,8"/></object></objectgroup></tile>
 <tile id="4"><animation><frame tileid="5" duration="100"/><frame tileid="6" duration="50"/></animation></tile>
 <tile id="7" type="Chest"><properties><property name="gold" type="int" value="1"/><property name="note" value="tile"/></properties></tile>
</tileset>
