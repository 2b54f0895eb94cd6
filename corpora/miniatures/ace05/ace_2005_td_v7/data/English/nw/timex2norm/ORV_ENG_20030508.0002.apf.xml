<?xml version="1.0"?>
<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">
<source_file URI="ORV_ENG_20030508.0002.sgm" SOURCE="nw" TYPE="text" AUTHOR="invented" ENCODING="UTF-8">
<document DOCID="ORV_ENG_20030508.0002">
<entity ID="ORV_ENG_20030508.0002-E1" TYPE="PER" SUBTYPE="Individual" CLASS="SPC">
  <entity_mention ID="ORV_ENG_20030508.0002-E1-1" TYPE="NOM" LDCTYPE="NOM">
    <extent>
      <charseq START="48" END="56">Militants</charseq>
    </extent>
    <head>
      <charseq START="48" END="56">Militants</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="ORV_ENG_20030508.0002-E2" TYPE="FAC" SUBTYPE="Building-Grounds" CLASS="SPC">
  <entity_mention ID="ORV_ENG_20030508.0002-E2-1" TYPE="NOM" LDCTYPE="NOM">
    <extent>
      <charseq START="66" END="73">a bridge</charseq>
    </extent>
    <head>
      <charseq START="68" END="73">bridge</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="ORV_ENG_20030508.0002-E3" TYPE="ORG" SUBTYPE="Commercial" CLASS="SPC">
  <entity_mention ID="ORV_ENG_20030508.0002-E3-1" TYPE="NAM" LDCTYPE="NAM">
    <extent>
      <charseq START="106" END="110">Orvex</charseq>
    </extent>
    <head>
      <charseq START="106" END="110">Orvex</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="ORV_ENG_20030508.0002-E4" TYPE="PER" SUBTYPE="Individual" CLASS="SPC">
  <entity_mention ID="ORV_ENG_20030508.0002-E4-1" TYPE="NAM" LDCTYPE="NAM">
    <extent>
      <charseq START="118" END="126">Lena Voss</charseq>
    </extent>
    <head>
      <charseq START="118" END="126">Lena Voss</charseq>
    </head>
  </entity_mention>
</entity>
<event ID="ORV_ENG_20030508.0002-EV1" TYPE="Conflict" SUBTYPE="Attack" MODALITY="Asserted" POLARITY="Positive" GENERICITY="Specific" TENSE="Past">
  <event_argument REFID="ORV_ENG_20030508.0002-E1" ROLE="Attacker"/>
  <event_argument REFID="ORV_ENG_20030508.0002-E2" ROLE="Target"/>
  <event_mention ID="ORV_ENG_20030508.0002-EV1-1">
    <extent>
      <charseq START="48" END="84">Militants shelled a bridge near Karsk</charseq>
    </extent>
    <ldc_scope>
      <charseq START="48" END="84">Militants shelled a bridge near Karsk</charseq>
    </ldc_scope>
    <anchor>
      <charseq START="58" END="64">shelled</charseq>
    </anchor>
    <event_mention_argument REFID="ORV_ENG_20030508.0002-E1-1" ROLE="Attacker">
      <extent>
        <charseq START="48" END="56">Militants</charseq>
      </extent>
    </event_mention_argument>
    <event_mention_argument REFID="ORV_ENG_20030508.0002-E2-1" ROLE="Target">
      <extent>
        <charseq START="66" END="73">a bridge</charseq>
      </extent>
    </event_mention_argument>
  </event_mention>
</event>
<event ID="ORV_ENG_20030508.0002-EV2" TYPE="Personnel" SUBTYPE="Start-Position" MODALITY="Asserted" POLARITY="Positive" GENERICITY="Specific" TENSE="Past">
  <event_argument REFID="ORV_ENG_20030508.0002-E3" ROLE="Entity"/>
  <event_argument REFID="ORV_ENG_20030508.0002-E4" ROLE="Person"/>
  <event_mention ID="ORV_ENG_20030508.0002-EV2-1">
    <extent>
      <charseq START="106" END="126">Orvex hired Lena Voss</charseq>
    </extent>
    <ldc_scope>
      <charseq START="106" END="126">Orvex hired Lena Voss</charseq>
    </ldc_scope>
    <anchor>
      <charseq START="112" END="116">hired</charseq>
    </anchor>
    <event_mention_argument REFID="ORV_ENG_20030508.0002-E3-1" ROLE="Entity">
      <extent>
        <charseq START="106" END="110">Orvex</charseq>
      </extent>
    </event_mention_argument>
    <event_mention_argument REFID="ORV_ENG_20030508.0002-E4-1" ROLE="Person">
      <extent>
        <charseq START="118" END="126">Lena Voss</charseq>
      </extent>
    </event_mention_argument>
  </event_mention>
</event>
</document>
</source_file>
