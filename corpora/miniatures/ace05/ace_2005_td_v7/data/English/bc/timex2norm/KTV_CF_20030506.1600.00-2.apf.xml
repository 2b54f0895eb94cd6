<?xml version="1.0"?>
<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">
<source_file URI="KTV_CF_20030506.1600.00-2.sgm" SOURCE="bc" TYPE="text" AUTHOR="invented" ENCODING="UTF-8">
<document DOCID="KTV_CF_20030506.1600.00-2">
<entity ID="KTV_CF_20030506.1600.00-2-E1" TYPE="ORG" SUBTYPE="Commercial" CLASS="SPC">
  <entity_mention ID="KTV_CF_20030506.1600.00-2-E1-1" TYPE="NAM" LDCTYPE="NAM">
    <extent>
      <charseq START="161" END="171">Yelp! Radio</charseq>
    </extent>
    <head>
      <charseq START="161" END="171">Yelp! Radio</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="KTV_CF_20030506.1600.00-2-E2" TYPE="ORG" SUBTYPE="Commercial" CLASS="SPC">
  <entity_mention ID="KTV_CF_20030506.1600.00-2-E2-1" TYPE="NOM" LDCTYPE="NOM">
    <extent>
      <charseq START="62" END="67">Police</charseq>
    </extent>
    <head>
      <charseq START="62" END="67">Police</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="KTV_CF_20030506.1600.00-2-E3" TYPE="PER" SUBTYPE="Individual" CLASS="SPC">
  <entity_mention ID="KTV_CF_20030506.1600.00-2-E3-1" TYPE="NAM" LDCTYPE="NAM">
    <extent>
      <charseq START="77" END="85"> Dov Aren</charseq>
    </extent>
    <head>
      <charseq START="77" END="85"> Dov Aren</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="KTV_CF_20030506.1600.00-2-E4" TYPE="PER" SUBTYPE="Individual" CLASS="SPC">
  <entity_mention ID="KTV_CF_20030506.1600.00-2-E4-1" TYPE="PRO" LDCTYPE="PRO">
    <extent>
      <charseq START="98" END="99">He</charseq>
    </extent>
    <head>
      <charseq START="98" END="99">He</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="KTV_CF_20030506.1600.00-2-E5" TYPE="ORG" SUBTYPE="Commercial" CLASS="SPC">
  <entity_mention ID="KTV_CF_20030506.1600.00-2-E5-1" TYPE="NAM" LDCTYPE="NAM">
    <extent>
      <charseq START="119" END="137">the Velm City Court</charseq>
    </extent>
    <head>
      <charseq START="123" END="137">Velm City Court</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="KTV_CF_20030506.1600.00-2-E6" TYPE="GPE" SUBTYPE="Population-Center" CLASS="SPC">
  <entity_mention ID="KTV_CF_20030506.1600.00-2-E6-1" TYPE="NAM" LDCTYPE="NAM">
    <extent>
      <charseq START="123" END="131">Velm City</charseq>
    </extent>
    <head>
      <charseq START="123" END="131">Velm City</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="KTV_CF_20030506.1600.00-2-E7" TYPE="PER" SUBTYPE="Individual" CLASS="SPC">
  <entity_mention ID="KTV_CF_20030506.1600.00-2-E7-1" TYPE="NOM" LDCTYPE="NOM">
    <extent>
      <charseq START="153" END="171">Fans of Yelp! Radio</charseq>
    </extent>
    <head>
      <charseq START="153" END="156">Fans</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="KTV_CF_20030506.1600.00-2-E8" TYPE="GPE" SUBTYPE="Population-Center" CLASS="SPC">
  <entity_mention ID="KTV_CF_20030506.1600.00-2-E8-1" TYPE="NAM" LDCTYPE="NAM">
    <extent>
      <charseq START="186" END="189">Velm</charseq>
    </extent>
    <head>
      <charseq START="186" END="189">Velm</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="KTV_CF_20030506.1600.00-2-E9" TYPE="PER" SUBTYPE="Individual" CLASS="SPC">
  <entity_mention ID="KTV_CF_20030506.1600.00-2-E9-1" TYPE="NOM" LDCTYPE="NOM">
    <extent>
      <charseq START="192" END="200">The mayor</charseq>
    </extent>
    <head>
      <charseq START="196" END="200">mayor</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="KTV_CF_20030506.1600.00-2-E10" TYPE="ORG" SUBTYPE="Commercial" CLASS="SPC">
  <entity_mention ID="KTV_CF_20030506.1600.00-2-E10-1" TYPE="NOM" LDCTYPE="NOM">
    <extent>
      <charseq START="234" END="242">the union</charseq>
    </extent>
    <head>
      <charseq START="238" END="242">union</charseq>
    </head>
  </entity_mention>
