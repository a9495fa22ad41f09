<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/x-3dsmax-ase">
    <comment>3ds Max ASCII scene</comment>
    <sub-class-of type="text/plain"/>
    <!-- Sprites and swatches use the extension too, so the contents decide. -->
    <magic priority="60"><match type="string" offset="0:3" value="*3DSMAX_ASCIIEXPORT"/></magic>
  </mime-type>
  <mime-type type="model/x-fbx">
    <comment>FBX model</comment>
    <glob pattern="*.fbx"/>
    <magic priority="60"><match type="string" offset="0" value="Kaydara FBX Binary"/></magic>
  </mime-type>
  <mime-type type="text/x-renderdoc-vertex-dump">
    <comment>RenderDoc vertex dump</comment>
    <sub-class-of type="text/csv"/>
    <!-- Most CSV files are not dumps. The low weight leaves them to text/csv unless the header matches. -->
    <glob pattern="*.csv" weight="40"/>
    <magic priority="80"><match type="string" offset="0:3" value="VTX,"/></magic>
  </mime-type>
  <mime-type type="model/obj"><comment>OBJ 3D model</comment><glob pattern="*.obj"/></mime-type>
  <mime-type type="model/gltf+json"><comment>glTF model</comment><glob pattern="*.gltf"/></mime-type>
  <mime-type type="model/gltf-binary"><comment>glTF model</comment><glob pattern="*.glb"/></mime-type>
</mime-info>
