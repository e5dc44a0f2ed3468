<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="puzzles-widgets-{{ page_id }}" version="1"
    xmlns="http://www.imsproject.org/xsd/imscp_rootv1p1p2"
    xmlns:adlcp="http://www.adlnet.org/xsd/adlcp_rootv1p2">
  <metadata>
    <schema>ADL SCORM</schema>
    <schemaversion>1.2</schemaversion>
  </metadata>
  <organizations default="course">
    <organization identifier="course">
      <title>{{ title() }}</title>
      <item identifier="game" identifierref="page">
        <title>{{ title() }}</title>
        {%- if pass_mark %}
        <adlcp:masteryscore>{{ pass_mark }}</adlcp:masteryscore>
        {%- endif %}
      </item>
    </organization>
  </organizations>
  <resources>
    <resource identifier="page" type="webcontent" adlcp:scormtype="sco" href="index.html">
      <file href="index.html"/>
      {%- for name in beside %}
      <file href="{{ name }}"/>
      {%- endfor %}
    </resource>
  </resources>
</manifest>