</entity>
<value ID="KTV_CF_20030506.1600.00-2-V1" TYPE="Crime">
  <value_mention ID="KTV_CF_20030506.1600.00-2-V1-1">
    <extent>
      <charseq START="91" END="95">fraud</charseq>
    </extent>
  </value_mention>
</value>
<value ID="KTV_CF_20030506.1600.00-2-V2" TYPE="Numeric" SUBTYPE="Money">
  <value_mention ID="KTV_CF_20030506.1600.00-2-V2-1">
    <extent>
      <charseq START="111" END="114">$900</charseq>
    </extent>
  </value_mention>
</value>
<event ID="KTV_CF_20030506.1600.00-2-EV1" TYPE="Justice" SUBTYPE="Arrest-Jail" MODALITY="Asserted" POLARITY="Positive" GENERICITY="Specific" TENSE="Past">
  <event_argument REFID="KTV_CF_20030506.1600.00-2-E2" ROLE="Agent"/>
  <event_argument REFID="KTV_CF_20030506.1600.00-2-E3" ROLE="Person"/>
  <event_argument REFID="KTV_CF_20030506.1600.00-2-V1" ROLE="Crime"/>
  <event_mention ID="KTV_CF_20030506.1600.00-2-EV1-1">
    <extent>
      <charseq START="62" END="95">Police arrested Dov Aren for fraud</charseq>
    </extent>
    <ldc_scope>
      <charseq START="62" END="95">Police arrested Dov Aren for fraud</charseq>
    </ldc_scope>
    <anchor>
      <charseq START="69" END="77">arrested </charseq>
    </anchor>
    <event_mention_argument REFID="KTV_CF_20030506.1600.00-2-E2-1" ROLE="Agent">
      <extent>
        <charseq START="62" END="67">Police</charseq>
      </extent>
    </event_mention_argument>
    <event_mention_argument REFID="KTV_CF_20030506.1600.00-2-E3-1" ROLE="Person">
      <extent>
        <charseq START="77" END="85"> Dov Aren</charseq>
      </extent>
    </event_mention_argument>
    <event_mention_argument REFID="KTV_CF_20030506.1600.00-2-V1-1" ROLE="Crime">
      <extent>
        <charseq START="91" END="95">fraud</charseq>
      </extent>
    </event_mention_argument>
  </event_mention>
