<?xml version="1.0" encoding="UTF-8"?>
<plans>
  <plan id="1">
    <proposition id="p1" predicate="best" place="Lantern House"/>
    <proposition id="p2" predicate="food" place="Lantern House" level="superb"/>
    <proposition id="p3" predicate="price" place="Lantern House" dollars="31"/>
    <relation name="justify">
      <nucleus ref="p1"/>
      <relation name="infer">
        <nucleus ref="p2"/>
        <nucleus ref="p3"/>
      </relation>
    </relation>
  </plan>
  <plan id="2">
    <proposition id="p1" predicate="decor" place="Café Sol" level="good"/>
    <proposition id="p2" predicate="decor" place="Salt, Lime &amp; Co" level="mediocre"/>
    <relation name="contrast">
      <nucleus ref="p1"/>
      <nucleus ref="p2"/>
    </relation>
  </plan>
</plans>
