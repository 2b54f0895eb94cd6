<?xml version="1.0"?>
<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">
<source_file URI="ORV_ENG_20030506.0001.sgm" SOURCE="nw" TYPE="text" AUTHOR="invented" ENCODING="UTF-8">
<document DOCID="ORV_ENG_20030506.0001">
<entity ID="ORV_ENG_20030506.0001-E1" TYPE="PER" SUBTYPE="Individual" CLASS="SPC">
  <entity_mention ID="ORV_ENG_20030506.0001-E1-1" TYPE="NOM" LDCTYPE="NOM">
    <extent>
      <charseq START="48" END="53">Rebels</charseq>
    </extent>
    <head>
      <charseq START="48" END="53">Rebels</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="ORV_ENG_20030506.0001-E2" TYPE="ORG" SUBTYPE="Commercial" CLASS="SPC">
  <entity_mention ID="ORV_ENG_20030506.0001-E2-1" TYPE="NAM" LDCTYPE="NAM">
    <extent>
      <charseq START="68" END="78">R&amp;B Ltd</charseq>
    </extent>
    <head>
      <charseq START="68" END="78">R&amp;B Ltd</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="ORV_ENG_20030506.0001-E3" TYPE="PER" SUBTYPE="Individual" CLASS="SPC">
  <entity_mention ID="ORV_ENG_20030506.0001-E3-1" TYPE="NAM" LDCTYPE="NAM">
    <extent>
      <charseq START="86" END="94">Mira
Holt</charseq>
    </extent>
    <head>
      <charseq START="86" END="94">Mira
Holt</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="ORV_ENG_20030506.0001-E4" TYPE="PER" SUBTYPE="Individual" CLASS="SPC">
  <entity_mention ID="ORV_ENG_20030506.0001-E4-1" TYPE="NOM" LDCTYPE="NOM">
    <extent>
      <charseq START="107" END="125">The northern rebels</charseq>
    </extent>
    <head>
      <charseq START="120" END="125">rebels</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="ORV_ENG_20030506.0001-E5" TYPE="FAC" SUBTYPE="Building-Grounds" CLASS="SPC">
  <entity_mention ID="ORV_ENG_20030506.0001-E5-1" TYPE="NOM" LDCTYPE="NOM">
    <extent>
      <charseq START="135" END="154">the airport of
Karsk</charseq>
    </extent>
    <head>
      <charseq START="139" END="145">airport</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="ORV_ENG_20030506.0001-E6" TYPE="GPE" SUBTYPE="Population-Center" CLASS="SPC">
  <entity_mention ID="ORV_ENG_20030506.0001-E6-1" TYPE="NAM" LDCTYPE="NAM">
    <extent>
      <charseq START="150" END="154">Karsk</charseq>
    </extent>
    <head>
      <charseq START="150" END="154">Karsk</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="ORV_ENG_20030506.0001-E7" TYPE="PER" SUBTYPE="Individual" CLASS="SPC">
  <entity_mention ID="ORV_ENG_20030506.0001-E7-1" TYPE="NOM" LDCTYPE="NOM">
    <extent>
      <charseq START="165" END="174">two guards</charseq>
    </extent>
    <head>
      <charseq START="169" END="174">guards</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="ORV_ENG_20030506.0001-E8" TYPE="PER" SUBTYPE="Individual" CLASS="SPC">
  <entity_mention ID="ORV_ENG_20030506.0001-E8-1" TYPE="PRO" LDCTYPE="PRO">
    <extent>
      <charseq START="178" END="181">They</charseq>
    </extent>
    <head>
      <charseq START="178" END="181">They</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="ORV_ENG_20030506.0001-E9" TYPE="VEH" SUBTYPE="Water" CLASS="SPC">
  <entity_mention ID="ORV_ENG_20030506.0001-E9-1" TYPE="NOM" LDCTYPE="NOM">
    <extent>
      <charseq START="204" END="212">the ferry</charseq>
    </extent>
    <head>
      <charseq START="208" END="212">ferry</charseq>
    </head>
  </entity_mention>
</entity>
<timex2 ID="ORV_ENG_20030506.0001-T1" VAL="2003-05-05">
  <timex2_mention ID="ORV_ENG_20030506.0001-T1-1">
    <extent>
      <charseq START="99" END="104">Monday</charseq>
    </extent>
  </timex2_mention>
</timex2>
<event ID="ORV_ENG_20030506.0001-EV1" TYPE="Conflict" SUBTYPE="Attack" MODALITY="Asserted" POLARITY="Positive" GENERICITY="Specific" TENSE="Past">
  <event_argument REFID="ORV_ENG_20030506.0001-E1" ROLE="Attacker"/>
  <event_argument REFID="ORV_ENG_20030506.0001-E4" ROLE="Attacker"/>
  <event_argument REFID="ORV_ENG_20030506.0001-E5" ROLE="Target"/>
  <event_argument REFID="ORV_ENG_20030506.0001-E6" ROLE="Place"/>
  <event_mention ID="ORV_ENG_20030506.0001-EV1-1">
    <extent>
      <charseq START="48" END="64">Rebels raid Karsk</charseq>
    </extent>
    <ldc_scope>
      <charseq START="48" END="64">Rebels raid Karsk</charseq>
    </ldc_scope>
    <anchor>
      <charseq START="55" END="58">raid</charseq>
    </anchor>
    <event_mention_argument REFID="ORV_ENG_20030506.0001-E1-1" ROLE="Attacker">
      <extent>
        <charseq START="48" END="53">Rebels</charseq>
      </extent>
    </event_mention_argument>
  </event_mention>
  <event_mention ID="ORV_ENG_20030506.0001-EV1-2">
    <extent>
      <charseq START="107" END="154">The northern rebels shelled the airport of
