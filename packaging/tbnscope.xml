<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/x-3dsmax-ase">
    <comment>3ds Max ASCII scene</comment>
    <sub-class-of type="text/plain"/>
    <!-- Sprites and swatches use the extension too, so the contents decide. -->
    <magic priority="60"><match type="string" offset="0:3" value="*3DSMAX_ASCIIEXPORT"/></magic>
  </mime-type>
  <mime-type type="model/obj"><comment>OBJ 3D model</comment><glob pattern="*.obj"/></mime-type>
  <mime-type type="model/gltf+json"><comment>glTF model</comment><glob pattern="*.gltf"/></mime-type>
  <mime-type type="model/gltf-binary"><comment>glTF model</comment><glob pattern="*.glb"/></mime-type>
</mime-info>
