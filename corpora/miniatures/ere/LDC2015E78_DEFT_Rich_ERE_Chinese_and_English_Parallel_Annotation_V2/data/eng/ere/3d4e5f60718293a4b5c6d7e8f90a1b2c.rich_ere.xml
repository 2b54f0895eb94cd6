<?xml version="1.0" encoding="UTF-8"?>
<deft_ere doc_id="3d4e5f60718293a4b5c6d7e8f90a1b2c" source_type="multi_post">
  <entities>
    <entity id="ent-1" type="PER" specificity="specific">
      <entity_mention id="m-1" noun_type="NOM" source="3d4e5f60718293a4b5c6d7e8f90a1b2c" offset="59" length="8">
        <mention_text>Soldiers</mention_text>
        <nom_head source="3d4e5f60718293a4b5c6d7e8f90a1b2c" offset="59" length="8">Soldiers</nom_head>
      </entity_mention>
    </entity>
    <entity id="ent-2" type="PER" specificity="specific">
      <entity_mention id="m-2" noun_type="PRO" source="3d4e5f60718293a4b5c6d7e8f90a1b2c" offset="88" length="4">
        <mention_text>They</mention_text>
      </entity_mention>
    </entity>
    <entity id="ent-3" type="PER" specificity="specific">
      <entity_mention id="m-3" noun_type="NOM" source="3d4e5f60718293a4b5c6d7e8f90a1b2c" offset="99" length="8">
        <mention_text>the crew</mention_text>
        <nom_head source="3d4e5f60718293a4b5c6d7e8f90a1b2c" offset="103" length="4">crew</nom_head>
      </entity_mention>
    </entity>
    <entity id="ent-4" type="GPE" specificity="specific">
      <entity_mention id="m-4" noun_type="NAM" source="3d4e5f60718293a4b5c6d7e8f90a1b2c" offset="111" length="10">
        <mention_text>Port Ilsen</mention_text>
      </entity_mention>
    </entity>
  </entities>
  <fillers>
    <filler id="f-1" source="3d4e5f60718293a4b5c6d7e8f90a1b2c" offset="77" length="9" type="vehicle">the ferry</filler>
  </fillers>
  <hoppers>
    <hopper id="h-1">
      <event_mention id="em-1" type="conflict" subtype="attack" realis="actual">
        <trigger source="3d4e5f60718293a4b5c6d7e8f90a1b2c" offset="68" length="5">fired</trigger>
        <em_arg entity_id="ent-1" entity_mention_id="m-1" role="attacker" realis="true">Soldiers</em_arg>
        <em_arg filler_id="f-1" role="target" realis="true">the ferry</em_arg>
      </event_mention>
    </hopper>
    <hopper id="h-2">
      <event_mention id="em-2" type="movement" subtype="transportperson" realis="actual">
        <trigger source="3d4e5f60718293a4b5c6d7e8f90a1b2c" offset="93" length="5">moved</trigger>
        <em_arg entity_id="ent-2" entity_mention_id="m-2" role="agent" realis="true">They</em_arg>
        <em_arg entity_id="ent-3" entity_mention_id="m-3" role="person" realis="true">the crew</em_arg>
        <em_arg entity_id="ent-4" entity_mention_id="m-4" role="destination" realis="true">Port Ilsen</em_arg>
      </event_mention>
    </hopper>
  </hoppers>
</deft_ere>
