<?xml version="1.0" encoding="UTF-8"?>
<!-- Every word takes its own arguments, so application is all that is needed. -->
<rules name="restaurants">
  <application dir="forward"/>
  <application dir="backward"/>
</rules>
