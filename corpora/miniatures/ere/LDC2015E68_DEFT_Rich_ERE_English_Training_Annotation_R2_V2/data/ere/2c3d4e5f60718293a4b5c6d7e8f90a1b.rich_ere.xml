<?xml version="1.0" encoding="UTF-8"?>
<deft_ere doc_id="2c3d4e5f60718293a4b5c6d7e8f90a1b" source_type="multi_post">
  <entities>
    <entity id="ent-1" type="PER" specificity="specific">
      <entity_mention id="m-1" noun_type="NAM" source="2c3d4e5f60718293a4b5c6d7e8f90a1b" offset="59" length="3">
        <mention_text>Ivo</mention_text>
      </entity_mention>
    </entity>
  </entities>
  <hoppers>
    <hopper id="h-1">
      <event_mention id="em-1" type="life" subtype="marry" realis="actual">
        <trigger source="2c3d4e5f60718293a4b5c6d7e8f90a1b" offset="63" length="7">married</trigger>
        <em_arg entity_id="ent-1" entity_mention_id="m-1" role="person" realis="true">Ivo</em_arg>
      </event_mention>
    </hopper>
  </hoppers>
</deft_ere>
