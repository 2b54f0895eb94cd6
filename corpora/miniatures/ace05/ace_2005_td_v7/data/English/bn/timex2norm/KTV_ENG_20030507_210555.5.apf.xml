<?xml version="1.0"?>
<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">
<source_file URI="KTV_ENG_20030507_210555.5.sgm" SOURCE="bn" TYPE="text" AUTHOR="invented" ENCODING="UTF-8">
<document DOCID="KTV_ENG_20030507_210555.5">
<entity ID="KTV_ENG_20030507_210555.5-E1" TYPE="PER" SUBTYPE="Individual" CLASS="SPC">
  <entity_mention ID="KTV_ENG_20030507_210555.5-E1-1" TYPE="NOM" LDCTYPE="NOM">
    <extent>
      <charseq START="53" END="58">gunmen</charseq>
    </extent>
    <head>
      <charseq START="53" END="58">gunmen</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="KTV_ENG_20030507_210555.5-E2" TYPE="FAC" SUBTYPE="Building-Grounds" CLASS="SPC">
  <entity_mention ID="KTV_ENG_20030507_210555.5-E2-1" TYPE="NOM" LDCTYPE="NOM">
    <extent>
      <charseq START="69" END="75">a depot</charseq>
    </extent>
    <head>
      <charseq START="71" END="75">depot</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="KTV_ENG_20030507_210555.5-E3" TYPE="GPE" SUBTYPE="Population-Center" CLASS="SPC">
  <entity_mention ID="KTV_ENG_20030507_210555.5-E3-1" TYPE="NAM" LDCTYPE="NAM">
    <extent>
      <charseq START="80" END="83">velm</charseq>
    </extent>
    <head>
      <charseq START="80" END="83">velm</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="KTV_ENG_20030507_210555.5-E4" TYPE="PER" SUBTYPE="Individual" CLASS="SPC">
  <entity_mention ID="KTV_ENG_20030507_210555.5-E4-1" TYPE="NOM" LDCTYPE="NOM">
    <extent>
      <charseq START="94" END="101">a driver</charseq>
    </extent>
    <head>
      <charseq START="96" END="101">driver</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="KTV_ENG_20030507_210555.5-E5" TYPE="ORG" SUBTYPE="Commercial" CLASS="SPC">
  <entity_mention ID="KTV_ENG_20030507_210555.5-E5-1" TYPE="NOM" LDCTYPE="NOM">
    <extent>
      <charseq START="127" END="132">police</charseq>
    </extent>
    <head>
      <charseq START="127" END="132">police</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="KTV_ENG_20030507_210555.5-E6" TYPE="PER" SUBTYPE="Individual" CLASS="SPC">
  <entity_mention ID="KTV_ENG_20030507_210555.5-E6-1" TYPE="NOM" LDCTYPE="NOM">
    <extent>
      <charseq START="143" END="154">two suspects</charseq>
    </extent>
    <head>
      <charseq START="147" END="154">suspects</charseq>
    </head>
  </entity_mention>
</entity>
<event ID="KTV_ENG_20030507_210555.5-EV1" TYPE="Conflict" SUBTYPE="Attack" MODALITY="Asserted" POLARITY="Positive" GENERICITY="Specific" TENSE="Past">
  <event_argument REFID="KTV_ENG_20030507_210555.5-E1" ROLE="Attacker"/>
  <event_argument REFID="KTV_ENG_20030507_210555.5-E2" ROLE="Target"/>
  <event_argument REFID="KTV_ENG_20030507_210555.5-E3" ROLE="Place"/>
  <event_mention ID="KTV_ENG_20030507_210555.5-EV1-1">
    <extent>
      <charseq START="53" END="83">gunmen attacked a depot in velm</charseq>
    </extent>
    <ldc_scope>
      <charseq START="53" END="83">gunmen attacked a depot in velm</charseq>
    </ldc_scope>
    <anchor>
      <charseq START="60" END="67">attacked</charseq>
    </anchor>
    <event_mention_argument REFID="KTV_ENG_20030507_210555.5-E1-1" ROLE="Attacker">
      <extent>
        <charseq START="53" END="58">gunmen</charseq>
      </extent>
    </event_mention_argument>
    <event_mention_argument REFID="KTV_ENG_20030507_210555.5-E2-1" ROLE="Target">
      <extent>
        <charseq START="69" END="75">a depot</charseq>
      </extent>
    </event_mention_argument>
    <event_mention_argument REFID="KTV_ENG_20030507_210555.5-E3-1" ROLE="Place">
      <extent>
        <charseq START="80" END="83">velm</charseq>
      </extent>
    </event_mention_argument>
  </event_mention>
</event>
<event ID="KTV_ENG_20030507_210555.5-EV2" TYPE="Life" SUBTYPE="Die" MODALITY="Asserted" POLARITY="Positive" GENERICITY="Specific" TENSE="Past">
  <event_argument REFID="KTV_ENG_20030507_210555.5-E4" ROLE="Victim"/>
  <event_mention ID="KTV_ENG_20030507_210555.5-EV2-1">
    <extent>
      <charseq START="86" END="101">killing a driver</charseq>
    </extent>
    <ldc_scope>
      <charseq START="86" END="101">killing a driver</charseq>
    </ldc_scope>
    <anchor>
      <charseq START="86" END="92">killing</charseq>
    </anchor>
    <event_mention_argument REFID="KTV_ENG_20030507_210555.5-E4-1" ROLE="Victim">
      <extent>
        <charseq START="94" END="101">a driver</charseq>
      </extent>
    </event_mention_argument>
  </event_mention>
</event>
<event ID="KTV_ENG_20030507_210555.5-EV3" TYPE="Justice" SUBTYPE="Arrest-Jail" MODALITY="Asserted" POLARITY="Positive" GENERICITY="Specific" TENSE="Past">
  <event_argument REFID="KTV_ENG_20030507_210555.5-E5" ROLE="Agent"/>
  <event_argument REFID="KTV_ENG_20030507_210555.5-E6" ROLE="Person"/>
  <event_mention ID="KTV_ENG_20030507_210555.5-EV3-1">
    <extent>
      <charseq START="127" END="154">police arrested two suspects</charseq>
    </extent>
    <ldc_scope>
      <charseq START="127" END="154">police arrested two suspects</charseq>
    </ldc_scope>
    <anchor>
      <charseq START="134" END="141">arrested</charseq>
    </anchor>
    <event_mention_argument REFID="KTV_ENG_20030507_210555.5-E5-1" ROLE="Agent">
      <extent>
        <charseq START="127" END="132">police</charseq>
      </extent>
    </event_mention_argument>
    <event_mention_argument REFID="KTV_ENG_20030507_210555.5-E6-1" ROLE="Person">
      <extent>
        <charseq START="143" END="154">two suspects</charseq>
      </extent>
    </event_mention_argument>
  </event_mention>
</event>
</document>
</source_file>
