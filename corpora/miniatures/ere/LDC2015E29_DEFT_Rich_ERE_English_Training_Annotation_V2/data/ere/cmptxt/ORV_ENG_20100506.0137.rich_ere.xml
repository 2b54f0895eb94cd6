<?xml version="1.0" encoding="UTF-8"?>
<deft_ere doc_id="ORV_ENG_20100506.0137-kbp" source_type="newswire">
  <entities>
    <entity id="ent-1" type="PER" specificity="specific">
      <entity_mention id="m-1" noun_type="NOM" source="ORV_ENG_20100506.0137" offset="74" length="5">
        <mention_text>Guard</mention_text>
        <nom_head source="ORV_ENG_20100506.0137" offset="74" length="5">Guard</nom_head>
      </entity_mention>
    </entity>
    <entity id="ent-2" type="PER" specificity="specific">
      <entity_mention id="m-2" noun_type="NOM" source="ORV_ENG_20100506.0137" offset="169" length="16">
        <mention_text>a guard of Orvex</mention_text>
        <nom_head source="ORV_ENG_20100506.0137" offset="171" length="5">guard</nom_head>
      </entity_mention>
    </entity>
    <entity id="ent-3" type="PER" specificity="specific">
      <entity_mention id="m-3" noun_type="NOM" source="ORV_ENG_20100506.0137" offset="153" length="6">
        <mention_text>Gunmen</mention_text>
        <nom_head source="ORV_ENG_20100506.0137" offset="153" length="6">Gunmen</nom_head>
      </entity_mention>
    </entity>
    <entity id="ent-4" type="PER" specificity="specific">
      <entity_mention id="m-4" noun_type="NAM" source="ORV_ENG_20100506.0137" offset="187" length="10">
        <mention_text>Tessa Lund</mention_text>
      </entity_mention>
    </entity>
    <entity id="ent-5" type="ORG" specificity="specific">
      <entity_mention id="m-5" noun_type="NAM" source="ORV_ENG_20100506.0137" offset="216" length="5">
        <mention_text>Orvex</mention_text>
      </entity_mention>
    </entity>
    <entity id="ent-6" type="ORG" specificity="specific">
      <entity_mention id="m-6" noun_type="NAM" source="ORV_ENG_20100506.0137" offset="227" length="15">
        <mention_text>Velm City Court</mention_text>
      </entity_mention>
    </entity>
    <entity id="ent-7" type="PER" specificity="specific">
      <entity_mention id="m-7" noun_type="NAM" source="ORV_ENG_20100506.0137" offset="249" length="8">
        <mention_text>Dov Aren</mention_text>
      </entity_mention>
    </entity>
    <entity id="ent-8" type="GPE" specificity="specific">
      <entity_mention id="m-8" noun_type="NAM" source="ORV_ENG_20100506.0137" offset="227" length="9">
        <mention_text>Velm City</mention_text>
      </entity_mention>
    </entity>
    <entity id="ent-9" type="PER" specificity="specific">
      <entity_mention id="m-9" noun_type="NOM" source="ORV_ENG_20100506.0137" offset="268" length="8">
        <mention_text>The crew</mention_text>
        <nom_head source="ORV_ENG_20100506.0137" offset="272" length="4">crew</nom_head>
      </entity_mention>
    </entity>
    <entity id="ent-10" type="ORG" specificity="specific">
      <entity_mention id="m-10" noun_type="NOM" source="ORV_ENG_20100506.0137" offset="305" length="9">
        <mention_text>the union</mention_text>
        <nom_head source="ORV_ENG_20100506.0137" offset="309" length="5">union</nom_head>
      </entity_mention>
    </entity>
  </entities>
  <fillers>
    <filler id="f-1" source="ORV_ENG_20100506.0137" offset="203" length="9" type="vehicle">the barge</filler>
  </fillers>
  <relations>
    <relation id="r-1" type="orgaffiliation" subtype="employmentmembership">
      <relation_mention id="relm-1" realis="true">
        <trigger source="ORV_ENG_20100506.0137" offset="177" length="2">of</trigger>
      </relation_mention>
    </relation>
  </relations>
  <hoppers>
    <hopper id="h-1">
      <event_mention id="em-1" type="life" subtype="die" realis="actual">
        <trigger source="ORV_ENG_20100506.0137" offset="80" length="6">killed</trigger>
        <em_arg entity_id="ent-1" entity_mention_id="m-1" role="victim" realis="true">Guard</em_arg>
      </event_mention>
      <event_mention id="em-2" type="life" subtype="die" realis="actual">
        <trigger source="ORV_ENG_20100506.0137" offset="160" length="8">murdered</trigger>
        <em_arg entity_id="ent-2" entity_mention_id="m-2" role="victim" realis="true">a guard of Orvex</em_arg>
      </event_mention>
    </hopper>
    <hopper id="h-2">
      <event_mention id="em-3" type="conflict" subtype="attack" realis="actual">
        <trigger source="ORV_ENG_20100506.0137" offset="160" length="8">murdered</trigger>
        <em_arg entity_id="ent-3" entity_mention_id="m-3" role="attacker" realis="true">Gunmen</em_arg>
        <em_arg entity_id="ent-2" entity_mention_id="m-2" role="target" realis="true">a guard of Orvex</em_arg>
      </event_mention>
    </hopper>
    <hopper id="h-3">
      <event_mention id="em-4" type="transaction" subtype="transferownership" realis="actual">
        <trigger source="ORV_ENG_20100506.0137" offset="198" length="4">sold</trigger>
        <em_arg entity_id="ent-4" entity_mention_id="m-4" role="giver" realis="true">Tessa Lund</em_arg>
        <em_arg filler_id="f-1" role="thing" realis="true">the barge</em_arg>
        <em_arg entity_id="ent-5" entity_mention_id="m-5" role="recipient" realis="true">Orvex</em_arg>
      </event_mention>
    </hopper>
    <hopper id="h-4">
      <event_mention id="em-5" type="transaction" subtype="transfermoney" realis="actual">
        <trigger source="ORV_ENG_20100506.0137" offset="198" length="4">sold</trigger>
        <em_arg entity_id="ent-5" entity_mention_id="m-5" role="giver" realis="true">Orvex</em_arg>
      </event_mention>
    </hopper>
    <hopper id="h-5">
      <event_mention id="em-6" type="justice" subtype="fine" realis="actual">
        <trigger source="ORV_ENG_20100506.0137" offset="243" length="5">fined</trigger>
        <em_arg entity_id="ent-6" entity_mention_id="m-6" role="adjudicator" realis="true">Velm City Court</em_arg>
        <em_arg entity_id="ent-7" entity_mention_id="m-7" role="entity" realis="true">Dov Aren</em_arg>
        <em_arg entity_id="ent-8" entity_mention_id="m-8" role="place" realis="true">Velm City</em_arg>
      </event_mention>
    </hopper>
    <hopper id="h-6">
      <event_mention id="em-7" type="contact" subtype="meet" realis="actual">
        <trigger source="ORV_ENG_20100506.0137" offset="292" length="7">meeting</trigger>
        <em_arg entity_id="ent-9" entity_mention_id="m-9" role="entity" realis="true">The crew</em_arg>
        <em_arg entity_id="ent-10" entity_mention_id="m-10" role="entity" realis="true">the union</em_arg>
      </event_mention>
    </hopper>
  </hoppers>
</deft_ere>
