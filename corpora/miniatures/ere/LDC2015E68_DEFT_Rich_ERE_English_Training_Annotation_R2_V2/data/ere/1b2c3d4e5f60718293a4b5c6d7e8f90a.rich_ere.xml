<?xml version="1.0" encoding="UTF-8"?>
<deft_ere doc_id="1b2c3d4e5f60718293a4b5c6d7e8f90a" source_type="multi_post">
  <entities>
    <entity id="ent-1" type="PER" specificity="specific">
      <entity_mention id="m-1" noun_type="NOM" source="1b2c3d4e5f60718293a4b5c6d7e8f90a" offset="59" length="9">
        <mention_text>Militants</mention_text>
        <nom_head source="1b2c3d4e5f60718293a4b5c6d7e8f90a" offset="59" length="9">Militants</nom_head>
      </entity_mention>
    </entity>
    <entity id="ent-2" type="FAC" specificity="specific">
      <entity_mention id="m-2" noun_type="NOM" source="1b2c3d4e5f60718293a4b5c6d7e8f90a" offset="78" length="8">
        <mention_text>a bridge</mention_text>
        <nom_head source="1b2c3d4e5f60718293a4b5c6d7e8f90a" offset="80" length="6">bridge</nom_head>
      </entity_mention>
    </entity>
    <entity id="ent-3" type="ORG" specificity="specific">
      <entity_mention id="m-3" noun_type="NAM" source="1b2c3d4e5f60718293a4b5c6d7e8f90a" offset="100" length="15">
        <mention_text>Lund &amp; Sons</mention_text>
      </entity_mention>
    </entity>
    <entity id="ent-4" type="PER" specificity="specific">
      <entity_mention id="m-4" noun_type="NAM" source="1b2c3d4e5f60718293a4b5c6d7e8f90a" offset="122" length="9">
        <mention_text>Lena Voss</mention_text>
      </entity_mention>
    </entity>
  </entities>
  <hoppers>
    <hopper id="h-1">
      <event_mention id="em-1" type="conflict" subtype="attack" realis="actual">
        <trigger source="1b2c3d4e5f60718293a4b5c6d7e8f90a" offset="69" length="5">fired</trigger>
        <em_arg entity_id="ent-1" entity_mention_id="m-1" role="attacker" realis="true">Militants</em_arg>
        <em_arg entity_id="ent-2" entity_mention_id="m-2" role="target" realis="true">a bridge</em_arg>
      </event_mention>
    </hopper>
    <hopper id="h-2">
      <event_mention id="em-2" type="personnel" subtype="startposition" realis="actual">
        <trigger source="1b2c3d4e5f60718293a4b5c6d7e8f90a" offset="116" length="5">hired</trigger>
        <em_arg entity_id="ent-3" entity_mention_id="m-3" role="entity" realis="true">Lund &amp; Sons</em_arg>
        <em_arg entity_id="ent-4" entity_mention_id="m-4" role="person" realis="true">Lena Voss</em_arg>
      </event_mention>
    </hopper>
  </hoppers>
</deft_ere>
