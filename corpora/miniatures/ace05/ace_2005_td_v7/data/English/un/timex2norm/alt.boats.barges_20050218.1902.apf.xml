<?xml version="1.0"?>
<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">
<source_file URI="alt.boats.barges_20050218.1902.sgm" SOURCE="un" TYPE="text" AUTHOR="invented" ENCODING="UTF-8">
<document DOCID="alt.boats.barges_20050218.1902">
<entity ID="alt.boats.barges_20050218.1902-E1" TYPE="ORG" SUBTYPE="Commercial" CLASS="SPC">
  <entity_mention ID="alt.boats.barges_20050218.1902-E1-1" TYPE="NAM" LDCTYPE="NAM">
    <extent>
      <charseq START="119" END="123">Orvex</charseq>
    </extent>
    <head>
      <charseq START="119" END="123">Orvex</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="alt.boats.barges_20050218.1902-E2" TYPE="VEH" SUBTYPE="Water" CLASS="SPC">
  <entity_mention ID="alt.boats.barges_20050218.1902-E2-1" TYPE="NOM" LDCTYPE="NOM">
    <extent>
      <charseq START="132" END="140">the barge</charseq>
    </extent>
    <head>
      <charseq START="136" END="140">barge</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="alt.boats.barges_20050218.1902-E3" TYPE="PER" SUBTYPE="Individual" CLASS="SPC">
  <entity_mention ID="alt.boats.barges_20050218.1902-E3-1" TYPE="NAM" LDCTYPE="NAM">
    <extent>
      <charseq START="147" END="156">Tessa Lund</charseq>
    </extent>
    <head>
      <charseq START="147" END="156">Tessa Lund</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="alt.boats.barges_20050218.1902-E4" TYPE="PER" SUBTYPE="Individual" CLASS="SPC">
  <entity_mention ID="alt.boats.barges_20050218.1902-E4-1" TYPE="NOM" LDCTYPE="NOM">
    <extent>
      <charseq START="159" END="167">Smugglers</charseq>
    </extent>
    <head>
      <charseq START="159" END="167">Smugglers</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="alt.boats.barges_20050218.1902-E5" TYPE="PER" SUBTYPE="Individual" CLASS="SPC">
  <entity_mention ID="alt.boats.barges_20050218.1902-E5-1" TYPE="NOM" LDCTYPE="NOM">
    <extent>
      <charseq START="181" END="187">a pilot</charseq>
    </extent>
    <head>
      <charseq START="183" END="187">pilot</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="alt.boats.barges_20050218.1902-E6" TYPE="PER" SUBTYPE="Individual" CLASS="SPC">
  <entity_mention ID="alt.boats.barges_20050218.1902-E6-1" TYPE="NOM" LDCTYPE="NOM">
    <extent>
      <charseq START="190" END="205">The antiwar crew</charseq>
    </extent>
    <head>
      <charseq START="202" END="205">crew</charseq>
    </head>
  </entity_mention>
</entity>
<entity ID="alt.boats.barges_20050218.1902-E7" TYPE="GPE" SUBTYPE="Population-Center" CLASS="SPC">
  <entity_mention ID="alt.boats.barges_20050218.1902-E7-1" TYPE="NAM" LDCTYPE="NAM">
    <extent>
      <charseq START="217" END="226">Port Ilsen</charseq>
    </extent>
    <head>
      <charseq START="217" END="226">Port Ilsen</charseq>
    </head>
  </entity_mention>
</entity>
<event ID="alt.boats.barges_20050218.1902-EV1" TYPE="Transaction" SUBTYPE="Transfer-Ownership" MODALITY="Asserted" POLARITY="Positive" GENERICITY="Specific" TENSE="Past">
  <event_argument REFID="alt.boats.barges_20050218.1902-E1" ROLE="Buyer"/>
  <event_argument REFID="alt.boats.barges_20050218.1902-E2" ROLE="Artifact"/>
  <event_argument REFID="alt.boats.barges_20050218.1902-E3" ROLE="Seller"/>
  <event_mention ID="alt.boats.barges_20050218.1902-EV1-1">
    <extent>
      <charseq START="119" END="156">Orvex bought the barge from Tessa Lund</charseq>
    </extent>
    <ldc_scope>
      <charseq START="119" END="156">Orvex bought the barge from Tessa Lund</charseq>
    </ldc_scope>
    <anchor>
      <charseq START="125" END="130">bought</charseq>
    </anchor>
    <event_mention_argument REFID="alt.boats.barges_20050218.1902-E1-1" ROLE="Buyer">
      <extent>
        <charseq START="119" END="123">Orvex</charseq>
      </extent>
    </event_mention_argument>
    <event_mention_argument REFID="alt.boats.barges_20050218.1902-E2-1" ROLE="Artifact">
      <extent>
        <charseq START="132" END="140">the barge</charseq>
      </extent>
    </event_mention_argument>
    <event_mention_argument REFID="alt.boats.barges_20050218.1902-E3-1" ROLE="Seller">
      <extent>
        <charseq START="147" END="156">Tessa Lund</charseq>
      </extent>
    </event_mention_argument>
  </event_mention>
