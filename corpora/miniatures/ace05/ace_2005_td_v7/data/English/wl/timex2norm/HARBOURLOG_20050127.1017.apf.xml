<?xml version="1.0"?>
<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">
<source_file URI="HARBOURLOG_20050127.1017.sgm" SOURCE="wl" TYPE="text" AUTHOR="invented" ENCODING="UTF-8">
<document DOCID="HARBOURLOG_20050127.1017">
<entity ID="HARBOURLOG_20050127.1017-E1" TYPE="PER" SUBTYPE="Individual" CLASS="SPC">
  <entity_mention ID="HARBOURLOG_20050127.1017-E1-1" TYPE="NAM" LDCTYPE="NAM">
    <extent>
      <charseq START="59" END="61">Ivo</charseq>
    </extent>
    <head>
      <charseq START="59" END="61">Ivo</charseq>
    </head>
  </entity_mention>
</entity>
<event ID="HARBOURLOG_20050127.1017-EV1" TYPE="Life" SUBTYPE="Marry" MODALITY="Asserted" POLARITY="Positive" GENERICITY="Specific" TENSE="Past">
  <event_argument REFID="HARBOURLOG_20050127.1017-E1" ROLE="Person"/>
  <event_mention ID="HARBOURLOG_20050127.1017-EV1-1">
    <extent>
      <charseq START="59" END="69">Ivo married</charseq>
    </extent>
    <ldc_scope>
      <charseq START="59" END="69">Ivo married</charseq>
    </ldc_scope>
    <anchor>
      <charseq START="63" END="69">married</charseq>
    </anchor>
    <event_mention_argument REFID="HARBOURLOG_20050127.1017-E1-1" ROLE="Person">
      <extent>
        <charseq START="59" END="61">Ivo</charseq>
      </extent>
    </event_mention_argument>
  </event_mention>
</event>
</document>
</source_file>