Karsk</charseq>
    </extent>
    <ldc_scope>
      <charseq START="107" END="154">The northern rebels shelled the airport of
Karsk</charseq>
    </ldc_scope>
    <anchor>
      <charseq START="127" END="133">shelled</charseq>
    </anchor>
    <event_mention_argument REFID="ORV_ENG_20030506.0001-E4-1" ROLE="Attacker">
      <extent>
        <charseq START="107" END="125">The northern rebels</charseq>
      </extent>
    </event_mention_argument>
    <event_mention_argument REFID="ORV_ENG_20030506.0001-E5-1" ROLE="Target">
      <extent>
        <charseq START="135" END="154">the airport of
Karsk</charseq>
      </extent>
    </event_mention_argument>
    <event_mention_argument REFID="ORV_ENG_20030506.0001-E6-1" ROLE="Place">
      <extent>
        <charseq START="150" END="154">Karsk</charseq>
      </extent>
    </event_mention_argument>
  </event_mention>
  <event_mention ID="ORV_ENG_20030506.0001-EV1-3">
    <extent>
      <charseq START="215" END="232">The shelling ended</charseq>
    </extent>
    <ldc_scope>
      <charseq START="215" END="232">The shelling ended</charseq>
    </ldc_scope>
    <anchor>
      <charseq START="219" END="226">shelling</charseq>
    </anchor>
  </event_mention>
</event>
<event ID="ORV_ENG_20030506.0001-EV2" TYPE="Personnel" SUBTYPE="Start-Position" MODALITY="Asserted" POLARITY="Positive" GENERICITY="Specific" TENSE="Past">
  <event_argument REFID="ORV_ENG_20030506.0001-E2" ROLE="Entity"/>
  <event_argument REFID="ORV_ENG_20030506.0001-E3" ROLE="Person"/>
  <event_argument REFID="ORV_ENG_20030506.0001-T1" ROLE="Time-Within"/>
  <event_mention ID="ORV_ENG_20030506.0001-EV2-1">
    <extent>
      <charseq START="68" END="104">R&amp;B Ltd hired Mira
Holt on Monday</charseq>
    </extent>
    <ldc_scope>
      <charseq START="68" END="104">R&amp;B Ltd hired Mira
Holt on Monday</charseq>
    </ldc_scope>
    <anchor>
      <charseq START="80" END="84">hired</charseq>
    </anchor>
    <event_mention_argument REFID="ORV_ENG_20030506.0001-E2-1" ROLE="Entity">
      <extent>
        <charseq START="68" END="78">R&amp;B Ltd</charseq>
      </extent>
    </event_mention_argument>
    <event_mention_argument REFID="ORV_ENG_20030506.0001-E3-1" ROLE="Person">
      <extent>
        <charseq START="86" END="94">Mira
Holt</charseq>
      </extent>
    </event_mention_argument>
    <event_mention_argument REFID="ORV_ENG_20030506.0001-T1-1" ROLE="Time-Within">
      <extent>
        <charseq START="99" END="104">Monday</charseq>
      </extent>
    </event_mention_argument>
  </event_mention>
</event>
<event ID="ORV_ENG_20030506.0001-EV3" TYPE="Life" SUBTYPE="Die" MODALITY="Asserted" POLARITY="Positive" GENERICITY="Specific" TENSE="Past">
  <event_argument REFID="ORV_ENG_20030506.0001-E4" ROLE="Agent"/>
  <event_argument REFID="ORV_ENG_20030506.0001-E7" ROLE="Victim"/>
  <event_mention ID="ORV_ENG_20030506.0001-EV3-1">
    <extent>
      <charseq START="107" END="174">The northern rebels shelled the airport of
Karsk, killing two guards</charseq>
    </extent>
    <ldc_scope>
      <charseq START="107" END="174">The northern rebels shelled the airport of
Karsk, killing two guards</charseq>
    </ldc_scope>
    <anchor>
      <charseq START="157" END="163">killing</charseq>
    </anchor>
    <event_mention_argument REFID="ORV_ENG_20030506.0001-E4-1" ROLE="Agent">
      <extent>
        <charseq START="107" END="125">The northern rebels</charseq>
      </extent>
    </event_mention_argument>
    <event_mention_argument REFID="ORV_ENG_20030506.0001-E7-1" ROLE="Victim">
      <extent>
        <charseq START="165" END="174">two guards</charseq>
      </extent>
    </event_mention_argument>
  </event_mention>
</event>
<event ID="ORV_ENG_20030506.0001-EV4" TYPE="Conflict" SUBTYPE="Attack" MODALITY="Asserted" POLARITY="Negative" GENERICITY="Specific" TENSE="Past">
  <event_argument REFID="ORV_ENG_20030506.0001-E8" ROLE="Attacker"/>
  <event_argument REFID="ORV_ENG_20030506.0001-E9" ROLE="Target"/>
  <event_mention ID="ORV_ENG_20030506.0001-EV4-1">
    <extent>
      <charseq START="178" END="212">They did not open fire on the ferry</charseq>
    </extent>
    <ldc_scope>
      <charseq START="178" END="212">They did not open fire on the ferry</charseq>
    </ldc_scope>
    <anchor>
      <charseq START="191" END="199">open fire</charseq>
    </anchor>
    <event_mention_argument REFID="ORV_ENG_20030506.0001-E8-1" ROLE="Attacker">
      <extent>
        <charseq START="178" END="181">They</charseq>
      </extent>
    </event_mention_argument>
    <event_mention_argument REFID="ORV_ENG_20030506.0001-E9-1" ROLE="Target">
      <extent>
        <charseq START="204" END="212">the ferry</charseq>
      </extent>
    </event_mention_argument>
  </event_mention>
</event>
</document>
</source_file>
