<?xml version="1.0"?>
<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">
<source_file URI="ORV20001001.0400.0001.sgm" SOURCE="nw" TYPE="text" AUTHOR="invented" ENCODING="UTF-8">
<document DOCID="ORV20001001.0400.0001">
<entity ID="ORV20001001.0400.0001-E1" TYPE="PER" SUBTYPE="Individual" CLASS="SPC">
  <entity_mention ID="ORV20001001.0400.0001-E1-1" TYPE="NOM" LDCTYPE="NOM">
    <extent>
      <charseq START="48" END="49">叛军</charseq>
    </extent>
    <head>
      <charseq START="48" END="49">叛军</charseq>
    </head>
  </entity_mention>
</entity>
<event ID="ORV20001001.0400.0001-EV1" TYPE="Conflict" SUBTYPE="Attack" MODALITY="Asserted" POLARITY="Positive" GENERICITY="Specific" TENSE="Past">
  <event_argument REFID="ORV20001001.0400.0001-E1" ROLE="Attacker"/>
  <event_mention ID="ORV20001001.0400.0001-EV1-1">
    <extent>
      <charseq START="48" END="54">叛军袭击了机场</charseq>
    </extent>
    <ldc_scope>
      <charseq START="48" END="54">叛军袭击了机场</charseq>
    </ldc_scope>
    <anchor>
      <charseq START="50" END="51">袭击</charseq>
    </anchor>
    <event_mention_argument REFID="ORV20001001.0400.0001-E1-1" ROLE="Attacker">
      <extent>
        <charseq START="48" END="49">叛军</charseq>
      </extent>
    </event_mention_argument>
  </event_mention>
</event>
</document>
</source_file>
