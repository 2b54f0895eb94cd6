<?xml version="1.0" encoding="UTF-8"?>
<deft_ere docid="4e5f60718293a4b5c6d7e8f90a1b2c3d" source_type="multi_post">
  <entities>
    <entity id="ent-1" type="ORG">
      <entity_mention id="m-1" noun_type="NOM" offset="59" length="10">The police</entity_mention>
    </entity>
    <entity id="ent-2" type="PER">
      <entity_mention id="m-2" noun_type="NAM" offset="79" length="8">Dov Aren</entity_mention>
    </entity>
    <entity id="ent-3" type="GPE">
      <entity_mention id="m-3" noun_type="NAM" offset="91" length="4">Velm</entity_mention>
    </entity>
  </entities>
  <events>
    <event id="ev-1">
      <event_mention id="em-1" type="justice" subtype="arrestjail">
        <trigger offset="70" length="8">arrested</trigger>
        <args>
          <arg type="agent" entity_id="ent-1" entity_mention_id="m-1">The police</arg>
          <arg type="person" entity_id="ent-2" entity_mention_id="m-2">Dov Aren</arg>
        </args>
        <places>
          <place entity_id="ent-3" entity_mention_id="m-3">Velm</place>
        </places>
        <date>
          <date_extent offset="99" length="6">Friday</date_extent>
        </date>
      </event_mention>
    </event>
  </events>
</deft_ere>
