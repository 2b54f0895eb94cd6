<?xml version="1.0" encoding="UTF-8"?>
<deft_ere doc_id="0a1b2c3d4e5f60718293a4b5c6d7e8f9" source_type="multi_post">
  <entities>
    <entity id="ent-1" type="ORG" specificity="specific">
      <entity_mention id="m-1" noun_type="NAM" source="0a1b2c3d4e5f60718293a4b5c6d7e8f9" offset="59" length="11">
        <mention_text>R&amp;amp;B Ltd</mention_text>
      </entity_mention>
    </entity>
    <entity id="ent-2" type="PER" specificity="specific">
      <entity_mention id="m-2" noun_type="NAM" source="0a1b2c3d4e5f60718293a4b5c6d7e8f9" offset="77" length="4">
        <mention_text>Mira</mention_text>
      </entity_mention>
    </entity>
    <entity id="ent-3" type="GPE" specificity="specific">
      <entity_mention id="m-3" noun_type="NAM" source="0a1b2c3d4e5f60718293a4b5c6d7e8f9" offset="120" length="5">
        <mention_text>karsk</mention_text>
      </entity_mention>
    </entity>
    <entity id="ent-4" type="PER" specificity="specific">
      <entity_mention id="m-4" noun_type="NOM" source="0a1b2c3d4e5f60718293a4b5c6d7e8f9" offset="132" length="6">
        <mention_text>rebels</mention_text>
        <nom_head source="0a1b2c3d4e5f60718293a4b5c6d7e8f9" offset="132" length="6">rebels</nom_head>
      </entity_mention>
    </entity>
    <entity id="ent-5" type="FAC" specificity="specific">
      <entity_mention id="m-5" noun_type="NOM" source="0a1b2c3d4e5f60718293a4b5c6d7e8f9" offset="157" length="43">
        <mention_text>the &lt;a href="http://example.org/"&gt;old depot</mention_text>
        <nom_head source="0a1b2c3d4e5f60718293a4b5c6d7e8f9" offset="195" length="5">depot</nom_head>
      </entity_mention>
    </entity>
    <entity id="ent-6" type="GPE" specificity="specific">
      <entity_mention id="m-6" noun_type="NAM" source="0a1b2c3d4e5f60718293a4b5c6d7e8f9" offset="208" length="5">
        <mention_text>Karsk</mention_text>
      </entity_mention>
    </entity>
    <entity id="ent-7" type="PER" specificity="specific">
      <entity_mention id="m-7" noun_type="NOM" source="0a1b2c3d4e5f60718293a4b5c6d7e8f9" offset="309" length="6">
        <mention_text>Police</mention_text>
        <nom_head source="0a1b2c3d4e5f60718293a4b5c6d7e8f9" offset="309" length="6">Police</nom_head>
      </entity_mention>
    </entity>
    <entity id="ent-8" type="PER" specificity="specific">
      <entity_mention id="m-8" noun_type="NOM" source="0a1b2c3d4e5f60718293a4b5c6d7e8f9" offset="327" length="9">
        <mention_text>the mayor</mention_text>
        <nom_head source="0a1b2c3d4e5f60718293a4b5c6d7e8f9" offset="331" length="5">mayor</nom_head>
      </entity_mention>
    </entity>
    <entity id="ent-9" type="PER" specificity="specific">
      <entity_mention id="m-9" noun_type="NAM" source="0a1b2c3d4e5f60718293a4b5c6d7e8f9" offset="237" length="4">
        <mention_text>ines</mention_text>
      </entity_mention>
    </entity>
    <entity id="ent-10" type="ORG" specificity="specific">
      <entity_mention id="m-10" noun_type="NOM" source="0a1b2c3d4e5f60718293a4b5c6d7e8f9" offset="358" length="11">
        <mention_text>the council</mention_text>
        <nom_head source="0a1b2c3d4e5f60718293a4b5c6d7e8f9" offset="362" length="7">council</nom_head>
      </entity_mention>
    </entity>
  </entities>
  <fillers>
    <filler id="f-1" source="0a1b2c3d4e5f60718293a4b5c6d7e8f9" offset="85" length="6" type="time">Monday</filler>
    <filler id="f-2" source="0a1b2c3d4e5f60718293a4b5c6d7e8f9" offset="145" length="8" type="weapon">a rocket</filler>
  </fillers>
  <hoppers>
    <hopper id="h-1">
      <event_mention id="em-1" type="personnel" subtype="startposition" realis="actual">
        <trigger source="0a1b2c3d4e5f60718293a4b5c6d7e8f9" offset="71" length="5">hired</trigger>
        <em_arg entity_id="ent-1" entity_mention_id="m-1" role="entity" realis="true">R&amp;amp;B Ltd</em_arg>
        <em_arg entity_id="ent-2" entity_mention_id="m-2" role="person" realis="true">Mira</em_arg>
        <em_arg filler_id="f-1" role="time" realis="true">Monday</em_arg>
      </event_mention>
    </hopper>
    <hopper id="h-2">
      <event_mention id="em-2" type="conflict" subtype="attack" realis="actual">
        <trigger source="0a1b2c3d4e5f60718293a4b5c6d7e8f9" offset="112" length="4">raid</trigger>
        <em_arg entity_id="ent-3" entity_mention_id="m-3" role="place" realis="true">karsk</em_arg>
      </event_mention>
    </hopper>
    <hopper id="h-3">
      <event_mention id="em-3" type="conflict" subtype="attack" realis="actual">
        <trigger source="0a1b2c3d4e5f60718293a4b5c6d7e8f9" offset="139" length="5">fired</trigger>
        <em_arg entity_id="ent-4" entity_mention_id="m-4" role="attacker" realis="true">rebels</em_arg>
        <em_arg filler_id="f-2" role="instrument" realis="true">a rocket</em_arg>
        <em_arg entity_id="ent-5" entity_mention_id="m-5" role="target" realis="true">the &lt;a href="http://example.org/"&gt;old depot</em_arg>
        <em_arg entity_id="ent-6" entity_mention_id="m-6" role="place" realis="true">Karsk</em_arg>
      </event_mention>
    </hopper>
    <hopper id="h-4">
      <event_mention id="em-4" type="justice" subtype="arrestjail" realis="other">
        <trigger source="0a1b2c3d4e5f60718293a4b5c6d7e8f9" offset="320" length="6">arrest</trigger>
        <em_arg entity_id="ent-7" entity_mention_id="m-7" role="agent" realis="true">Police</em_arg>
        <em_arg entity_id="ent-8" entity_mention_id="m-8" role="person" realis="false">the mayor</em_arg>
      </event_mention>
    </hopper>
    <hopper id="h-5">
      <event_mention id="em-5" type="contact" subtype="correspondence" realis="actual">
        <trigger source="0a1b2c3d4e5f60718293a4b5c6d7e8f9" offset="349" length="5">wrote</trigger>
        <em_arg entity_id="ent-9" entity_mention_id="m-9" role="entity" realis="true">ines</em_arg>
        <em_arg entity_id="ent-10" entity_mention_id="m-10" role="entity" realis="true">the council</em_arg>
      </event_mention>
    </hopper>
  </hoppers>
</deft_ere>