</event>
<event ID="alt.boats.barges_20050218.1902-EV2" TYPE="Conflict" SUBTYPE="Attack" MODALITY="Asserted" POLARITY="Positive" GENERICITY="Specific" TENSE="Past">
  <event_argument REFID="alt.boats.barges_20050218.1902-E4" ROLE="Attacker"/>
  <event_argument REFID="alt.boats.barges_20050218.1902-E5" ROLE="Target"/>
  <event_mention ID="alt.boats.barges_20050218.1902-EV2-1">
    <extent>
      <charseq START="159" END="187">Smugglers gunned down a pilot</charseq>
    </extent>
    <ldc_scope>
      <charseq START="159" END="187">Smugglers gunned down a pilot</charseq>
    </ldc_scope>
    <anchor>
      <charseq START="169" END="174">gunned</charseq>
    </anchor>
    <event_mention_argument REFID="alt.boats.barges_20050218.1902-E4-1" ROLE="Attacker">
      <extent>
        <charseq START="159" END="167">Smugglers</charseq>
      </extent>
    </event_mention_argument>
    <event_mention_argument REFID="alt.boats.barges_20050218.1902-E5-1" ROLE="Target">
      <extent>
        <charseq START="181" END="187">a pilot</charseq>
      </extent>
    </event_mention_argument>
  </event_mention>
</event>
<event ID="alt.boats.barges_20050218.1902-EV3" TYPE="Life" SUBTYPE="Die" MODALITY="Asserted" POLARITY="Positive" GENERICITY="Specific" TENSE="Past">
  <event_argument REFID="alt.boats.barges_20050218.1902-E5" ROLE="Victim"/>
  <event_mention ID="alt.boats.barges_20050218.1902-EV3-1">
    <extent>
      <charseq START="159" END="187">Smugglers gunned down a pilot</charseq>
    </extent>
    <ldc_scope>
      <charseq START="159" END="187">Smugglers gunned down a pilot</charseq>
    </ldc_scope>
    <anchor>
      <charseq START="169" END="179">gunned down</charseq>
    </anchor>
    <event_mention_argument REFID="alt.boats.barges_20050218.1902-E5-1" ROLE="Victim">
      <extent>
        <charseq START="181" END="187">a pilot</charseq>
      </extent>
    </event_mention_argument>
  </event_mention>
</event>
<event ID="alt.boats.barges_20050218.1902-EV4" TYPE="Conflict" SUBTYPE="Attack" MODALITY="Asserted" POLARITY="Positive" GENERICITY="Specific" TENSE="Past">
  <event_mention ID="alt.boats.barges_20050218.1902-EV4-1">
    <extent>
      <charseq START="190" END="205">The antiwar crew</charseq>
    </extent>
    <ldc_scope>
      <charseq START="190" END="205">The antiwar crew</charseq>
    </ldc_scope>
    <anchor>
      <charseq START="198" END="200">war</charseq>
    </anchor>
  </event_mention>
</event>
<event ID="alt.boats.barges_20050218.1902-EV5" TYPE="Movement" SUBTYPE="Transport" MODALITY="Asserted" POLARITY="Positive" GENERICITY="Specific" TENSE="Past">
  <event_argument REFID="alt.boats.barges_20050218.1902-E6" ROLE="Artifact"/>
  <event_argument REFID="alt.boats.barges_20050218.1902-E7" ROLE="Place"/>
  <event_mention ID="alt.boats.barges_20050218.1902-EV5-1">
    <extent>
      <charseq START="190" END="226">The antiwar crew sailed to Port Ilsen</charseq>
    </extent>
    <ldc_scope>
      <charseq START="190" END="226">The antiwar crew sailed to Port Ilsen</charseq>
    </ldc_scope>
    <anchor>
      <charseq START="207" END="212">sailed</charseq>
    </anchor>
    <event_mention_argument REFID="alt.boats.barges_20050218.1902-E6-1" ROLE="Artifact">
      <extent>
        <charseq START="190" END="205">The antiwar crew</charseq>
      </extent>
    </event_mention_argument>
    <event_mention_argument REFID="alt.boats.barges_20050218.1902-E7-1" ROLE="Place">
      <extent>
        <charseq START="217" END="226">Port Ilsen</charseq>
      </extent>
    </event_mention_argument>
  </event_mention>
</event>
</document>
</source_file>