</event>
<event ID="KTV_CF_20030506.1600.00-2-EV2" TYPE="Justice" SUBTYPE="Fine" MODALITY="Asserted" POLARITY="Positive" GENERICITY="Specific" TENSE="Past">
  <event_argument REFID="KTV_CF_20030506.1600.00-2-E4" ROLE="Entity"/>
  <event_argument REFID="KTV_CF_20030506.1600.00-2-V2" ROLE="Money"/>
  <event_argument REFID="KTV_CF_20030506.1600.00-2-E5" ROLE="Adjudicator"/>
  <event_argument REFID="KTV_CF_20030506.1600.00-2-E6" ROLE="Place"/>
  <event_mention ID="KTV_CF_20030506.1600.00-2-EV2-1">
    <extent>
      <charseq START="98" END="137">He was fined $900 by the Velm City Court</charseq>
    </extent>
    <ldc_scope>
      <charseq START="98" END="137">He was fined $900 by the Velm City Court</charseq>
    </ldc_scope>
    <anchor>
      <charseq START="105" END="109">fined</charseq>
    </anchor>
    <event_mention_argument REFID="KTV_CF_20030506.1600.00-2-E4-1" ROLE="Entity">
      <extent>
        <charseq START="98" END="99">He</charseq>
      </extent>
    </event_mention_argument>
    <event_mention_argument REFID="KTV_CF_20030506.1600.00-2-V2-1" ROLE="Money">
      <extent>
        <charseq START="111" END="114">$900</charseq>
      </extent>
    </event_mention_argument>
    <event_mention_argument REFID="KTV_CF_20030506.1600.00-2-E5-1" ROLE="Adjudicator">
      <extent>
        <charseq START="119" END="137">the Velm City Court</charseq>
      </extent>
    </event_mention_argument>
    <event_mention_argument REFID="KTV_CF_20030506.1600.00-2-E6-1" ROLE="Place">
      <extent>
        <charseq START="123" END="131">Velm City</charseq>
      </extent>
    </event_mention_argument>
  </event_mention>
</event>
<event ID="KTV_CF_20030506.1600.00-2-EV3" TYPE="Conflict" SUBTYPE="Demonstrate" MODALITY="Asserted" POLARITY="Positive" GENERICITY="Specific" TENSE="Past">
  <event_argument REFID="KTV_CF_20030506.1600.00-2-E7" ROLE="Entity"/>
  <event_argument REFID="KTV_CF_20030506.1600.00-2-E8" ROLE="Place"/>
  <event_mention ID="KTV_CF_20030506.1600.00-2-EV3-1">
    <extent>
      <charseq START="153" END="189">Fans of Yelp! Radio protested in Velm</charseq>
    </extent>
    <ldc_scope>
      <charseq START="153" END="189">Fans of Yelp! Radio protested in Velm</charseq>
    </ldc_scope>
    <anchor>
      <charseq START="173" END="181">protested</charseq>
    </anchor>
    <event_mention_argument REFID="KTV_CF_20030506.1600.00-2-E7-1" ROLE="Entity">
      <extent>
        <charseq START="153" END="171">Fans of Yelp! Radio</charseq>
      </extent>
    </event_mention_argument>
    <event_mention_argument REFID="KTV_CF_20030506.1600.00-2-E8-1" ROLE="Place">
      <extent>
        <charseq START="186" END="189">Velm</charseq>
      </extent>
    </event_mention_argument>
  </event_mention>
</event>
<event ID="KTV_CF_20030506.1600.00-2-EV4" TYPE="Contact" SUBTYPE="Meet" MODALITY="Asserted" POLARITY="Positive" GENERICITY="Specific" TENSE="Past">
  <event_argument REFID="KTV_CF_20030506.1600.00-2-E9" ROLE="Entity"/>
  <event_argument REFID="KTV_CF_20030506.1600.00-2-E10" ROLE="Entity"/>
  <event_mention ID="KTV_CF_20030506.1600.00-2-EV4-1">
    <extent>
      <charseq START="192" END="242">The mayor spoke. Then came a meeting with the union</charseq>
    </extent>
    <ldc_scope>
      <charseq START="192" END="242">The mayor spoke. Then came a meeting with the union</charseq>
    </ldc_scope>
    <anchor>
      <charseq START="221" END="227">meeting</charseq>
    </anchor>
    <event_mention_argument REFID="KTV_CF_20030506.1600.00-2-E9-1" ROLE="Entity">
      <extent>
        <charseq START="192" END="200">The mayor</charseq>
      </extent>
    </event_mention_argument>
    <event_mention_argument REFID="KTV_CF_20030506.1600.00-2-E10-1" ROLE="Entity">
      <extent>
        <charseq START="234" END="242">the union</charseq>
      </extent>
    </event_mention_argument>
  </event_mention>
</event>
</document>
</source_file>
