<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tourcast">
    <comment>TourCast project</comment>
    <icon name="tourcast"/>
    <glob pattern="*.tourcast"/>
  </mime-type>
</mime-info>
