<?xml version="1.0" encoding="UTF-8"?>
<config>
  <luceneMatchVersion>10.3</luceneMatchVersion>
  <schemaFactory class="ClassicIndexSchemaFactory"/>
  <query>
    <!-- It saves the highlighter a second reading of each hit. Results are not cached. -->
    <documentCache size="512"/>
  </query>
  <requestHandler name="/select" class="solr.SearchHandler">
    <lst name="defaults">
      <str name="df">text</str>
      <str name="fl">id,text,score</str>
      <str name="omitHeader">true</str>
      <str name="indent">false</str>
      <str name="hl">true</str>
      <str name="hl.fl">text</str>
      <str name="hl.encoder">html</str>
      <str name="hl.fragsize">240</str>
      <!-- Looking for the ends of sentences would take it longer. -->
      <str name="hl.bs.type">SEPARATOR</str>
      <str name="hl.bs.separator">.</str>
      <str name="hl.weightMatches">false</str>
      <str name="hl.tag.pre">&lt;mark&gt;</str>
      <str name="hl.tag.post">&lt;/mark&gt;</str>
    </lst>
  </requestHandler>
</config>
