<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-maquette-prop">
    <comment>Maquette prop</comment>
    <sub-class-of type="text/plain"/>
    <icon name="maquette"/>
    <glob pattern="*.prop"/>
  </mime-type>
  <mime-type type="application/x-maquette-character">
    <comment>Maquette character</comment>
    <sub-class-of type="text/plain"/>
    <icon name="maquette"/>
    <glob pattern="*.character"/>
  </mime-type>
  <mime-type type="application/x-maquette-level">
    <comment>Maquette level</comment>
    <sub-class-of type="text/plain"/>
    <icon name="maquette"/>
    <glob pattern="*.level"/>
  </mime-type>
</mime-info>
