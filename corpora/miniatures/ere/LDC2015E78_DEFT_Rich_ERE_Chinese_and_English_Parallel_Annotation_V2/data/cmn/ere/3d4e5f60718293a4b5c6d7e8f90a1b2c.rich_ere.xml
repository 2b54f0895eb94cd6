<?xml version="1.0" encoding="UTF-8"?>
<deft_ere doc_id="3d4e5f60718293a4b5c6d7e8f90a1b2c" source_type="multi_post">
  <entities>
    <entity id="ent-1" type="PER" specificity="specific">
      <entity_mention id="m-1" noun_type="NOM" source="3d4e5f60718293a4b5c6d7e8f90a1b2c" offset="59" length="2">
        <mention_text>士兵</mention_text>
        <nom_head source="3d4e5f60718293a4b5c6d7e8f90a1b2c" offset="59" length="2">士兵</nom_head>
      </entity_mention>
    </entity>
  </entities>
  <hoppers>
    <hopper id="h-1">
      <event_mention id="em-1" type="conflict" subtype="attack" realis="actual">
        <trigger source="3d4e5f60718293a4b5c6d7e8f90a1b2c" offset="64" length="2">开火</trigger>
        <em_arg entity_id="ent-1" entity_mention_id="m-1" role="attacker" realis="true">士兵</em_arg>
      </event_mention>
    </hopper>
  </hoppers>
</deft_ere>
